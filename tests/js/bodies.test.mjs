import assert from "node:assert/strict";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import { BodyModel, init } from "marrow-motion/body";
import { BodyMesh } from "marrow-motion/three";
import * as tools from "marrow-motion/tools";
import { Box3, Raycaster, Vector3 } from "three";

import * as check from "../support/assertions.mjs";
import { bundleApp } from "../support/bundle.mjs";
import { generatedSmplx, plainSmplx } from "../support/generated-body.mjs";

const { assertBelow, assertClose, assertRefused, maxDistance, seededRandom } = check;
await Promise.all([init(), tools.init()]);

const VERTICES = 223;
const members = generatedSmplx(VERTICES, { directions: 310 });
const file = marrow.writeNpz(members);
const walk = tools.readMotion(tools.sampleWalkBvh());

function randomMotion(body, frames, joints) {
  const random = seededRandom(frames);
  const turns = new Float64Array(frames * joints * 3).map(() => random() * 2 - 1);
  const rotations = marrow.convertRotations(turns, "axis-angle", "matrix");
  const roots = new Float64Array(frames * 3).map(random);
  return {
    motion: body.bindRotations(rotations, roots, { keepHandsAndFace: true }),
    at: (f) => [rotations.subarray(f * joints * 9, (f + 1) * joints * 9), roots.subarray(f * 3)],
  };
}

test("frames and batches match the plain reference through every change of shape", () => {
  const body = new BodyModel(tools.compressNpz(file));
  for (const [betas, joints, frames] of [
    [[], 22, 35],
    [[1, -2, 0.5], 55, 18],
    [[1, -2, 0.5], 22, 1],
    [Array(310).fill(0.3), 22, 2],
    [[], 55, 3],
  ]) {
    body.setShape({ betas, restJoints: "model" });
    const plain = plainSmplx(members, betas);
    const { motion, at } = randomMotion(body, frames, joints);
    const batch = body.poseFrames(motion);
    for (let f = 0; f < frames; f++) {
      const single = body.pose(motion, f);
      assertBelow(maxDistance(single, plain(...at(f))), 2e-6);
      assertClose(batch.subarray(f * single.length, (f + 1) * single.length), single, 0);
    }
    assertClose(body.poseFrames(motion, { start: frames - 1 }), body.pose(motion, frames - 1), 0);
  }
  assert.deepEqual(
    [...body.heaviestJoints],
    Array.from({ length: VERTICES }, (_, v) => v % 55),
  );
});

test("a retargeted walk has the retargeted clip's joints, and its soles on the floor", () => {
  const body = new BodyModel(file);
  const result = marrow.retarget(walk.clip, body.target());
  const expected = marrow.jointPositions(result.clip);
  const joints = new Float32Array(55 * 3);
  const vertices = body.pose(body.bind(result), 0, undefined, joints);
  const moved = [...result.bones].flatMap((bone) => [...joints.subarray(bone * 3, bone * 3 + 3)]);
  assertClose(moved, expected.subarray(0, moved.length), 1e-6);
  assertBelow(Math.abs(Math.min(...vertices.filter((_, i) => i % 3 === 1))), 0.02);
  assertClose(body.pose(walk, 0), vertices, 0);
  assertClose(body.pose(body.bind(walk.clip), 0), vertices, 0);
});

test("an unsound model is refused by the member's name", () => {
  const zeros = (...shape) => ({ data: new Float32Array(shape.reduce((a, b) => a * b)), shape });
  const edited = (name, at, value) => ({
    [name]: { ...members[name], data: members[name].data.with(at, value) },
  });
  const without = (name) => Object.fromEntries(Object.entries(members).filter(([k]) => k !== name));
  const load = (all) => new BodyModel(marrow.writeNpz(all));
  for (const [changes, pattern] of [
    [{ v_template: zeros(VERTICES, 2) }, /v_template has shape \(223, 2\)/],
    [{ weights: zeros(VERTICES, 54) }, /weights has 54 joints/],
    [{ weights: zeros(VERTICES - 1, 55) }, /weights has shape/],
    [{ J_regressor: zeros(VERTICES, 55) }, /J_regressor has shape/],
    [{ posedirs: zeros(VERTICES, 3, 207) }, /posedirs: it has 207 directions; 55 joints need 486/],
    [{ shapedirs: zeros(VERTICES * 3, 10) }, /shapedirs: it has shape/],
    [edited("kintree_table", 7, 3), /kintree_table gives joint 7 \(left_ankle\) the parent 3/],
    [edited("f", 4, VERTICES), /f\[1\] holds 223/],
    [edited("weights", 56, -1), /weights\[1\] holds the negative/],
    [edited("posedirs", 486 * 4 + 2, NaN), /posedirs: \[1, 1, 2\] is not finite/],
  ]) {
    assertRefused(() => load({ ...members, ...changes }), "bad-body", pattern);
  }
  for (const name of Object.keys(members)) {
    assertRefused(() => load(without(name)), "bad-body", new RegExp(`\\b${name}\\b`));
  }
  assertRefused(() => new BodyModel(file.subarray(0, -9)), "bad-npz", /cut off/);
  const flipped = file.with(500_000, file[500_000] ^ 1);
  assertRefused(() => new BodyModel(flipped), "bad-npz", /shapedirs: .*CRC/);
});

test("wrong arguments are refused, and the body works afterwards", () => {
  const body = new BodyModel(file);
  const { motion, at } = randomMotion(body, 2, 22);
  const before = body.pose(motion, 1);
  const detached = new Float32Array(VERTICES * 3);
  structuredClone(detached.buffer, { transfer: [detached.buffer] });
  for (const call of [
    () => new BodyModel("model.npz"),
    () => body.pose(motion, 2),
    () => body.pose(null, 0),
    () => body.pose(motion, 0, detached),
    () => body.pose(motion, 0, undefined, new Float32Array(3)),
    () => body.pose({ ...motion, rotations: motion.rotations.with(3, NaN) }, 0),
    () => body.pose({ ...motion, translations: [1, 2, 3] }, 0),
    () => body.pose({ ...motion, betas: [Infinity] }, 0),
    () => body.poseFrames(motion, { start: 1, end: 1 }),
    () => body.setShape({ betas: [NaN] }),
    () => body.setShape({ expression: new Float32Array(11) }),
    () => body.setRelaxedHands(Array(90).fill(NaN)),
    () => body.bind({}),
    () => body.bind({ clip: walk.clip, bones: [] }),
    () => body.bind(walk, { hands: [1, 2, 3] }),
    () => body.bindRotations(at(0)[0], []),
    () => body.bindRotations(at(0)[0].subarray(9), [0, 0, 0]),
    () => body.bindRotations(new Float32Array(22 * 9), [0, 0, 0]),
    () => body.bindRotations(at(0)[0], [0, NaN, 0]),
  ]) {
    assertRefused(call, "bad-argument");
  }
  // Memory grows, which empties the first body's views.
  new BodyModel(marrow.writeNpz(generatedSmplx(4000, { directions: 1 }))).dispose();
  assertClose(body.pose(motion, 1), before, 0);
  body.dispose();
  assertRefused(() => body.pose(motion, 0), "disposed");
  assertRefused(() => body.setShape({}), "disposed");
});

test("a BodyMesh plays, with three.js's own normals and sound bounds", () => {
  const body = new BodyModel(file);
  const mesh = new BodyMesh(body, walk);
  const { position, normal } = mesh.geometry.attributes;
  mesh.update(mesh.duration + 1);
  assert.equal(mesh.frame, 30);
  assertClose(position.array, body.pose(walk, 30), 0);
  const theirs = mesh.geometry.clone();
  theirs.computeVertexNormals();
  assertClose(normal.array, theirs.attributes.normal.array, 1e-3);
  const box = new Box3().setFromObject(mesh);
  assert.ok(
    [box.min, box.max].every((corner) => mesh.geometry.boundingSphere.containsPoint(corner)),
  );
  const middle = new Vector3();
  for (const v of body.faces.subarray(0, 3))
    middle.add(new Vector3().fromBufferAttribute(position, v));
  const ray = new Raycaster(middle.divideScalar(3).setZ(50), new Vector3(0, 0, -1));
  mesh.material.side = 2;
  assert.ok(ray.intersectObject(mesh).some((hit) => hit.faceIndex === 0));

  const twin = mesh.clone();
  mesh.loop = false;
  mesh.update(100);
  assert.deepEqual([mesh.frame, twin.frame], [119, 30]);
  assertClose(twin.geometry.attributes.position.array, body.pose(walk, 30), 0);
});

test("an app that imports the three.js entry does not load the body's wasm", async (t) => {
  const files = await bundleApp(t, 'import * as all from "marrow-motion/three"; window.all = all;');
  assert.deepEqual(
    Object.keys(files).filter((name) => /body.*\.wasm/.test(name)),
    [],
  );
});
