import assert from "node:assert/strict";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as gltf from "marrow-motion/gltf";
import * as tools from "marrow-motion/tools";

import { openPage } from "../support/browser.mjs";
import { bundleApp } from "../support/bundle.mjs";
import { needsChromium } from "../support/environment.mjs";
import { generatedCharacter, packGlb, splitCharacter } from "../support/generated-character.mjs";

async function writeAll(marrow, gltf, { bvh, characters, files }) {
  await marrow.init();
  const clip = marrow.readBvh(bvh);
  const written = [gltf.clipToGlb(clip).bytes, gltf.clipToVrma(clip).bytes];
  for (const file of characters) {
    const character = await gltf.readCharacter(file, { readFile: (path) => files[path] });
    written.push(gltf.writeCharacter(character, [marrow.retarget(clip, character)]));
  }
  return written;
}

test("a Vite build writes the same GLB and VRMA bytes as Node", needsChromium(), async (t) => {
  await tools.init();
  const { json, files } = splitCharacter();
  const given = {
    bvh: tools.sampleWalkBvh(),
    characters: [
      JSON.stringify(json),
      new Uint8Array(packGlb(generatedCharacter({ meshopt: true }))),
    ],
    files: Object.fromEntries(Object.entries(files).map(([name, b]) => [name, new Uint8Array(b)])),
  };
  const pages = await bundleApp(
    t,
    `import * as marrow from "marrow-motion";
    import * as gltf from "marrow-motion/gltf";
    window.writeAll = (given) => (${writeAll})(marrow, gltf, given);`,
  );
  const { page, errors, close } = await openPage({ folders: [], pages });
  t.after(close);
  const written = await page.evaluate((inputs) => window.writeAll(inputs), given);
  assert.deepEqual(written, await writeAll(marrow, gltf, given));
  assert.deepEqual(errors, []);
});
