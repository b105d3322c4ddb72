import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import v8 from "node:v8";
import { runInNewContext } from "node:vm";

import { assertBelow } from "../support/assertions.mjs";
import { freshBot, loadWalk } from "../support/drop-in.mjs";
import { cozyclay, unevenBoneScale, walkBytes } from "../support/oracle.mjs";

v8.setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

const instances = [];
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args);
    instances.push(this);
  }
};
const own = await import("marrow-motion/cozyclay");
const startedByImport = instances.length;

test("importing starts no wasm, and every export of the replaced modules is there", async () => {
  assert.equal(startedByImport, 0);
  const whole = ["playback", "npz", "retime", "motion-calibration", "cskel27"];
  for (const name of whole) {
    const subpath = await import(`marrow-motion/cozyclay/${name}`);
    assert.deepEqual(Object.keys(subpath), Object.keys(await cozyclay(`src/ardy/${name}.js`)));
    for (const key of Object.keys(subpath)) assert.equal(own[key], subpath[key], key);
  }
});

test("steady playback allocates nothing", async () => {
  const FRAMES = 5000;
  const rigs = [freshBot("x"), freshBot("y")];
  const takes = [await loadWalk(), { ...(await loadWalk()), boneScale: unevenBoneScale() }];
  const used = () => v8.getHeapSpaceStatistics().find((s) => s.space_name === "new_space");
  const bytesPerFrame = () => {
    collectGarbage();
    const profiler = new v8.GCProfiler();
    profiler.start();
    const before = used().space_used_size;
    for (let i = 0; i < FRAMES; i++) own.applyMotionFrame(rigs[i & 1], takes[i & 1], i % 360);
    const grown = used().space_used_size - before;
    return profiler.stop().statistics.length > 0 ? Infinity : grown / FRAMES;
  };
  // Numbers are boxed until the optimiser has run, and it runs on a thread of its own.
  let least = Infinity;
  for (let round = 0; round < 60 && least > 4; round++) least = Math.min(least, bytesPerFrame());
  // The smallest object has 12 bytes; the rest is the measuring's own.
  assertBelow(least, 4, "the bytes allocated a frame");
});

test("1,000 takes and rigs come and go, and wasm memory stays flat", async () => {
  const bytes = walkBytes();
  const cycle = async (i) => {
    const rig = freshBot(i % 2 ? "x" : "y");
    const decoded = await own.decodeMotionNpz(bytes);
    const take = own.retimeMotion({ ...decoded, frames: 40 }, 24);
    own.applyMotionFrame(rig, own.applyMotionCalibration(take, { scale: 1.1 }).motion, i % 48);
    own.captureArdyRoot(rig);
    return [new WeakRef(rig), new WeakRef(own.motionBones(rig)[0]), new WeakRef(decoded.rotMats)];
  };
  const dropped = await cycle(0);
  const memory = Object.values(instances[0].exports).find((e) => e instanceof WebAssembly.Memory);
  // Memory starts larger than it need be, so a leak would first show as more of it written to.
  const inUse = () => new Uint32Array(memory.buffer).reduce((n, word) => n + (word ? 4 : 0), 0);
  for (let i = 1; i < 20; i++) await cycle(i);
  const before = { size: memory.buffer.byteLength, used: inUse() };
  for (let i = 0; i < 1000; i++) dropped.push(...(await cycle(i)));
  assert.equal(memory.buffer.byteLength, before.size);
  assertBelow(inUse() - before.used, 2 ** 16, "the growth in bytes written");

  await setImmediate();
  collectGarbage();
  assert.equal(dropped.filter((reference) => reference.deref()).length, 0);
});
