import assert from "node:assert/strict";
import { test } from "node:test";

import {
  analyseClip,
  clipToTake,
  cskel27,
  jointPositions,
  readBvh,
  retarget,
  sliceClip,
} from "marrow-motion";
import { clipToGlb } from "marrow-motion/gltf";
import { fitSkeleton, fitToClip, init, planFromSkeleton, Solver } from "marrow-motion/ik";
import * as tools from "marrow-motion/tools";
import { Quaternion, Vector3 } from "three";

import {
  assertBelow,
  assertClose,
  assertRefused,
  maxDistance,
  seededRandom,
} from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { drop, gaps, score } from "../support/keypoint-gaps.mjs";
import { realClips, SIDES } from "../support/retarget-measures.mjs";

await Promise.all([init(), tools.init()]);

const walk = sliceClip(readBvh(tools.sampleWalkBvh()), 0, 40);
const LIMB_ROLES = SIDES.flatMap((side) =>
  ["UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"].map((part) => side + part),
);

const skeletonOf = ({ jointNames, parents, offsets }) => ({ jointNames, parents, offsets });
const randomTurn = (random) =>
  new Quaternion(...[0, 0, 0, 0].map(() => random() - 0.5)).normalize();

function movedPoints(clip, move) {
  const points = jointPositions(clip);
  for (let i = 0; i < points.length; i += 3)
    move(new Vector3().fromArray(points, i)).toArray(points, i);
  return points;
}

/** The tracks of some joints, in the order given. */
function pick(points, jointCount, joints) {
  const frames = Array.from({ length: points.length / 3 / jointCount }, (_, f) => f * jointCount);
  return frames.flatMap((first) =>
    joints.flatMap((j) => [...points.subarray((first + j) * 3, (first + j + 1) * 3)]),
  );
}

function worldRotation(clip, frame, joint) {
  const local = new Quaternion().fromArray(
    clip.rotations,
    (frame * clip.parents.length + joint) * 4,
  );
  return clip.parents[joint] < 0
    ? local
    : worldRotation(clip, frame, clip.parents[joint]).multiply(local);
}

test("limb points in any order, size and facing give another skeleton the same limbs", () => {
  const random = seededRandom(11);
  const skeleton = cskel27();
  const theirs = analyseClip(walk).humanoid.boneMap;
  const plan = planFromSkeleton(skeleton);
  const atRest = fitToClip(plan, { angles: plan.joints.flatMap((j) => j.dofs.map(() => 0)) });
  const ours = analyseClip(atRest).humanoid.boneMap;
  const roles = LIMB_ROLES.toReversed();
  for (const size of [0.001, 1, 1000]) {
    const turn = randomTurn(random);
    const moved = movedPoints(walk, (p) =>
      p.applyQuaternion(turn).addScalar(500).multiplyScalar(size),
    );
    const points = pick(
      moved,
      walk.parents.length,
      roles.map((role) => theirs[role]),
    );
    const joints = roles.map((role) => ours[role]);
    const { clip } = fitSkeleton(skeleton, {
      names: joints.map((j) => skeleton.jointNames[j]),
      points,
    });
    const metre = size / analyseClip(walk).metresPerUnit;
    assertBelow(maxDistance(pick(jointPositions(clip), 27, joints), points) / metre, 0.002);
    const hips = turn.multiply(worldRotation(walk, 9, theirs.hips));
    assertBelow(hips.angleTo(worldRotation(clip, 9, ours.hips)), 0.4, "the hips' error");
  }
});

test("a fitted clip is retargeted and exported as any other is", () => {
  const random = seededRandom(12);
  const joints = walk.parents.length;
  const points = drop(jointPositions(walk), joints, () => random() < 0.1);
  const { clip, residuals } = fitSkeleton(walk, { points }, { fps: 1 / walk.frameTime });
  assert.deepEqual(
    residuals.map(Number.isNaN),
    residuals.map((_, i) => Number.isNaN(points[i * 3])),
  );
  const [take, expected] = [clip, walk].map((one) => clipToTake(one, { cleanup: "none" }).take);
  assertBelow(maxDistance(take.posedJoints, expected.posedJoints), 0.08);
  assertClose(jointPositions(readBvh(tools.writeBvh(clip))), jointPositions(clip), 1e-3);
  assert.equal(retarget(clip, tools.mannequin()).clip.frameCount, walk.frameCount);
  assert.equal(Buffer.from(clipToGlb(clip).bytes).toString("latin1", 0, 4), "glTF");
});

test("bone lengths are measured, scaled or kept", () => {
  const longer = {
    ...walk,
    offsets: walk.offsets.map((value, i) => value * (i >= 6 && i < 9 ? 3 : 2)),
  };
  const offsets = (boneLengths) =>
    fitSkeleton(walk, { points: jointPositions(longer) }, { boneLengths }).clip.offsets;
  assertClose(offsets("measured").slice(3), longer.offsets.slice(3), 1e-9);
  assertClose(
    offsets("scaled"),
    walk.offsets.map((value) => value * 2),
    1e-9,
  );
  assertClose(offsets("skeleton"), walk.offsets, 0);
});

test("empty frames are bridged, and a weight of zero hides a wild point", () => {
  const joints = walk.parents.length;
  const truth = jointPositions(walk);
  const points = drop(truth, joints, (frame) => frame < 2 || (frame >= 20 && frame < 24));
  const { clip } = fitSkeleton(skeletonOf(walk), { points });
  const { dropped, held } = score(truth, points, jointPositions(clip), joints);
  assertBelow(dropped, held / 3);
  const weights = Array.from({ length: truth.length / 3 }, (_, i) =>
    points[i * 3] === truth[i * 3] ? 0.5 : 0,
  );
  const wild = points.map((value) => (Number.isNaN(value) ? 1e6 : value));
  assert.deepEqual(fitSkeleton(skeletonOf(walk), { points: wild, weights }).clip, clip);
});

test("a skeleton of two roots, which is no person, is fitted both ways", () => {
  const skeleton = {
    jointNames: ["a", "a1", "b", "b1"],
    parents: [-1, 0, -1, 2],
    offsets: [0, 0, 0, 0, 1, 0, 3, 0, 0, 0, 2, 0],
  };
  const keypoints = { names: skeleton.jointNames, points: [1, 1, 1, 2, 1, 1, 5, 0, 0, 5, 0, 2] };
  assertClose(jointPositions(fitSkeleton(skeleton, keypoints).clip), keypoints.points, 1e-3);
  const solver = new Solver(planFromSkeleton(skeleton), { mode: "adaptive" });
  assertClose(solver.solve(keypoints).positions.slice(0, 12), keypoints.points, 1e-3);
});

test("keypoints that say nothing are refused", () => {
  const names = [walk.jointNames[0]];
  assertRefused(
    () => fitSkeleton(walk, { names, points: [NaN, 0, 0] }),
    "bad-keypoints",
    /missing/,
  );
  assertRefused(() => fitSkeleton(walk, { names, points: [] }), "bad-keypoints");
  assertRefused(
    () => fitSkeleton(walk, { names, points: [1e30, 0, 0] }),
    "bad-keypoints",
    /frame 0/,
  );
  assertRefused(() => fitSkeleton(walk, { names: ["nose"], points: [0, 0, 0] }), "unknown-joint");
  assertRefused(() => fitSkeleton(walk, { names, points: [0, 0, 0] }, { fps: 0 }), "bad-argument");
  assertRefused(() => fitSkeleton({}, { names, points: [0, 0, 0] }), "bad-argument");
  assertClose(
    jointPositions(fitSkeleton(walk, { names, points: [1, 2, 3] }).clip).slice(0, 3),
    [1, 2, 3],
    1e-6,
  );
});

test("the boxing clip survives dropped points and half-second gaps", needsShared(), (t) => {
  const boxing = readBvh(readShared("bvh", "sam3d_cozyclay.bvh"));
  const [truth, joints, random] = [jointPositions(boxing), boxing.parents.length, seededRandom(13)];
  for (const isDropped of [() => random() < 0.1, gaps(15, random)]) {
    const points = drop(truth, joints, isDropped);
    const { clip } = fitSkeleton(skeletonOf(boxing), { points });
    assert.deepEqual([...clip.translatedJoints], [0]);
    const errors = score(truth, points, jointPositions(readBvh(tools.writeBvh(clip))), joints);
    t.diagnostic(`centimetres: ${JSON.stringify(errors)}`);
    assertBelow(errors.seen, 0.5);
    assertBelow(errors.dropped, errors.held / 3);
  }
});

test("the hinges of elbows give the twist of upper arms, with no flips", needsShared(), () => {
  for (const file of ["sam3d_cozyclay.bvh", "mocopi.bvh"]) {
    const source = readBvh(readShared("bvh", file));
    const random = seededRandom(15);
    const points = drop(jointPositions(source), source.parents.length, () => random() < 0.1);
    const { clip } = fitSkeleton(source, { points }, { fps: 1 / source.frameTime });
    const arm = analyseClip(source).humanoid.boneMap.leftUpperArm;
    const errors = Array.from({ length: clip.frameCount }, (_, f) =>
      worldRotation(clip, f, arm).angleTo(worldRotation(source, f, arm)),
    );
    assertBelow(errors.reduce((sum, error) => sum + error) / errors.length, 0.1, file);
    assertBelow(Math.max(...errors), Math.PI / 2, file);
  }
});

test(
  "every real skeleton is fitted from any facing, directly and by its plan",
  needsShared(),
  () => {
    const random = seededRandom(14);
    for (const { facts, clip: whole } of realClips()) {
      const start = whole.frameCount >> 1;
      const source = sliceClip(whole, start, Math.min(start + 10, whole.frameCount));
      const turn = randomTurn(random);
      const keypoints = {
        names: source.jointNames,
        points: movedPoints(source, (p) => p.applyQuaternion(turn)),
      };
      const plan = planFromSkeleton(source);
      const solver = new Solver(plan, { mode: "adaptive" });
      solver.alignRoot(keypoints);
      const clips = [fitSkeleton(source, keypoints).clip, fitToClip(plan, solver.solve(keypoints))];
      for (const clip of clips) {
        const joints = source.jointNames.map((name) => clip.jointNames.indexOf(name));
        const fitted = pick(jointPositions(clip), clip.parents.length, joints);
        const { seen } = score(keypoints.points, keypoints.points, fitted, joints.length);
        assertBelow(seen * analyseClip(source).metresPerUnit, 0.005, facts.file);
        assertClose(clip.endSiteOffsets, source.endSiteOffsets, 1e-3);
        assert.ok(clipToTake(clip).take.posedJoints.every(Number.isFinite));
      }
    }
  },
);
