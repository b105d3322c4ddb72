// Draws the manual's pictures and, given ../shared, contact sheets of every real motion on every
// real character. Numbers miss a twisted limb, so look at them after changing the retargeter.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { clipToTake, fitCameraToPoints, projectPoints, readBvh, Rig } from "marrow-motion";
import { renderScene } from "marrow-motion/node";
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

/** One capture on three free characters, as a GIF. It needs ffmpeg. */
async function drawDance(path) {
  const out = mkdtempSync(join(tmpdir(), "marrow-"));
  const rigs = [
    "characters/quaternius-male.glb",
    "rigs/kaykit_rogue.glb",
    "characters/vrm1-human-male.vrm",
  ];
  const characters = rigs.map((rig, at) => ({
    motion: sharedPath("bvh/cmu_daz_pirouette.bvh"),
    rig: sharedPath(rig),
    hide: [["*Crossbow*", "*Knife*", "*Throwable*"]],
    transform: { offsetX: (at - 1) * 1.9, scale: at === 1 ? 0.7 : 1 },
  }));
  const view = { width: 720, height: 260, fps: 12, margin: 0.03, elevationDeg: 8 };
  const scene = { characters, ...view, variants: ["textured"], video: false, keepFrames: true };
  const [{ folder, error }] = await renderScene(scene, { out });
  if (error) throw error;
  const palette = "split[a][b];[a]palettegen=48[p];[b][p]paletteuse=dither=none";
  const frames = ["-framerate", view.fps, "-i", join(folder, "textured/frames/%06d.png")];
  execFileSync("ffmpeg", ["-v", "error", "-y", ...frames, "-vf", palette, join(ROOT, path)]);
  rmSync(out, { recursive: true });
  console.log(path);
}

await drawRenderStrip("docs/render.png");
if (existsSync(sharedPath())) {
  await drawDance("docs/dance.gif");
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
