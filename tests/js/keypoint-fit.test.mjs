import assert from "node:assert/strict";
import { test } from "node:test";

import { cskel27, jointPositions, readNpy, readNpz, sliceClip } from "marrow-motion";
import { clipFromKeypoints, fitSkeleton, init } from "marrow-motion/ik";
import { open, save } from "marrow-motion/io";
import * as tools from "marrow-motion/tools";
import { Vector3 } from "three";

import { assertBelow, maxDistance, seededRandom } from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { playedNodes } from "../support/gltf-playback.mjs";
import * as K from "../support/keypoints.mjs";
import { realClips } from "../support/retarget-measures.mjs";

await Promise.all([init(), tools.init()]);

const MIXAMO_POINTS = ["Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"].flatMap((part) => [
  `Left${part}`,
  `Right${part}`,
]);
const flat = (at, frames) =>
  K.range(frames).flatMap((f) => K.range(12).flatMap((i) => at(f, i).toArray()));
const meanError = (a, b, frames) =>
  K.mean(K.range(frames).flatMap((f) => K.range(12).map((i) => a(f, i).distanceTo(b(f, i)))));
const fitLimbs = (points, options = { fps: 30 }, weights = undefined) =>
  clipFromKeypoints(
    { frameCount: points.length / 36, points, weights, names: K.LIMB_POINTS },
    options,
  );
const upOf = (clip, f, name) =>
  new Vector3(0, 1, 0).applyQuaternion(K.worldRotation(clip, f, clip.jointNames.indexOf(name)));
const tiltOf = (...args) => upOf(...args).angleTo(new Vector3(0, 1, 0)) * K.DEGREES;

function humanMl3d() {
  const { data } = readNpy(readShared("motions", "humanml3d_joints.npy"));
  const joints = [16, 17, 18, 19, 20, 21, 1, 2, 4, 5, 7, 8];
  return (f, i) => new Vector3().fromArray(data, (f * 22 + joints[i]) * 3);
}

const people = K.performance(240, 30);
const performer = (f, i) => people[f][K.LIMB_POINTS[i]].clone();

test("noise, swaps and outliers are mended and reported", () => {
  const clean = fitLimbs(flat(performer, 240));
  assert.deepEqual([...clean.swappedFrames, ...clean.outlierFrames, ...clean.warnings], []);
  for (const seed of [1, 2, 3, 4]) {
    const { points, swapped, outliers } = K.withFaults(
      performer,
      240,
      1,
      seededRandom(seed * 7919),
    );
    const { clip, swappedFrames, outlierFrames, warnings } = fitLimbs(points);
    assertBelow(meanError(K.placesOf(clip, K.LIMB_POINTS), performer, 240), 0.03);
    assertBelow(K.worstExtraStep(clip, clean.clip), 20);
    const mended = new Set([...swappedFrames, ...outlierFrames]);
    assert.deepEqual(
      [...mended].sort((a, b) => a - b),
      [...swapped, ...outliers].sort((a, b) => a - b),
    );
    assert.deepEqual(
      warnings.map(({ code }) => code),
      ["swaps-mended", "outliers-dropped"],
    );
  }
});

test("a few wild frames, with a wrist in only one, still give a clip", () => {
  for (const far of [166, 1e5]) {
    const points = flat(performer, 3);
    points[36 + 2 * 3] = far;
    for (const f of [1, 2]) points.fill(NaN, f * 36 + 4 * 3, f * 36 + 5 * 3);
    const { clip } = fitLimbs(points, { fps: 20 });
    assert.equal(clip.frameCount, 3);
    assert.ok(clip.rotations.every(Number.isFinite));
  }
});

test("a point with little confidence gives way to its neighbours in time", () => {
  const random = seededRandom(5);
  const points = flat(performer, 60).map((value) => value + 0.01 * K.gaussian(random));
  points[(30 * 12 + 4) * 3] += 0.06;
  const errorWith = (confidence) => {
    const weights = K.range(720).map((i) => (i === 30 * 12 + 4 ? confidence : 1));
    return (
      K.placesOf(fitLimbs(points, { fps: 30 }, weights).clip, K.LIMB_POINTS)(30, 4).x -
      performer(30, 4).x
    );
  };
  assertBelow(errorWith(0.25), errorWith(1) - 0.004);
});

test("an estimate's knee does not bend backward, and an exact one may", () => {
  const bentBack = (f, i) =>
    i === 8 && f < 30 ? performer(f, i).add(new Vector3(0, 0, -0.17)) : performer(f, i);
  const random = seededRandom(6);
  const overstretch = (noise) => {
    const points = flat(bentBack, 150).map((value) => value + noise * K.gaussian(random));
    const at = K.placesOf(fitLimbs(points).clip, K.LIMB_POINTS);
    return Math.max(
      ...K.range(30).map(
        (f) =>
          at(f, 8)
            .sub(at(f, 6))
            .cross(at(f, 10).sub(at(f, 8))).x / -0.2,
      ),
    );
  };
  assertBelow(overstretch(0.01), Math.sin(20 / K.DEGREES));
  assert.ok(overstretch(0) > 0.6);
});

test("twelve limb points give an upright head and flat feet, on any skeleton", () => {
  const squats = flat(performer, 240);
  const own = fitLimbs(squats).clip;
  const other = fitSkeleton(cskel27(), { names: MIXAMO_POINTS, points: squats }).clip;
  for (const f of K.range(240)) {
    for (const [clip, head, foot] of [
      [own, "head", "left_ankle"],
      [other, "Head", "LeftFoot"],
    ]) {
      assertBelow(tiltOf(clip, f, head), 20, `the head's tilt in frame ${f}`);
      assertBelow(tiltOf(clip, f, foot), 6, `the foot's tilt in frame ${f}`);
    }
  }
});

test("a limb that is hidden for long hangs, and comes back without a jump", () => {
  const points = flat(
    (f, i) =>
      (i === 3 || i === 5) && f > 10 && f < 150 ? new Vector3(NaN, NaN, NaN) : performer(f, i),
    240,
  );
  const { clip } = fitLimbs(points);
  const at = K.placesOf(clip, K.LIMB_POINTS);
  assertBelow(
    at(80, 5)
      .sub(at(80, 1))
      .angleTo(new Vector3(0, -1, 0)),
    0.45,
  );
  assertBelow(K.worstExtraStep(clip, fitLimbs(flat(performer, 240)).clip), 20);
});

test("progress runs from none to all, and what its listener throws comes out", () => {
  const points = flat(performer, 240);
  const calls = [];
  fitLimbs(points, { onProgress: (...args) => calls.push(args) });
  assert.ok(
    calls.length > 3 &&
      calls.every(([done, total], i) => total === 240 && (i === 0 || done > calls[i - 1][0])),
  );
  assert.deepEqual([calls[0][0], calls.at(-1)[0]], [0, 240]);
  const onProgress = () => assert.fail("stop");
  assert.throws(
    () => fitSkeleton(cskel27(), { names: MIXAMO_POINTS, points }, { onProgress }),
    /stop/,
  );
});

test(
  "HumanML3D's joints play on a character, and its features are the same motion",
  needsShared(),
  async (t) => {
    const [joints, features] = await Promise.all(
      ["joints", "vecs"].map((kind) => open(readShared("motions", `humanml3d_${kind}.npy`))),
    );
    assert.deepEqual(joints.mendedFrames, [[]]);
    assertBelow(
      maxDistance(jointPositions(features.clips[0]), jointPositions(joints.clips[0])),
      0.01,
    );
    const character = tools.mannequin();
    const nodes = MIXAMO_POINTS.map((name) =>
      character.boneNames.findIndex((bone) => bone.endsWith(name)),
    );
    for (const cleanup of ["none", undefined]) {
      const glb = await save({ character, clips: joints.clips }, "glb", { cleanup });
      const played = await playedNodes(glb, nodes, joints.clips[0]);
      const errors = K.boneErrors(
        (f, i) => new Vector3().fromArray(played, (f * 12 + i) * 3),
        humanMl3d(),
        170,
      );
      t.diagnostic(`${cleanup}: mean ${K.mean(errors)}, worst ${Math.max(...errors)}`);
      assertBelow(cleanup ? Math.max(...errors) : K.mean(errors), 3);
    }
  },
);

test("coco_swapped.npz is mended, by open and on a skeleton", needsShared(), async () => {
  const file = readShared("motions", "coco_swapped.npz");
  const opened = await open(file);
  assert.deepEqual(opened.mendedFrames, [[60, 61, 100]]);
  const [truth] = (await open(readShared("motions", "humanml3d_joints.npy"))).clips;
  const onSkeleton = (points) =>
    fitSkeleton(cskel27(), { names: MIXAMO_POINTS, points }, { fps: 20 }).clip;
  for (const [clip, names, clean] of [
    [opened.clips[0], K.LIMB_POINTS, truth],
    [onSkeleton(readNpz(file).pts3d.data), MIXAMO_POINTS, onSkeleton(flat(humanMl3d(), 170))],
  ]) {
    assertBelow(meanError(K.placesOf(clip, names), humanMl3d(), 170), 0.03);
    assertBelow(K.worstExtraStep(clip, clean), 20);
  }
});

test("real captures survive a tracker's faults", needsShared(), () => {
  let count = 0;
  for (const { facts, clip: whole, roles } of realClips().filter(
    ({ clip }) => clip.frameCount > 60,
  )) {
    // The middle, since some start with a T-pose.
    const truth = sliceClip(
      whole,
      whole.frameCount >> 1,
      Math.min(whole.frameCount, (whole.frameCount >> 1) + 60),
    );
    const joints = K.LIMB_POINT_ROLES.map((role) => roles[role]);
    const at = K.placesOf(truth, joints);
    const metre = (at(0, 6).distanceTo(at(0, 8)) + at(0, 8).distanceTo(at(0, 10))) / 0.85;
    const { points } = K.withFaults(at, truth.frameCount, metre, seededRandom(++count));
    const { clip } = fitSkeleton(
      truth,
      { names: joints.map((j) => truth.jointNames[j]), points },
      { fps: 1 / truth.frameTime },
    );
    assertBelow(
      meanError(K.placesOf(clip, joints), at, truth.frameCount) / metre,
      0.03,
      facts.file,
    );
    assertBelow(K.worstExtraStep(clip, truth), 20, facts.file);
  }
  assert.ok(count > 10);
});

test("a suit's own hinges give the twist of its arms", needsShared(), () => {
  const { clip: source, roles } = realClips().find(
    ({ facts }) => facts.file === "perception_neuron.bvh",
  );
  const { clip } = fitSkeleton(
    source,
    { points: jointPositions(source) },
    { fps: 1 / source.frameTime },
  );
  for (const role of K.LIMB_POINT_ROLES.slice(0, 4)) {
    const errors = K.range(clip.frameCount).map((f) =>
      K.worldRotation(clip, f, roles[role]).angleTo(K.worldRotation(source, f, roles[role])),
    );
    assertBelow(Math.max(...errors) * K.DEGREES, 20, role);
  }
});
