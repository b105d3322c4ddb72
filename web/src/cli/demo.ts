// `npm run demo [-- MOTION [CHARACTER]]`: an animation on an avatar. Not part of the package.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

import { type Character, type Clip, fitCameraToPoints, MarrowError } from "marrow-motion";
import { open, type Opened, pickClip, save, clipsForSet } from "marrow-motion/io";
import { Animator, init as initPlay } from "marrow-motion/play";
import { encodePng, init as initRender, Renderer } from "marrow-motion/render";
import { init as initTools, sampleWalkBvh } from "marrow-motion/tools";

import { stoutAvatar } from "./demo-avatar.js";

const FOLDER = join("out", "demo");
const [TILES, WIDTH, HEIGHT] = [5, 240, 320];

function written(name: string, content: string | Uint8Array): string {
  writeFileSync(join(FOLDER, name), content);
  return join(FOLDER, name);
}

function opened(fileName: string): Promise<Opened> {
  const readFile = (name: string): Uint8Array => readFileSync(join(dirname(fileName), name));
  return open(readFileSync(fileName), { fileName, readFile });
}

/** Moments of the clip side by side. */
function strip(character: Character, clip: Clip): Uint8Array {
  const [animator, renderer] = [new Animator(character), new Renderer(character)];
  animator.play(clip);
  const data = new Uint8Array(TILES * WIDTH * HEIGHT * 3);
  for (let tile = 0; tile < TILES; tile++) {
    animator.update((clip.frameCount * clip.frameTime) / (TILES + 1));
    renderer.pose(animator.worldMatrices());
    const view = { width: WIDTH, height: HEIGHT, azimuthDeg: 55, elevationDeg: 10 };
    const { data: pixels } = renderer.draw(fitCameraToPoints(animator.vertices(), view), "shaded");
    for (let row = 0; row < HEIGHT; row++) {
      const line = pixels.subarray(row * WIDTH * 3, (row + 1) * WIDTH * 3);
      data.set(line, (row * TILES + tile) * WIDTH * 3);
    }
  }
  return encodePng({ width: TILES * WIDTH, height: HEIGHT, channels: 3, data });
}

async function demo(paths: string[]): Promise<void> {
  await Promise.all([initPlay(), initRender(), initTools()]);
  mkdirSync(FOLDER, { recursive: true });
  const motion = paths[0] ?? written("walk.bvh", sampleWalkBvh());
  const avatar = paths[1] ?? written("avatar.glb", await save({ character: stoutAvatar() }, "glb"));

  const start = performance.now();
  const [source, { character }] = [await opened(motion), await opened(avatar)];
  if (!character) throw new MarrowError("bad-rig", `${avatar} holds no character.`);
  const clips = [pickClip(source, clipsForSet(source, motion).at(0)?.index)];
  const glb = await save({ character, clips }, "glb", { keepOwnClips: false });
  const milliseconds = Math.round(performance.now() - start);
  console.log(`Put ${motion} on ${avatar}: ${clips[0].frameCount} frames in ${milliseconds} ms`);
  console.log(`  for the web:          ${written("animated.glb", glb)}`);

  const result = await open(glb);
  console.log(`  for Unity and Unreal: ${written("animated.fbx", await save(result, "fbx"))}`);
  console.log(
    `  a picture of it:      ${written("animated.png", strip(result.character!, result.clips[0]))}`,
  );
}

// npm runs scripts in the package's folder, and notes where the user was.
const given = process.argv.slice(2).map((path) => resolve(process.env.INIT_CWD ?? ".", path));
demo(given).catch((error: unknown) => {
  if (!(error instanceof Error && "code" in error)) throw error;
  console.error(`demo: ${error.message}`);
  process.exitCode = 1;
});
