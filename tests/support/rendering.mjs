import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { readBvh, sliceClip } from "marrow-motion";
import { sampleWalkBvh, writeBvh } from "marrow-motion/tools";

import { COZYCLAY } from "./oracle.mjs";

export const WALK = join(COZYCLAY, "dist/demo/walk-then-stop.npz");
export const Y_BOT = join(COZYCLAY, "dist/models/y-bot-tpose.fbx");

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** Writes the first frames of the sample walk, which runs at 30 fps. */
export function writeShortWalk(folder, name = "walk.bvh", frames = 10) {
  writeFileSync(join(folder, name), writeBvh(sliceClip(readBvh(sampleWalkBvh()), 0, frames)));
  return join(folder, name);
}

/** three.js's view of the walk on Y Bot, in an open page. See three-render-page.mjs. */
export async function threeView(page, camera, options) {
  const view = await page.evaluateHandle(
    async (args) => (await import("/tests/support/three-render-page.mjs")).createView(...args),
    [camera, options],
  );
  return {
    png: (frame) => view.evaluate((made, at) => made.png(at), frame),
    pixels: async (frame) =>
      Buffer.from(await view.evaluate((made, at) => made.pixels(at), frame), "base64"),
  };
}
