// What the manual's short examples take for granted: the package's names, and an app's own objects.
import { readFileSync } from "node:fs";

import * as marrow from "marrow-motion";
import * as three from "marrow-motion/three";
import * as tools from "marrow-motion/tools";
import { AnimationMixer, Matrix4, PerspectiveCamera, Scene, Timer } from "three";

import { gameClips } from "../../examples/game-clips.js";

await Promise.all([three.init(), tools.init()]);
const text = readFileSync("walk.bvh", "utf8");
const clip = marrow.readBvh(text);
const body = tools.mannequin();
const character = three.characterToThree(body);
const walk = three.retargetToThree(clip, character);
const { idle, run, wave, hop } = gameClips(character);

Object.assign(globalThis, marrow, three, {
  ...{ text, clip, body, character, walk, idle, run, wave, jump: hop, breathe: idle },
  take: marrow.clipToTake(clip).take,
  player: new three.Player(character),
  mixer: new AnimationMixer(character),
  gltf: { scene: character },
  response: new Response(readFileSync("Walking.fbx")),
  scene: new Scene(),
  camera: new PerspectiveCamera(),
  matrix: new Matrix4(),
  timer: new Timer(),
  seconds: 1 / 60,
  renderer: { setAnimationLoop: (frame) => frame(), render() {} },
  terrain: { heightAt: () => 0 },
  playSound() {},
  react: () => ({}),
  cdp: { evaluate: async (script) => (0, eval)(script) },
  ...{ installPageHelpers: () => {}, joints: "[]", mask: "[]" },
});
