// Blender's FBX files, converted, look in three.js as Blender's own GLB of the scene does.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { open, save } from "marrow-motion/io";

import { assertBelow } from "../support/assertions.mjs";
import { runBlender } from "../support/blender.mjs";
import { openPage } from "../support/browser.mjs";
import { bundleApp } from "../support/bundle.mjs";
import {
  needsChromium,
  needsProgram,
  ROOT,
  runMarrow,
  scratchFolder,
} from "../support/environment.mjs";
import { objectsOf, parseBinaryFbx, propertyOf } from "../support/fbx-records.mjs";
import { assertNoNewErrors } from "../support/gltf-playback.mjs";
import { sampleFbx } from "../support/text-fbx.mjs";

// Each file's centimetres in a unit, and its up axis.
const FILES = {
  embedded: [1, 1],
  "z-up": [1, 2],
  "tga-beside": [1, 1],
  inches: [2.54, 1],
  millimetres: [0.1, 1],
};

/** Draws each GLB on the page, and gives the share of its pixels that differ visibly from the first's. */
async function drawAll(files) {
  const three = await import("three");
  const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
  const renderer = new three.WebGLRenderer({ preserveDrawingBuffer: true });
  renderer.setSize(400, 300);
  const camera = new three.PerspectiveCamera(35, 4 / 3).translateY(0.6).translateZ(5.5);
  const pictures = [];
  for (const bytes of files) {
    const { scene } = await new GLTFLoader().parseAsync(bytes.buffer, "");
    scene.add(
      new three.AmbientLight(0xffffff, 0.8),
      new three.DirectionalLight(0xffffff, 2).translateZ(1).translateX(0.5),
    );
    renderer.setClearColor(0x404050);
    renderer.render(scene, camera);
    const canvas = Object.assign(document.createElement("canvas"), { width: 400, height: 300 });
    const context = document.body.appendChild(canvas).getContext("2d");
    context.drawImage(renderer.domElement, 0, 0);
    pictures.push(context.getImageData(0, 0, 400, 300).data);
  }
  const shareOf = (picture, other) =>
    picture.filter((value, at) => Math.abs(value - other(at)) > 8).length / picture.length;
  return {
    drawn: shareOf(pictures[0], (at) => pictures[0][at % 4]),
    differing: pictures.slice(1).map((picture) => shareOf(picture, (at) => pictures[0][at])),
  };
}

test(
  "textured, translucent, Z-up, inch and millimetre files look as they should",
  { ...needsChromium(), ...needsProgram("blender") },
  async (t) => {
    const folder = scratchFolder(t);
    runBlender("make_fbx.py", folder);
    const read = (name) => new Uint8Array(readFileSync(join(folder, name)));
    const convert = (from, to) => assert.equal(runMarrow(folder, "convert", from, to).stderr, "");
    for (const [name, space] of Object.entries(FILES)) {
      const root = parseBinaryFbx(read(`${name}.fbx`));
      const stated = ["UnitScaleFactor", "UpAxis"].map((key) =>
        Math.fround(propertyOf(root.child("GlobalSettings"), key)[0]).toFixed(4),
      );
      assert.deepEqual(stated.map(Number), space);
      assert.equal(
        objectsOf(root, "Video").some((video) => video.child("Content")),
        name !== "tga-beside",
      );
      convert(`${name}.fbx`, `${name}.glb`);
    }
    convert("blender.glb", "ours.fbx");
    convert("ours.fbx", "ours.glb");
    const names = [...Object.keys(FILES), "ours"];
    const glbs = names.map((name) => read(`${name}.glb`));
    for (const glb of glbs) await assertNoNewErrors(glb);

    const { page, errors, close } = await openPage({ viewport: { width: 1600, height: 610 } });
    t.after(close);
    const { drawn, differing } = await page.evaluate(drawAll, [read("blender.glb"), ...glbs]);
    mkdirSync(join(ROOT, "build/pictures"), { recursive: true });
    await page.screenshot({ path: join(ROOT, "build/pictures/fbx.png") });
    t.diagnostic(differing.join());
    assert.ok(drawn > 0.1);
    differing.forEach((share, i) =>
      assertBelow(share, 0.001, `${names[i]}: the share that differs`),
    );
    assert.deepEqual(errors, []);
  },
);

test(
  "a Vite build opens and writes FBX as Node does, and fetches its wasm only then",
  needsChromium(),
  async (t) => {
    const pages = await bundleApp(t, `import * as io from "marrow-motion/io"; window.io = io;`);
    const { page, errors, close } = await openPage({ folders: [], pages });
    t.after(close);
    const fetched = () =>
      page.evaluate(() =>
        performance
          .getEntriesByType("resource")
          .flatMap(({ name }) => /(\w+)-[^/]*\.wasm$/.exec(name)?.[1] ?? []),
      );
    await page.evaluate(() => window.io.identify("HIERARCHY"));
    assert.deepEqual(await fetched(), ["core"]);
    const written = await page.evaluate(
      async (text) => window.io.save(await window.io.open(text), "fbx"),
      sampleFbx(),
    );
    assert.deepEqual(await fetched(), ["core", "fbx", "image", "tools"]);
    assert.deepEqual(written, await save(await open(sampleFbx()), "fbx"));
    assert.deepEqual(errors, []);
  },
);
