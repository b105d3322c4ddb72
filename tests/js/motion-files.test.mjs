import assert from "node:assert/strict";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as tools from "marrow-motion/tools";

import * as check from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { unevenBoneScale, walkBytes } from "../support/oracle.mjs";

const { assertBelow, assertClose, assertRefused, maxDistance, seededRandom } = check;
await tools.init();

const read = (members) => tools.readMotion(marrow.writeNpz(members));
const filled = (value, ...shape) => ({
  data: new Float64Array(shape.reduce((a, b) => a * b, 1)).map(value),
  shape,
});
const zeros = (...shape) => filled(() => 0, ...shape);
const identities = (...shape) => filled((_, i) => ((i % 9) % 4 === 0 ? 1 : 0), ...shape, 3, 3);

test("a BVH file is read as readBvh reads it", () => {
  const { positionRule, warnings, ...clip } = marrow.readBvh(tools.sampleWalkBvh());
  const expected = { format: "bvh", clip, hints: {}, positionRule, warnings };
  assert.deepEqual(tools.readMotion(tools.sampleWalkBvh()), expected);
  assert.deepEqual(tools.readMotion(new TextEncoder().encode(tools.sampleWalkBvh())), expected);
});

test("a take's clip has its joints, and converts back with its size", () => {
  const walk = marrow.readTake(walkBytes());
  const boneScale = unevenBoneScale();
  const positions = marrow.forwardKinematics(marrow.cskel27(), walk.rotMats, {
    rootPositions: walk.rootPos,
    boneScale,
  });
  for (const given of [walk, { ...walk, posedJoints: positions, boneScale, personScale: 1.2 }]) {
    const { format, clip, take, hints } = tools.readMotion(marrow.writeTake(given));
    assert.deepEqual([format, take.frames, [...clip.translatedJoints]], ["take", 360, [0]]);
    assertBelow(maxDistance(marrow.jointPositions(clip), given.posedJoints), 1e-4);
    assertClose(hints.units, given.personScale, 1e-6);
  }
  const { clip, hints } = tools.readMotion(marrow.writeTake({ ...walk, personScale: 1.25 }));
  const { take } = marrow.clipToTake(clip, { ...hints, cleanup: "none" });
  assertClose(take.personScale, 1.25, 1e-6);
  assertBelow(maxDistance(take.posedJoints, walk.posedJoints), 0.02);
});

test("Kimodo's motions keep their joints, and their limbs in a take", needsShared(), () => {
  for (const [name, skeleton, knee, shoulder] of [
    ["soma_run_leap", "somaskel30", "LeftShin", "LeftShoulder"],
    ["soma_zombie_walk", "somaskel30", "LeftShin", "LeftShoulder"],
    ["g1_stairs", "g1skel34", "left_knee_skel", undefined],
  ]) {
    const bytes = readShared("kimodo", "motions", `${name}.npz`);
    const { clip, hints, ...motion } = tools.readMotion(bytes);
    assert.deepEqual(
      [motion.format, motion.skeleton, clip.frameTime],
      ["kimodo", skeleton, 1 / 30],
    );
    const joints = marrow.jointPositions(clip);
    assertBelow(maxDistance(joints, marrow.readNpz(bytes).posed_joints.data), 1e-5);

    const { take, source } = marrow.clipToTake(clip, { ...hints, cleanup: "none" });
    const roles = source.humanoid.boneMap;
    const names = [roles.leftLowerLeg, roles.leftShoulder].map((joint) => clip.jointNames[joint]);
    assert.deepEqual(names, [knee, shoulder]);
    assertBelow(Math.abs(source.floorHeight), 0.04, "the floor's height");
    const directions = (points, count, from, to) =>
      Array.from({ length: take.frames }, (_, f) => {
        const at = (joint, c) => points[(f * count + joint) * 3 + c];
        const line = [0, 1, 2].map((c) => at(to, c) - at(from, c));
        return line.map((x) => x / Math.hypot(...line));
      });
    for (const [from, to, own] of [
      ["leftUpperLeg", "leftLowerLeg", 23],
      ["rightLowerLeg", "rightFoot", 20],
      ["rightUpperArm", "rightLowerArm", 8],
      ["leftLowerArm", "leftHand", 15],
    ]) {
      const expected = directions(joints, clip.parents.length, roles[from], roles[to]);
      assertClose(
        directions(take.posedJoints, 27, own, own + 1),
        expected,
        1e-4,
        `${name}: ${from}`,
      );
    }
  }
});

test("AMASS is the same clip whole or in parts, and is turned to +Y up", () => {
  const random = seededRandom(3);
  const poses = filled(() => random() - 0.5, 4, 165);
  const columns = (from, to) => ({
    data: poses.data.filter((_, i) => i % 165 >= from && i % 165 < to),
    shape: [4, to - from],
  });
  for (let at = 0; at < poses.data.length; at += 165) poses.data[at] += Math.PI / 2;
  const shared = { trans: filled((_, i) => (i % 3 === 2 ? i : 0), 4, 3) };
  const whole = read({ ...shared, poses });
  const parts = {
    root_orient: columns(0, 3),
    pose_body: columns(3, 66),
    pose_jaw: columns(66, 69),
  };
  const split = read({
    ...shared,
    ...parts,
    pose_eye: columns(69, 75),
    pose_hand: columns(75, 165),
  });
  assert.deepEqual(split.clip, whole.clip);
  assert.deepEqual(read({ ...shared, poses: { ...poses, shape: [4, 55, 3] } }).clip, whole.clip);
  assert.equal(read({ ...shared, ...parts }).clip.jointNames.at(-1), "jaw");
  assertClose(whole.clip.translations[4] - whole.clip.translations[1], 3, 1e-12);
  assert.equal(whole.warnings[0].code, "rate-assumed");
});

test("a motion that is unsound is refused by the member's name", () => {
  const kimodo = { global_rot_mats: identities(2, 30), posed_joints: zeros(2, 30, 3) };
  const amass = { poses: zeros(2, 156), trans: zeros(2, 3) };
  for (const [members, code, pattern] of [
    [{ a: zeros(1) }, "unknown-motion", /holds no motion/],
    [{ ...kimodo, global_rot_mats: identities(2, 31) }, "unknown-motion", /global_rot_mats has 31/],
    [{ ...kimodo, global_rot_mats: zeros(2, 30, 3, 3) }, "bad-motion", /global_rot_mats holds no/],
    [{ ...kimodo, global_rot_mats: identities(0, 30) }, "bad-motion", /global_rot_mats has no fr/],
    [{ ...kimodo, posed_joints: zeros(2, 22, 3) }, "bad-motion", /posed_joints has shape/],
    [{ local_rot_mats: identities(2, 22) }, "bad-motion", /posed_joints is missing/],
    [{ ...amass, poses: zeros(2, 150) }, "bad-motion", /poses has shape \(2, 150\)/],
    [{ ...amass, trans: zeros(3, 3) }, "bad-motion", /poses has shape .*\(3, 156\)/],
    [{ ...amass, trans: filled(() => NaN, 2, 3) }, "bad-motion", /trans\[0, 0\] is not finite/],
    [{ ...amass, mocap_framerate: zeros() }, "bad-motion", /mocap_framerate is 0/],
  ]) {
    assertRefused(() => read(members), code, pattern);
  }
  assertRefused(() => tools.readMotion(Uint8Array.of(0x80, 2)), "unknown-motion", /pickle/);
  assertRefused(() => tools.readMotion(7), "bad-argument");
});
