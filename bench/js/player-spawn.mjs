// Prints the time that a fresh process takes to give 100 clones a mixer or a player, and the memory kept.
import { Player } from "marrow-motion/three";
import { AnimationMixer } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { core } from "../../dist/core/native.js";
import { FRAME, loadXBot } from "../../tests/support/gaits.mjs";

const { body, clips } = await loadXBot();
const all = Object.values(clips);
const copies = Array.from({ length: 100 }, () => clone(body));

const SIDES = {
  mixer(root) {
    const mixer = new AnimationMixer(root);
    for (const clip of all) mixer.clipAction(clip).play();
    return mixer;
  },
  player(root) {
    const player = new Player(root);
    player.mix(all);
    return player;
  },
};

const BLOCK_BYTES = 1 << 14;

/** wasm's memory grows in leaps, so what is free in it is counted by taking that. */
function usedBytes() {
  const { _malloc: malloc, _free: free } = core.api;
  const wasmBytes = () => core.api.exchangeViews().seconds.buffer.byteLength;
  const [size, blocks] = [wasmBytes(), []];
  while (wasmBytes() === size) blocks.push(malloc(BLOCK_BYTES));
  const inWasm = size - blocks.length * BLOCK_BYTES;
  for (const block of blocks.splice(0)) free(block);
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers + inWasm;
}

const before = usedBytes();
const start = performance.now();
const drivers = copies.map(SIDES[process.argv[2]]);
for (const driver of drivers) driver.update(FRAME);
const ms = performance.now() - start;
console.log(JSON.stringify({ ms, bytes: usedBytes() - before, count: drivers.length }));
