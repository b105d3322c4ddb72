// SMPL parameters under other keys than AMASS's, and AMASS files out.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  convertRotations,
  jointPositions,
  readBvh,
  readNpz,
  sliceClip,
  writeNpy,
  writeNpz,
} from "marrow-motion";
import { BodyModel, init } from "marrow-motion/body";
import { open, save } from "marrow-motion/io";
import * as tools from "marrow-motion/tools";

import { assertBelow, assertClose } from "../support/assertions.mjs";
import {
  folderWith,
  needsNumpy,
  needsShared,
  PYTHON,
  readShared,
  runMarrow,
} from "../support/environment.mjs";
import { generatedSmplx } from "../support/generated-body.mjs";
import * as K from "../support/keypoints.mjs";
import { realClips, sourceBody } from "../support/retarget-measures.mjs";

await Promise.all([init(), tools.init()]);

const FRAMES = 40;
const walk = sliceClip(readBvh(tools.sampleWalkBvh()), 0, FRAMES);
const amass = readNpz(await save({ clips: [walk] }, "amass", { cleanup: "none" }));
const columns = ({ data, shape: [, width] }, first, end, shape = [FRAMES, end - first]) => ({
  data: data.filter((_, i) => i % width >= first && i % width < end),
  shape,
});
const positionsOf = async (file) => jointPositions((await open(file)).clips[0]);
const bodyJoints = (positions) => positions.filter((_, i) => i % (positions.length / FRAMES) < 66);

test("the smplx package's, GVHMR's, WHAM's and Motion-X's keys give AMASS's motion", async () => {
  const {
    poses,
    trans: transl,
    root_orient: orient,
    pose_body: body,
    pose_hand: hands,
    pose_jaw: jaw,
  } = amass;
  const expected = bodyJoints(await positionsOf(writeNpz(amass)));
  const betas = { data: new Float64Array(FRAMES * 10), shape: [FRAMES, 10] };
  const matrices = ({ data }) => ({
    data: convertRotations(data, "axis-angle", "matrix"),
    shape: [FRAMES, data.length / 3 / FRAMES, 3, 3],
  });
  const wrong = { data: transl.data.map(() => 1), shape: transl.shape };
  const rows = Float64Array.from(
    K.range(FRAMES).flatMap((f) => {
      const row = ({ data, shape: [, width] }) => [...data.subarray(f * width, (f + 1) * width)];
      return [
        ...row(orient),
        ...row(body),
        ...row(hands),
        ...row(jaw),
        ...Array(150).fill(0),
        ...row(transl),
        ...row(betas),
      ];
    }),
  );
  const files = {
    smplx: writeNpz({
      global_orient: orient,
      body_pose: { ...body, shape: [FRAMES, 21, 3] },
      transl,
      left_hand_pose: columns(hands, 0, 45),
      right_hand_pose: columns(hands, 45, 90),
      jaw_pose: jaw,
    }),
    matrices: writeNpz({ global_orient: matrices(orient), body_pose: matrices(body), transl }),
    gvhmr: writeNpz({
      ...{ "smpl_params_global.global_orient": orient, "smpl_params_global.body_pose": body },
      ...{ "smpl_params_global.transl": transl, "smpl_params_incam.transl": wrong },
    }),
    wham: writeNpz({
      pose: columns(poses, 3, 75),
      trans: wrong,
      pose_world: columns(poses, 0, 72),
      trans_world: transl,
      betas,
    }),
    "motion-x": writeNpy({ data: rows, shape: [FRAMES, 322] }),
  };
  for (const [name, file] of Object.entries(files))
    assertClose(bodyJoints(await positionsOf(file)), expected, 1e-5, name);
  const pca = await open(
    writeNpz({
      body_pose: body,
      left_hand_pose: columns(hands, 0, 6),
      right_hand_pose: columns(hands, 0, 6),
    }),
    { fps: 30 },
  );
  assert.deepEqual(pca.warnings.map(({ code }) => code).slice(-2), ["joints-ignored", "no-travel"]);
});

test("GVHMR's own keys give what AMASS's do", needsShared(), async () => {
  const [own, renamed] = await Promise.all(
    ["gvhmr.npz", "gvhmr_amass_keys.npz"].map((file) => positionsOf(readShared("motions", file))),
  );
  assertClose(own, renamed, 1e-9);
});

test("SMPL-X parameters are written back as they were read", async () => {
  const betas = { data: Float64Array.from(K.range(16), Math.sin) };
  const expression = { data: Float64Array.from(K.range(FRAMES * 4), Math.cos), shape: [FRAMES, 4] };
  const given = { ...amass, betas, expression, gender: { data: ["female"], shape: [] } };
  const again = readNpz(await save(await open(writeNpz(given)), "amass"));
  for (const key of ["poses", "trans", "betas", "expression"])
    assertClose(again[key].data, given[key].data, 1e-9, key);
  assert.deepEqual(again.gender.data, ["female"]);
});

test("every real BVH file keeps its limbs through AMASS", needsShared(), async (t) => {
  let worst = 0;
  for (const { facts, clip: whole, roles } of realClips()) {
    const clip = sliceClip(whole, 0, Math.min(whole.frameCount, 100));
    const source = sourceBody(clip, roles, facts);
    const [back] = (await open(await save({ clips: [clip] }, "amass", { cleanup: "none" }))).clips;
    const errors = K.boneErrors(
      K.placesOf(back, K.LIMB_POINTS),
      (f, i) => source.at(K.LIMB_POINT_ROLES[i], f),
      clip.frameCount,
    );
    assertBelow(Math.max(...errors), 2, facts.file);
    worst = Math.max(worst, ...errors);
  }
  t.diagnostic(`${worst}°`);
});

test("numpy reads the command's file, with AMASS's members and +Z up", needsNumpy(), (t) => {
  const folder = folderWith(t, { "walk.bvh": tools.writeBvh(walk) });
  for (const args of [["walk.npz"], ["walk.npz"], ["--out-dir", "out"]]) {
    const { status, stderr } = runMarrow(folder, "convert", "walk.bvh", ...args, "--to", "amass");
    assert.equal(status, 0, stderr);
  }
  assert.deepEqual(
    readFileSync(join(folder, "out/walk.npz")),
    readFileSync(join(folder, "walk.npz")),
  );
  assert.equal(
    runMarrow(folder, "convert", "walk.bvh", "walk.npz").status,
    1,
    "a take does not replace it",
  );
  const script = `
import json, numpy as np
z = np.load("walk.npz")
turn = z["root_orient"][0]; angle = np.linalg.norm(turn); axis = turn / angle; y = np.array([0, 1, 0])
up = y * np.cos(angle) + np.cross(axis, y) * np.sin(angle) + axis * axis[1] * (1 - np.cos(angle))
parts = np.hstack([z[key] for key in ["root_orient", "pose_body", "pose_jaw", "pose_eye", "pose_hand"]])
print(json.dumps({"shapes": {key: z[key].shape for key in z.files}, "up": list(up), "height": z["trans"][:, 2].mean(),
  "facts": [str(z["gender"]), str(z["surface_model_type"]), float(z["mocap_frame_rate"]), bool((parts == z["poses"]).all())]}))`;
  const { shapes, up, height, facts } = JSON.parse(
    execFileSync(PYTHON, ["-c", script], { cwd: folder }),
  );
  assert.deepEqual(facts, ["neutral", "smplx", 30, true]);
  assert.deepEqual([shapes.poses, shapes.trans, shapes.betas], [[FRAMES, 165], [FRAMES, 3], [16]]);
  assertClose(up, [0, 0, 1], 0.15);
  // The mean body's pelvis is 0.95 m above its soles, and rests 1.2 cm along the model's z.
  assertClose(height, 0.92, 0.03);
});

test("with a model, the motion is fitted to that body and plays on it as it was bound", async (t) => {
  const model = writeNpz(generatedSmplx(200, { directions: 12 }));
  const body = new BodyModel(model);
  body.setShape({ betas: [1.5, -1], restJoints: "model" });
  const file = await save({ clips: [walk] }, "amass", { body });
  assertClose(readNpz(file).betas.data.slice(0, 3), [1.5, -1, 0], 0);
  const stranger = new BodyModel(model);
  assertClose(
    stranger.poseFrames(stranger.bind((await open(file)).clips[0])),
    body.poseFrames(body.bind(walk)),
    1e-4,
  );
  const folder = folderWith(t, {
    "walk.bvh": tools.writeBvh(walk),
    "body/SMPLX_NEUTRAL.npz": model,
  });
  assert.equal(
    runMarrow(folder, "convert", "walk.bvh", "a.npz", "--to", "amass", "--body", "body").status,
    0,
  );
  assert.match(
    runMarrow(folder, "convert", "walk.bvh", "a.glb", "--body", "body").stderr,
    /--to amass/,
  );
});
