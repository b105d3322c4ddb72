import assert from "node:assert/strict";
import { test } from "node:test";

import { cskel27, init } from "marrow-motion";
import * as own from "marrow-motion/cozyclay";
import { Matrix3, Matrix4 } from "three";

import { assertClose, seededRandom } from "../support/assertions.mjs";
import { assertAlike, assertSameFailure, loadWalk } from "../support/drop-in.mjs";
import { cozyclay, unevenBoneScale } from "../support/oracle.mjs";

const peer = {};
for (const name of ["convert", "cskel27", "motion-calibration", "npz", "retime"]) {
  Object.assign(peer, await cozyclay(`src/ardy/${name}.js`));
}
const walk = await loadWalk();
// One step of a float32 between 8 and 16, which is as far as the walk goes.
const FLOAT_STEP = 1e-6;

const assertSameResult = (call, tolerance) => assertAlike(call(own), call(peer), tolerance);
const threes = (flat) =>
  Array.from({ length: flat.length / 3 }, (_, i) => [...flat.slice(i * 3, i * 3 + 3)]);
const rotationsAt = (f) => threes(threes(walk.rotMats.subarray(f * 243, (f + 1) * 243)));
const jointsAt = (f) => threes(walk.posedJoints.subarray(f * 81, (f + 1) * 81));

test("the joint tables are cozyclay's and the core's", async () => {
  for (const name of Object.keys(await cozyclay("src/ardy/cskel27.js"))) {
    assertSameResult((m) => m[name], 0);
  }
  await init();
  assert.deepEqual(own.CSKEL27_JOINTS, cskel27().jointNames);
  assert.deepEqual(own.CSKEL27_PARENTS.with(0, -1), [...cskel27().parents]);
});

test("kinematics agree", () => {
  const offsets = peer.deriveBoneOffsets(jointsAt(0), rotationsAt(0)).with(0, [5, 6, 7]);
  for (const f of [0, 100, 359]) {
    assertSameResult((m) => m.globalRotations(rotationsAt(f)), 1e-14);
    assertSameResult((m) => m.deriveBoneOffsets(jointsAt(f), rotationsAt(f)), 1e-14);
    assertSameResult((m) => m.forwardKinematics(rotationsAt(f), offsets), 1e-14);
    assertSameResult((m) => m.forwardKinematics(rotationsAt(f), offsets, [1, 2, 3]), 1e-14);
  }
});

test("kinematics refuse what cozyclay refuses, and name the place", async () => {
  const [rotations, joints] = [rotationsAt(0), jointsAt(0)];
  const spoilt = rotations.with(4, rotations[4].with(1, [0, NaN, 0]));
  const error = await assertSameFailure(own, peer, (m) => m.globalRotations(spoilt));
  assert.match(error.message, /^globalRotations: localRotations\[4]\[1]\[1] /);
  for (const call of [
    (m) => m.globalRotations(rotations.slice(1)),
    (m) => m.globalRotations(walk.rotMats),
    (m) => m.deriveBoneOffsets(joints.with(2, [1, 2]), rotations),
    (m) => m.forwardKinematics(rotations),
    (m) => m.forwardKinematics(rotations, joints, [0, "1", 0]),
  ]) {
    await assertSameFailure(own, peer, call);
  }
});

test("slerpQuat agrees for far, near and opposite rotations", () => {
  const random = seededRandom(3);
  const unit = (q) => q.map((value) => value / Math.hypot(...q));
  for (let i = 0; i < 200; i++) {
    const a = unit([0, 0, 0, 0].map(() => random() - 0.5));
    const b = unit(a.map((value) => value * (i % 2 ? 1 : -1) + (random() - 0.5) * 3 ** -(i % 7)));
    const t = random() * 1.2;
    assertSameResult((m) => m.slerpQuat(a, b, t), 1e-13);
  }
});

test("retimeMotion agrees, by FK and linearly, and keeps other fields", () => {
  const stretched = { ...walk, posedJoints: walk.posedJoints.map((value) => value * 1.05) };
  const labelled = { ...walk, anchorFrame: 359, url: "/a", boneScale: unevenBoneScale() };
  for (const take of [walk, stretched, labelled, { ...walk, frames: 1, personScale: null }]) {
    for (const fps of [24, 20 / 3, 29.97, 0.01]) {
      assertSameResult((m) => m.retimeMotion(take, fps), FLOAT_STEP);
    }
  }
  assert.equal(own.retimeMotion(walk, 20), walk);
  assert.equal(own.retimeMotion(labelled, 24).boneScale, labelled.boneScale);
});

test("retimeMotion refuses what cozyclay refuses", async () => {
  for (const [take, fps] of [
    [null, 24],
    [walk, 0],
    [walk, "24"],
    [{ ...walk, fps: NaN }, 24],
    [{ ...walk, frames: 1.5 }, 24],
    [{ ...walk, frames: 400 }, 24],
  ]) {
    await assertSameFailure(own, peer, (m) => m.retimeMotion(take, fps));
  }
});

const CALIBRATIONS = [
  ...[undefined, null, 3, "text", [], {}],
  { scale: 1.3, yawDeg: 37, offsetX: 0.5, offsetY: -0.2, offsetZ: 2 },
  { scale: "0.5", yaw: 540, offset_x: 1, offset_y: 1e4, offset_z: -1e4 },
  { scale: -2, yawDeg: -360, offsetX: "far", offsetY: null, offsetZ: Infinity },
  { scale: 1e-9, yawDeg: 0.1 },
  { offsetY: 1e-12 },
];
const LIMITS = [undefined, null, { minScale: 2, maxScale: 1.5, maxOffset: -1 }, { minScale: -1 }];

test("calibrations are normalised as in cozyclay", () => {
  assert.ok(Object.isFrozen(own.MOTION_CALIBRATION_LIMITS));
  assert.deepEqual(own.MOTION_CALIBRATION_LIMITS, peer.MOTION_CALIBRATION_LIMITS);
  for (const value of CALIBRATIONS) {
    for (const limits of LIMITS) {
      assertSameResult((m) => m.normalizeMotionCalibration(value, limits), 0);
    }
  }
});

test("calibration moves whatever arrays fit, with cozyclay's diagnostics", () => {
  const takes = [
    ...[null, "take", { frames: 2 }, { ...walk, frames: 1.5 }, { ...walk, frames: 0 }],
    { ...walk, frames: 7 },
    { ...walk, rootPos: undefined, sceneCalibration: { yawDeg: 90 } },
    { frames: 2, rootPos: [1, 2, 3, 4, 5, 6, 7], posedJoints: new Float64Array(12).fill(0.3) },
    { frames: 2, rootPos: [NaN, NaN, NaN, 1, 1, 1] },
    walk,
  ];
  for (const take of takes) {
    for (const value of CALIBRATIONS) {
      for (const limits of [undefined, LIMITS[2]]) {
        assertSameResult((m) => m.applyMotionCalibration(take, value, { limits }), FLOAT_STEP);
      }
    }
  }
});

test("calibration copies only what it moves", async () => {
  assert.equal(own.applyMotionCalibration(walk).motion, walk);
  assert.equal(own.applyMotionCalibration(walk, { scale: 2 }).motion.rotMats, walk.rotMats);
  assert.deepEqual(walk, await loadWalk());
  assert.equal(own.applySceneCalibration, own.applyMotionCalibration);
  assert.equal(own.calibrateMotion, own.applyMotionCalibration);
});

test("characterScaleFor agrees", () => {
  assertSameResult((m) => [m.CHARACTER_SCALE_MIN, m.CHARACTER_SCALE_MAX], 0);
  const scales = [undefined, null, NaN, -1, 0, 0.2, 1.1, 9, Infinity, "1.2"];
  for (const fallback of scales) {
    for (const motion of [null, ...scales.map((personScale) => ({ personScale }))]) {
      assertSameResult((m) => m.characterScaleFor(motion, fallback), 0);
    }
  }
});

test("a transform is parsed strictly", () => {
  const parsed = own.parseTransform('{"scale": "2", "yawDeg": 270}');
  assert.deepEqual(parsed, peer.normalizeMotionCalibration({ scale: 2, yawDeg: 270 }));
  assert.deepEqual(
    [null, own.parseTransform({ yawDeg: 360 }), parsed].map(own.isIdentityTransform),
    [true, true, false],
  );
  assert.throws(() => own.parseTransform("{"), SyntaxError);
  for (const value of ["[]", null, { yaw: 1 }, { scale: 11 }, { offsetX: 101 }, { yawDeg: "x" }]) {
    assert.throws(() => own.parseTransform(value), { name: "Error", message: /^parseTransform/ });
  }
});

test("a transformed take is calibrated and turned at the root, but not moved on the floor", () => {
  const transform = { scale: 1.2, yawDeg: 40, offsetX: 3, offsetY: 0.1, offsetZ: -4 };
  const { motion, sceneOffset } = own.transformTake(walk, transform);
  assert.deepEqual(sceneOffset, { x: 3, y: 0, z: -4 });

  const expected = peer.applyMotionCalibration(walk, { ...transform, offsetX: 0, offsetZ: 0 });
  const yaw = new Matrix3().setFromMatrix4(new Matrix4().makeRotationY((40 * Math.PI) / 180));
  const rotMats = walk.rotMats.slice();
  for (let at = 0; at < rotMats.length; at += 243) {
    new Matrix3()
      .fromArray(rotMats, at)
      .transpose()
      .premultiply(yaw)
      .transpose()
      .toArray(rotMats, at);
  }
  assertAlike(motion, { ...expected.motion, rotMats }, FLOAT_STEP);

  const members = own.takeToNpzMembers(motion);
  assert.notEqual(members.posed_joints.data, motion.posedJoints);
  assertClose(members.posed_joints.data, motion.posedJoints, 0);
  assert.deepEqual(members, own.motionArraysToNpzMembers(motion));
});
