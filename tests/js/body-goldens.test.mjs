import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import { BodyModel, bodyFromFiles, init } from "marrow-motion/body";
import * as tools from "marrow-motion/tools";

import { assertBelow, assertClose, maxDistance } from "../support/assertions.mjs";
import {
  needsShared,
  readShared,
  runMarrow,
  scratchFolder,
  sharedPath,
} from "../support/environment.mjs";

await Promise.all([init(), tools.init()]);

const assertGolden = (actual, expected, what) =>
  assertBelow(maxDistance(actual, expected.data ?? expected), 1e-5, what);
const sharedNpz = (...parts) => marrow.readNpz(readShared(...parts));
const sharedFiles = (folder, ...names) =>
  Object.fromEntries(names.map((name) => [name, readShared("kimodo", folder, name)]));
const smplx = (...names) =>
  bodyFromFiles({
    "SMPLX_NEUTRAL.npz": readShared("smplx", "synthetic_smplx.npz"),
    ...sharedFiles("smplx22", ...names),
  });
const soma = () =>
  bodyFromFiles(sharedFiles("somaskel77", "skin_standard.npz", "relaxed_hands_rest_pose.npy"));
const motionOf = (members) => tools.readMotion(marrow.writeNpz(members));
const rootsOf = ({ data, shape }) => data.filter((_, i) => i % (shape[1] * 3) < 3);

test("SMPL-X gives the goldens from local and global rotations", needsShared(), () => {
  const golden = sharedNpz("smplx", "golden.npz");
  const body = smplx("beta.npy", "mean_hands.npy");
  const roots = rootsOf(golden.posed_joints);
  for (const name of ["local_rot_mats", "global_rot_mats", "global_rot_mats_55"]) {
    const bound = body.bindRotations(golden[name].data, roots, { global: name[0] === "g" });
    const file = motionOf({
      [name.replace("_55", "")]: golden[name],
      posed_joints: golden.posed_joints,
    });
    for (const motion of [bound, file]) {
      const jointsOut = new Float32Array(5 * 55 * 3);
      assertGolden(body.poseFrames(motion, { jointsOut }), golden.vertices, name);
      assertGolden(jointsOut, golden.posed_joints_55, `${name}: joints`);
      assertGolden(body.pose(motion, 3), golden.vertices.data.subarray(3 * 990, 4 * 990), name);
    }
  }
  const motion = motionOf(golden);
  assertGolden(smplx("beta.npy").poseFrames(motion), golden.vertices_flat_hands);
  assertGolden(smplx("mean_hands.npy").poseFrames(motion), golden.vertices_zero_betas);
  body.setShape({ betas: [] });
  assertGolden(body.poseFrames(motion), golden.vertices_zero_betas, "reshaped");
});

test("SMPL-X at rest is the golden shape on the golden joints", needsShared(), () => {
  const golden = sharedNpz("smplx", "golden.npz");
  const body = smplx("beta.npy");
  const identities = Array.from({ length: 22 * 9 }, (_, i) => ((i % 9) % 4 === 0 ? 1 : 0));
  const joints = new Float32Array(55 * 3);
  const rest = body.bindRotations(identities, golden.joint_rest.data.subarray(0, 3));
  assertGolden(body.pose(rest, 0, undefined, joints), golden.v_shaped);
  assertGolden(joints, golden.joint_rest);
});

test("Kimodo's AMASS export is the same poses, and its betas and hands win", needsShared(), () => {
  const golden = sharedNpz("smplx", "golden.npz");
  const amass = sharedNpz("smplx", "amass_clip.npz");
  const betas = marrow.readNpy(readShared("kimodo", "smplx22", "beta.npy"));
  const zeros = ({ data, shape }) => ({ data: new Float64Array(data.length), shape });
  const body = smplx("beta.npy", "mean_hands.npy");
  const skinned = (changes, model = body) => model.poseFrames(motionOf({ ...amass, ...changes }));
  assertGolden(skinned({ betas }, smplx()), golden.vertices);
  assertGolden(skinned({ betas: zeros(amass.betas) }), golden.vertices_zero_betas);
  assertGolden(skinned({ betas, pose_hand: zeros(amass.pose_hand) }), golden.vertices_flat_hands);

  const { clip } = motionOf(amass);
  const joints = marrow.jointPositions(clip).filter((_, i) => i % (55 * 3) < 22 * 3);
  assertGolden(joints, golden.posed_joints, "the clip's joints");
});

test("SOMA gives the goldens from 30 and from 77 joints", needsShared(), () => {
  const golden = sharedNpz("kimodo", "soma_golden.npz");
  const body = soma();
  const motion = tools.readMotion(readShared("kimodo", "motions", "soma_run_leap.npz"));
  const joints = new Float32Array(77 * 3);
  const part = ({ data }, i) => data.subarray((data.length / 3) * i, (data.length / 3) * (i + 1));
  golden.frames.data.forEach((frame, i) => {
    assertGolden(body.pose(motion, Number(frame), undefined, joints), part(golden.vertices, i));
    assertGolden(joints, part(golden.posed_joints_77, i));
  });
  const wide = { global_rot_mats: golden.global_rot_mats_77, posed_joints: golden.posed_joints_77 };
  const bare = new BodyModel(readShared("kimodo", "somaskel77", "skin_standard.npz"));
  assertGolden(bare.poseFrames(motionOf(wide)), golden.vertices, "77 joints");

  // 77 joints bring their own positions, even off the skeleton's bones.
  const moved = golden.posed_joints_77.data.map((x, i) => x + 0.01 * Math.sin(i));
  const jointsOut = new Float32Array(moved.length);
  const shape = golden.posed_joints_77.shape;
  bare.poseFrames(motionOf({ ...wide, posed_joints: { data: moved, shape } }), { jointsOut });
  assertGolden(jointsOut, moved, "moved joints");
});

test("the built-in skeletons are Kimodo's", needsShared(), () => {
  for (const name of ["smplx22", "somaskel30", "somaskel77", "g1skel34"]) {
    const table = JSON.parse(readShared("kimodo", name, "skeleton.json"));
    const joints = table.names.length;
    const identities = new Float32Array(joints * 9).map((_, i) => ((i % 9) % 4 === 0 ? 1 : 0));
    const { clip, skeleton } = motionOf({
      local_rot_mats: { data: identities, shape: [1, joints, 3, 3] },
      root_positions: { data: Float64Array.from(table.neutral_joints[0]), shape: [1, 3] },
    });
    assert.deepEqual(
      [skeleton, clip.jointNames, [...clip.parents]],
      [name, table.names, table.parents],
    );
    assertClose(marrow.jointPositions(clip), table.neutral_joints, 1e-8, name);
  }
});

test("marrow skin writes the goldens", needsShared(), (t) => {
  const folder = scratchFolder(t);
  copyFileSync(sharedPath("smplx", "synthetic_smplx.npz"), join(folder, "SMPLX_NEUTRAL.npz"));
  for (const [name, bytes] of Object.entries(
    sharedFiles("smplx22", "beta.npy", "mean_hands.npy"),
  )) {
    writeFileSync(join(folder, name), bytes);
  }
  const skin = (motion, ...flags) => {
    const { status, stderr } = runMarrow(folder, "skin", motion, "--out", "out.npz", ...flags);
    assert.equal(status, 0, stderr);
    return marrow.readNpz(readFileSync(join(folder, "out.npz")));
  };
  const { vertices, faces } = skin(sharedPath("smplx", "golden.npz"), "--body", ".");
  assert.deepEqual(
    [vertices.shape, faces.shape],
    [
      [5, 330, 3],
      [440, 3],
    ],
  );
  assertGolden(vertices.data, sharedNpz("smplx", "golden.npz").vertices);
  assertClose(faces.data, sharedNpz("smplx", "synthetic_smplx.npz").f.data, 0);

  const run = sharedPath("kimodo", "motions", "soma_run_leap.npz");
  const last = skin(run, "--body", sharedPath("kimodo", "somaskel77"), "--start", "4.96");
  const golden = sharedNpz("kimodo", "soma_golden.npz").vertices.data;
  assertGolden(last.vertices.data, golden.subarray(2 * 18056 * 3));
});

test("any humanoid motion stands on SOMA, with its limbs as they were", needsShared(), () => {
  const body = soma();
  const at = (name) => body.jointNames.indexOf(name);
  const direction = (joints, from, to) => {
    const line = [0, 1, 2].map((c) => joints[to * 3 + c] - joints[from * 3 + c]);
    return line.map((x) => x / Math.hypot(...line));
  };
  const files = [
    ["bvh", "mocopi.bvh"],
    ["kimodo", "motions", "g1_stairs.npz"],
  ];
  for (const file of [tools.sampleWalkBvh(), ...files.map((parts) => readShared(...parts))]) {
    const motion = tools.readMotion(file);
    const { boneMap } = marrow.analyseClip(motion.clip).humanoid;
    const joints = new Float32Array(77 * 3);
    const vertices = body.pose(motion, 0, undefined, joints);
    const lowest = Math.min(...vertices.filter((_, i) => i % 3 === 1));
    assertBelow(Math.abs(lowest), 0.03, "the soles' height");
    const source = marrow.jointPositions(motion.clip);
    assertClose(
      direction(joints, at("LeftForeArm"), at("LeftHand")),
      direction(source, boneMap.leftLowerArm, boneMap.leftHand),
      1e-3,
    );
  }
});
