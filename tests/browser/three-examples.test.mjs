// Set MARROW_PICTURES to a folder to keep what each example drew.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";

import { assertBelow } from "../support/assertions.mjs";
import { blankPage, openPage } from "../support/browser.mjs";
import { needsChromium } from "../support/environment.mjs";

const VERSIONS = { three: "the newest three.js", "three-oldest": "three.js 0.180" };
// Of the pixels that the characters change, the share that rounding at their edges may.
const EDGE_SHARE = 0.005;

function keep(name, dataUrl) {
  const folder = process.env.MARROW_PICTURES;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.png`), Buffer.from(dataUrl.split(",")[1], "base64"));
}

for (const [three, version] of Object.entries(VERSIONS)) {
  describe(`the examples on ${version}`, needsChromium(), () => {
    let session;
    before(async () => {
      const pages = { "/index.html": blankPage(three) };
      session = await openPage({ pages, viewport: { width: 640, height: 400 } });
    });
    after(() => session?.close());

    async function compare(name) {
      const result = await session.page.evaluate(async (scene) => {
        return (await import("/tests/browser/three-comparisons.mjs")).compare(scene);
      }, name);
      keep(`${name}-${three}`, result.picture);
      assert.deepEqual(session.errors, []);
      assert.ok(result.drawnPixels > 1000, `only ${result.drawnPixels} pixels were drawn`);
      assertBelow(result.wrongPixels / result.drawnPixels, EDGE_SHARE, "the share of wrong pixels");
      return result;
    }

    test("the player draws what the mixer does", async () => {
      assertBelow((await compare("player")).boneMetres, 2e-5);
    });

    test("a clip plays alike on the mixer and, converted back, on the player", async () => {
      assertBelow((await compare("clips")).boneMetres, 2e-5);
    });

    test("the crowd is one draw, lit and shadowed as separate characters are", async () => {
      assert.equal((await compare("crowd")).draws, 1);
    });

    test("a crowd works with other materials, a point light's shadow and a morph", async () => {
      await compare("materials");
    });

    test("bounds and picking are three.js's, and the walker is not culled", async () => {
      const { boxMetres, hitMetres, staleDraws } = await compare("picking");
      assertBelow(boxMetres, 2e-5);
      assertBelow(hitMetres, 1e-9);
      assert.equal(staleDraws, 0, "three.js's own bounds should have lost the walker");
    });
  });
}
