import assert from "node:assert/strict";
import { before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { GCProfiler, getHeapSpaceStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

import { readBvh } from "marrow-motion";
import { init as initIk, LivePose } from "marrow-motion/ik";
import * as marrow from "marrow-motion/three";
import { init as initTools, mannequin, sampleWalkBvh } from "marrow-motion/tools";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { core } from "../../dist/core/native.js";
import { assertBelow } from "../support/assertions.mjs";
import { clips } from "../support/gaits.mjs";
import { mediaPipeFrames } from "../support/keypoints.mjs";
import { meshesOf } from "../support/oracle.mjs";
import { swayClip, worldMatrices } from "../support/three-scenes.mjs";

const { AnimatedBounds, Crowd, Player } = marrow;
const wasmBytes = () => core.api.exchangeViews().seconds.buffer.byteLength;

let body, walk;
before(async () => {
  await Promise.all([marrow.init(), initTools()]);
  body = marrow.characterToThree(mannequin());
  walk = readBvh(sampleWalkBvh());
});

/** The mannequin's bones with a few hundred of its vertices. */
function lightBody() {
  const root = clone(body);
  const [mesh] = meshesOf(root);
  const { attributes } = mesh.geometry;
  mesh.geometry = new THREE.BufferGeometry();
  for (const [name, { array, itemSize }] of Object.entries(attributes)) {
    mesh.geometry.setAttribute(
      name,
      new THREE.BufferAttribute(array.slice(0, 900 * itemSize), itemSize),
    );
  }
  return root;
}

test("1,000 players, crowds and bounds leave wasm memory flat", () => {
  const root = lightBody();
  const before = wasmBytes();
  for (let cycle = 0; cycle < 1000; cycle++) {
    const handles = [new Player(root), new Crowd(root, 20), new AnimatedBounds(root)];
    handles[0].play(walk);
    handles[1].members[3].play(walk);
    for (const handle of handles) handle.dispose();
  }
  assert.equal(wasmBytes(), before);
});

test("1,000 clips that are played and forgotten leave wasm memory flat", () => {
  const player = new Player(clone(body));
  const before = wasmBytes();
  for (let cycle = 0; cycle < 1000; cycle++) {
    player.play(walk, { fade: 1 });
    player.forget(walk);
  }
  assert.equal(wasmBytes(), before);
});

test("clones share a clip's prepared copy, wherever they stand, and an edit is seen", () => {
  const long = swayClip(body, 1, { keys: 3000 });
  const players = [new Player(clone(body))];
  players[0].play(long);
  const before = wasmBytes();
  for (let i = 1; i < 100; i++) {
    const root = clone(body);
    root.position.x = root.rotation.y = i;
    root.scale.multiplyScalar(1 + i / 100);
    players.push(new Player(root));
    players[i].play(long);
  }
  assertBelow(wasmBytes() - before, 10e6, "the growth, where a copy each would be 250 MB,");

  long.tracks.at(-1).values.fill(7);
  const late = new Player(clone(body));
  late.play(long);
  late.update(0);
  assert.equal(late.root.getObjectByName("mixamorigHips").position.x, 7);
  for (const player of [late, ...players]) player.dispose();
});

test("a clip that the app drops is freed", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const player = new Player(clone(body));
  const model = swayClip(body, 1, { keys: 3000 });
  const before = wasmBytes();
  for (let cycle = 0; cycle < 60; cycle++) {
    player.play(model.clone());
    await setTimeout(1);
    collect();
  }
  assertBelow(wasmBytes() - before, 30e6, "the growth, where keeping them would be 150 MB,");
});

/** The least that several runs take from the young heap, once the optimiser has settled. */
function bytesPerFrame(frame) {
  const young = () =>
    getHeapSpaceStatistics().find((s) => s.space_name === "new_space").space_used_size;
  const frames = 4000;
  let least = Infinity;
  for (let run = 0; run < 150 && least >= 1; run++) {
    const profiler = new GCProfiler();
    profiler.start();
    const start = young();
    for (let i = 0; i < frames; i++) frame();
    const used = young() - start;
    if (profiler.stop().statistics.length === 0) least = Math.min(least, used / frames);
  }
  return least;
}

test("steady playback allocates nothing", async () => {
  const root = lightBody();
  const [player, crowd] = [new Player(root), new Crowd(root, 4)];
  new AnimatedBounds(root);
  player.play(walk, { rootMotion: "travel-and-turn" });
  player.addLayer({ mask: ["mixamorigSpine"], weight: 0.5 }).play(swayClip(body, 1));
  player.addLayer({ additive: true }).play(swayClip(body, 2));
  for (const member of crowd.members) member.play(walk, { rootMotion: "travel" });
  const [mesh] = meshesOf(root);
  const hero = new Player(lightBody(), { direct: true });
  const { skeleton } = meshesOf(hero.root)[0];
  const machine = hero.stateMachine({
    parameters: { speed: 2 },
    states: { move: { blend: [clips.idle, clips.walk, clips.run], by: "speed" } },
    transitions: [{ from: "move", to: "move", when: { speed: { above: 9 } } }],
  });
  hero.groundFeet(() => 0);
  hero.lookAt(root);
  hero.reach("leftHand", new THREE.Vector3(0, 1, 1));
  const camera = new THREE.PerspectiveCamera();
  await crowd.prepare();
  let turns = 0;
  const before = wasmBytes();
  const frames = {
    hero: () => {
      machine.set("speed", 1 + (turns++ & 1));
      hero.update(0.016);
      hero.root.updateMatrixWorld();
      skeleton.update();
    },
    culled: () => crowd.update(0.016, camera),
    player: () => player.update(0.016),
    crowd: () => crowd.update(0.016),
    bounds: () => {
      mesh.skeleton.bones[0].matrixWorld.elements[12] += 0.001;
      return mesh.boundingSphere;
    },
  };
  // The smallest object is 12 bytes; reading the heap's size costs a few kB a run.
  for (const [name, frame] of Object.entries(frames)) assertBelow(bytesPerFrame(frame), 2, name);
  assert.equal(wasmBytes(), before);
});

test("everything plays on after wasm memory grows", () => {
  const root = clone(body);
  const [player, crowd] = [new Player(root), new Crowd(root, 1)];
  new AnimatedBounds(root);
  const state = () => {
    for (const layer of [player.base, crowd.members[0]]) layer.play(walk, { restart: true });
    for (const mover of [player, crowd]) mover.update(1);
    const matrices = [worldMatrices(root), crowd.getBoneMatrixAt(0, "mixamorigHead")];
    return [matrices, meshesOf(root)[0].boundingBox.clone()];
  };
  const [expected, before] = [state(), wasmBytes()];
  player.update(1);
  crowd.update(1);
  new Crowd(body, 20000).dispose();
  assert.ok(wasmBytes() > before);
  assert.deepEqual(state(), expected);
});

test("a live pose allocates nothing", async () => {
  await initIk();
  const player = new Player(lightBody());
  const live = new LivePose(player);
  const frames = mediaPipeFrames(20, { noise: 0.01 });
  let count = 0;
  const bytes = bytesPerFrame(() => {
    const { pose, leftHand, rightHand } = frames[count++ % frames.length];
    live.update(pose, count, leftHand, rightHand);
    player.update(0);
  });
  assertBelow(bytes, 1, "the bytes a frame");
});
