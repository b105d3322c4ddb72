import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { readNpz } from "marrow-motion";
import { BodyModel, bodyFromFiles, init } from "marrow-motion/body";
import { smplToCskel27Motion } from "marrow-motion/cozyclay/smpl-cskel27";
import * as tools from "marrow-motion/tools";

import { assertBelow, assertClose, maxDistance } from "../support/assertions.mjs";
import { needsNumpy, PYTHON, ROOT, runMarrow, scratchFolder } from "../support/environment.mjs";

await Promise.all([init(), tools.init()]);

function assertFamily(read, family) {
  const motion = tools.readMotion(read(`${family}-motion`));
  assert.deepEqual(
    [motion.format, motion.skeleton, motion.gender, motion.clip.frameTime],
    ["amass", family, "female", 1 / 120],
  );
  const { vertices, joints } = readNpz(read(`${family}-expected`));
  for (const variant of ["plain", "fortran", "big-endian"]) {
    const body = new BodyModel(read(`${family}-${variant}`));
    assert.equal(body.family, family);
    body.setShape({ betas: [3, 3, 3] });
    const jointsOut = new Float32Array(joints.data.length);
    assertBelow(maxDistance(body.poseFrames(motion, { jointsOut }), vertices.data), 1e-5, variant);
    assertBelow(maxDistance(jointsOut, joints.data), 1e-5, `${variant}: joints`);
  }
}

function assertOwnHandsAndFace(read) {
  const { rotations, roots, expressions, expressive } = readNpz(read("smplx-expected"));
  const { poses, betas } = readNpz(read("smplx-motion"));
  const body = new BodyModel(read("smplx-plain"));
  body.setShape({ betas: betas.data, restJoints: "model" });
  const turns = (from, to) => poses.data.filter((_, i) => i % 165 >= from * 3 && i % 165 < to * 3);
  for (const options of [
    { keepHandsAndFace: true },
    { jaw: turns(22, 23), eyes: turns(23, 25), hands: turns(25, 55) },
  ]) {
    const all = { ...options, expressions: expressions.data };
    const motion = body.bindRotations(rotations.data, roots.data, all);
    assertBelow(maxDistance(body.poseFrames(motion), expressive.data), 1e-5);
  }
  body.setShape({ expression: expressions.data.subarray(0, 10) });
  const motion = body.bindRotations(rotations.data, roots.data, { keepHandsAndFace: true });
  assertBelow(maxDistance(body.pose(motion, 0), expressive.data.subarray(0, 303)), 1e-5);
}

/** The converter gives each limb's bone the direction and the length of SMPL's own. */
function assertConverter(read) {
  const members = readNpz(read("smpl-video"));
  const { frames, posedJoints } = smplToCskel27Motion(members);
  const bones = (points, joints, [from, to]) =>
    Array.from({ length: frames }, (_, f) =>
      [0, 1, 2].map((c) => points[(f * joints + to) * 3 + c] - points[(f * joints + from) * 3 + c]),
    );
  // prettier-ignore
  for (const [own, smpl] of [
    [[8, 9], [17, 19]], [[9, 10], [19, 21]], [[14, 15], [16, 18]], [[15, 16], [18, 20]],
    [[19, 20], [2, 5]], [[20, 21], [5, 8]], [[21, 22], [8, 11]],
    [[23, 24], [1, 4]], [[24, 25], [4, 7]], [[25, 26], [7, 10]],
  ]) {
    assertClose(bones(posedJoints, 27, own), bones(members.joints.data, 24, smpl), 1e-5);
  }
}

test("the SMPL family agrees with numpy", needsNumpy(), async (t) => {
  const folder = scratchFolder(t);
  execFileSync(PYTHON, [join(ROOT, "tests/js/body_oracle.py"), folder]);
  const read = (name) => readFileSync(join(folder, `${name}.npz`));
  for (const family of ["smpl", "smplh", "smplx"]) {
    await t.test(`${family}, however it was saved`, () => assertFamily(read, family));
  }
  await t.test("the caller's hands, jaw, eyes and expression", () => assertOwnHandsAndFace(read));
  await t.test("numpy reads what marrow skin writes", () => {
    const line = "skin smplh-motion.npz --body smplh-fortran.npz --out out.npz";
    assert.equal(runMarrow(folder, ...line.split(" ")).status, 0);
    const script = `import numpy as np
own, expected = np.load("out.npz"), np.load("smplh-expected.npz")
assert own["fps"] == 120 and (own["faces"] == np.load("smplh-plain.npz")["f"]).all()
print(max(abs(own[name] - expected[name]).max() for name in expected))`;
    assertBelow(parseFloat(execFileSync(PYTHON, ["-c", script], { cwd: folder })), 1e-5);
  });
  await t.test("the drop-in's SMPL converter", () => assertConverter(read));
  await t.test("a motion picks its own model, and another's betas are warned of", () => {
    const files = {
      "models/SMPLX_NEUTRAL.npz": read("smplx-plain"),
      "models/SMPLH_MALE.npz": new Uint8Array(1),
      "models/SMPLH_FEMALE.npz": read("smplh-plain"),
    };
    const motion = tools.readMotion(read("smplh-motion"));
    assert.equal(bodyFromFiles(files, motion).family, "smplh");
    const codes = bodyFromFiles(files)
      .bind(motion)
      .warnings.map(({ code }) => code);
    assert.deepEqual(codes, ["other-gender", "other-model"]);
  });
});
