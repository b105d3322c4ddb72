// Draws the README's picture and, given ../shared, contact sheets of every real motion on every
// real character. Numbers miss a twisted limb, so look at them after changing the retargeter.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { clipToTake, fitCameraToPoints, projectPoints, readBvh, Rig } from "marrow-motion";
import { drawPoints, encodePng, init, Renderer } from "marrow-motion/render";
import * as tools from "marrow-motion/tools";

import { openPage } from "../tests/support/browser.mjs";
import { ROOT, sharedPath } from "../tests/support/environment.mjs";

/** Calls a function of pictures-page.mjs in Chromium, and saves its canvas. */
async function draw(path, name, argument) {
  const { page, close } = await openPage({ folders: [ROOT, sharedPath()] });
  try {
    await page.evaluate(
      async ([drawing, given]) => (await import("/scripts/pictures-page.mjs"))[drawing](given),
      [name, argument],
    );
    await page.locator("canvas").screenshot({ path: join(ROOT, path) });
    console.log(path);
  } finally {
    await close();
  }
}

/** Four frames of the sample walk side by side, each as another kind of picture. */
async function drawRenderStrip(path) {
  await Promise.all([init(), tools.init()]);
  const { take } = clipToTake(readBvh(tools.sampleWalkBvh()));
  const body = tools.mannequin();
  const [rig, renderer] = [new Rig(body), new Renderer(body)];
  const framing = { width: 300, height: 340, azimuthDeg: 55, elevationDeg: 12, margin: 0.07 };
  const tiles = ["shaded", "skin", "normal", "mask"].map((picture, index) => {
    const bones = rig.pose(take, 18 + index * 17);
    const camera = fitCameraToPoints(rig.skin(bones), framing);
    renderer.pose(bones);
    const image = renderer.draw(camera, picture);
    const joints = bones.filter((_, at) => at % 16 >= 12 && at % 16 < 15);
    const overlay = { parents: body.boneParents, radius: 1.6 };
    if (picture === "skin") drawPoints(image, projectPoints(joints, camera), overlay);
    return image;
  });
  const width = framing.width * tiles.length;
  const data = new Uint8Array(width * framing.height * 3).map((_, at) => {
    const [x, y] = [Math.floor(at / 3) % width, Math.floor(at / 3 / width)];
    const { channels, data: tile } = tiles[Math.floor(x / framing.width)];
    return tile[(y * framing.width + (x % framing.width)) * channels + (at % channels)];
  });
  writeFileSync(join(ROOT, path), encodePng({ width, height: framing.height, channels: 3, data }));
  console.log(path);
}

await drawRenderStrip("docs/render.png");
if (existsSync(sharedPath())) {
  mkdirSync(join(ROOT, "out"), { recursive: true });
  const listed = (folder, pattern) =>
    readdirSync(sharedPath(folder))
      .filter((name) => pattern.test(name))
      .map((name) => `/${folder}/${name}`);
  const motions = listed("bvh", /\.bvh$/);
  const characters = listed("characters", /\.(gltf|glb|vrm)$/);
  for (let first = 0; first < motions.length; first += 9) {
    await draw(`out/sheet-${first / 9 + 1}.png`, "contactSheet", {
      motions: motions.slice(first, first + 9),
      characters,
    });
  }
}
