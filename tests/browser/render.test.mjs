import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { fitCameraToPoints } from "marrow-motion";
import { renderMotions } from "marrow-motion/node";
import { encodePng, init, Renderer } from "marrow-motion/render";
import { init as initTools, mannequin } from "marrow-motion/tools";

import { assertBelow } from "../support/assertions.mjs";
import { openPage } from "../support/browser.mjs";
import { needsChromium, scratchFolder } from "../support/environment.mjs";
import { overlap, readFrame } from "../support/images.mjs";
import { readJson, threeView, WALK, Y_BOT } from "../support/rendering.mjs";

async function renderWalk(t, options) {
  const out = scratchFolder(t);
  const [{ folder }] = await renderMotions([WALK], { out, rig: Y_BOT, video: false, ...options });
  const { page, close } = await openPage();
  t.after(close);
  return { folder, page, camera: readJson(folder, "camera.json") };
}

async function assertMasksAgree(view, folder, frames) {
  for (const frame of frames) {
    const iou = overlap(readFrame(join(folder, "mask"), frame).data, await view.pixels(frame));
    assert.ok(iou >= 0.99, `frame ${frame} has an IoU of ${iou}`);
  }
}

// The benchmark compares every frame.
test("masks overlap three.js's through camera.json", needsChromium(), async (t) => {
  const { folder, page, camera } = await renderWalk(t, {});
  const frames = Array.from({ length: 24 }, (_, i) => i * 18);
  await assertMasksAgree(await threeView(page, camera), folder, frames);
});

test(
  "a scene box hides as it does in three.js, and the light looks alike",
  needsChromium(),
  async (t) => {
    const box = { x: 1.2, z: 2.8, rot: 20, sx: 0.6, sy: 1.1, sz: 1.2 };
    const options = { sceneBox: box, azimuthDeg: 50, elevationDeg: 15, keepFrames: true, fps: 2 };
    const { folder, page, camera } = await renderWalk(t, options);
    const [boxed, bare] = [await threeView(page, camera, { box }), await threeView(page, camera)];
    const masks = { pixels: (frame) => boxed.pixels(frame * 12) };
    await assertMasksAgree(masks, folder, [0, 1, 2, 3, 7]);
    assertBelow(overlap(await boxed.pixels(24), await bare.pixels(24)), 0.95, "the box's effect");

    const theirs = await (await threeView(page, camera, { box, shaded: true })).pixels(120);
    const ours = readFrame(join(folder, "shaded/frames"), 10).data;
    const mask = readFrame(join(folder, "mask"), 10).data;
    const gaps = [...ours].flatMap((value, at) =>
      mask[Math.floor(at / 3)] ? Math.abs(value - theirs[at]) : [],
    );
    assertBelow(
      gaps.reduce((a, b) => a + b) / gaps.length,
      12,
      "the mean gap over the body, of 255,",
    );
  },
);

test("the browser draws Node's pixels, and opens the PNG", needsChromium(), async (t) => {
  await Promise.all([init(), initTools()]);
  const body = mannequin();
  const camera = fitCameraToPoints(body.mesh.positions, {
    width: 161,
    height: 120,
    azimuthDeg: 30,
  });
  const expected = new Renderer(body).draw(camera);
  const { page, errors, close } = await openPage();
  t.after(close);
  const seen = await page.evaluate(async (camera) => {
    const [render, tools] = [
      await import("marrow-motion/render"),
      await import("marrow-motion/tools"),
    ];
    await Promise.all([render.init(), tools.init()]);
    const png = render.encodePng(new render.Renderer(tools.mannequin()).draw(camera));
    const context = new OffscreenCanvas(camera.width, camera.height).getContext("2d");
    context.drawImage(await createImageBitmap(new Blob([png])), 0, 0);
    const { data } = context.getImageData(0, 0, camera.width, camera.height);
    return { png: [...png], rgb: [...data].filter((_, at) => at % 4 < 3) };
  }, camera);
  assert.deepEqual(new Uint8Array(seen.rgb), expected.data);
  assert.deepEqual(new Uint8Array(seen.png), encodePng(expected));
  assert.deepEqual(errors, []);
});
