import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { fitCameraToPoints, readBvh, sliceClip } from "marrow-motion";
import { readCharacter, withMaterials } from "marrow-motion/gltf";
import { open, save } from "marrow-motion/io";
import { openFile } from "marrow-motion/node";
import { Animator, init as initPlay } from "marrow-motion/play";
import { encodePng, init, Renderer } from "marrow-motion/render";
import { init as initTools, sampleWalkBvh } from "marrow-motion/tools";

import { keepPicture, openPage } from "../support/browser.mjs";
import {
  needsChromium,
  needsShared,
  ROOT,
  scratchFolder,
  sharedPath,
} from "../support/environment.mjs";
import { threeView } from "../support/rendering.mjs";
import { texturedMannequin } from "../support/textured-character.mjs";

await Promise.all([init(), initTools(), initPlay()]);
const RIGS = [
  "michelle.glb",
  "kaykit_rogue.glb",
  "sophia.glb",
  "rpm_brunette.glb",
  "robot_expressive.glb",
];
const FRAME = 12;

/** In decibels: over the whole picture, and over the pixels that either side drew on. */
function psnr(ours, theirs) {
  let [squares, drawn] = [0, 0];
  for (let at = 0; at < ours.length; at += 3) {
    const isSky = (pixels) => [0, 1, 2].every((k) => pixels[at + k] === ours[k]);
    if (!isSky(ours) || !isSky(theirs)) drawn += 3;
    for (const k of [0, 1, 2]) squares += (ours[at + k] - theirs[at + k]) ** 2;
  }
  assert.ok(drawn > ours.length / 30);
  return [ours.length, drawn].map((count) => 10 * Math.log10((255 ** 2 * count) / squares));
}

test(
  "textured frames are three.js's unlit ones",
  { ...needsChromium(), ...needsShared() },
  async (t) => {
    const folder = scratchFolder(t);
    const { page, close } = await openPage({ folders: [ROOT, folder] });
    t.after(close);
    const made = texturedMannequin({ hasHoles: true });
    made.morphs[0].restWeight = 0.6;
    const characters = { made };
    for (const name of RIGS)
      characters[name] = (await openFile(sharedPath("rigs", name))).character;
    const clips = [{ ...sliceClip(readBvh(sampleWalkBvh()), 0, 30), name: "the walk" }];
    const misses = [];
    for (const [name, source] of Object.entries(characters)) {
      const bytes = await save({ character: source, clips }, "glb");
      writeFileSync(join(folder, `${name}.glb`), bytes);
      const character = await withMaterials(await readCharacter(bytes));
      const animator = new Animator(character);
      animator.play((await open(bytes)).clips.at(-1));
      animator.update(FRAME / 24);
      const renderer = new Renderer(character, { floor: false, light: "none" });
      renderer.pose(animator.worldMatrices());
      for (const [side, azimuthDeg] of [
        [480, 25],
        [160, 200],
      ]) {
        const camera = fitCameraToPoints(animator.vertices(), {
          width: side,
          height: side,
          azimuthDeg,
        });
        const view = await threeView(
          page,
          { ...camera, near: 0.1, far: 100 },
          { glb: `/${name}.glb` },
        );
        const ours = renderer.draw(camera, "textured");
        const [whole, body] = psnr(ours.data, await view.pixels(FRAME));
        t.diagnostic(
          `${name} at ${side}: ${whole.toFixed(1)} dB; over the body ${body.toFixed(1)} dB`,
        );
        keepPicture(`textured-${name}-${side}-three`, await view.png(FRAME));
        keepPicture(
          `textured-${name}-${side}`,
          `,${Buffer.from(encodePng(ours)).toString("base64")}`,
        );
        if (body < 30) misses.push(name);
      }
    }
    assert.deepEqual(misses, []);
  },
);
