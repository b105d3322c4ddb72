import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import { compressNpz, init } from "marrow-motion/tools";

import { assertClose, assertRefused } from "../support/assertions.mjs";
import { scratchFolder } from "../support/environment.mjs";
import { cozyclay, unevenBoneScale, walkBytes } from "../support/oracle.mjs";

await init();
const { decodeMotionNpz } = await cozyclay("src/ardy/npz.js");
const walk = await decodeMotionNpz(new Uint8Array(walkBytes()));
const performer = { ...walk, personScale: 1.125, boneScale: unevenBoneScale() };

test("takes pass both ways between cozyclay and Marrow", async (t) => {
  assert.deepEqual(marrow.readTake(walkBytes()), { ...walk, warnings: [] });
  for (const archive of [marrow.writeTake(performer), compressNpz(marrow.writeTake(performer))]) {
    assert.deepEqual(await decodeMotionNpz(archive), performer);
  }
  const { writeNpz, motionArraysToNpzMembers } = await cozyclay("tools/ardy/npz.mjs");
  const path = join(scratchFolder(t), "take.npz");
  writeNpz(path, motionArraysToNpzMembers(performer));
  assert.deepEqual(marrow.readTake(readFileSync(path)), { ...performer, warnings: [] });
});

function readEdited(edit) {
  const members = marrow.readNpz(marrow.writeTake(performer));
  edit(members);
  return marrow.readTake(marrow.writeNpz(members));
}

test("a take saved in float64 and Fortran order reads the same, with a warning", () => {
  const take = readEdited((members) => {
    for (const [name, { data, shape }] of Object.entries(members)) {
      members[name] = { data: Float64Array.from(data), shape, fortranOrder: true };
    }
  });
  assert.deepEqual({ ...take, warnings: [] }, { ...performer, warnings: [] });
  assert.equal(take.warnings[0].code, "not-studio-layout");
});

test("what CozyClay refuses is refused, naming the place", () => {
  for (const [edit, code, pattern] of [
    [(m) => delete m.posed_joints, "bad-motion", /missing the members posed_joints/],
    [
      (m) => (m.root_positions.shape = [180, 6]),
      "bad-motion",
      /root_positions has shape \(180, 6\)/,
    ],
    [(m) => (m.fps.data[0] = 241), "bad-motion", /fps is 241/],
    [(m) => (m.person_scale.data[0] = 0), "bad-motion", /person_scale/],
    [(m) => (m.local_rot_mats.data[243 * 5 + 9] += 0.1), "bad-motion", /frame 5, joint 1/],
    [(m) => (m.posed_joints.data[81 * 7 + 4] = NaN), "bad-motion", /posed_joints\[7, 1, 1\]/],
    [(m) => (m.bone_scale.data[3] = -1), "bad-bone-scale", /bone_scale\[3\]/],
  ]) {
    assertRefused(() => readEdited(edit), code, pattern);
  }
  assertRefused(() => marrow.writeTake({ ...walk, fps: 29.97 }), "bad-motion", /whole number/);
});

test("retiming matches cozyclay, by FK and by blending", async () => {
  const { retimeMotion } = await cozyclay("src/ardy/retime.js");
  const authored = { ...performer, posedJoints: walk.posedJoints.map((value) => value * 1.1) };
  for (const take of [walk, authored]) {
    for (const fps of [7, 24, 29.97, 60]) {
      const [actual, expected] = [marrow.retimeTake(take, fps), retimeMotion(take, fps)];
      for (const key of Object.keys(expected)) assertClose(actual[key], expected[key], 1e-6, key);
    }
  }
  assert.equal(marrow.retimeTake(walk, 24).frames, 432);
  assert.equal(marrow.retimeTake(walk, 20), walk);
});

test("placement moves joints as cozyclay does, and turns the root with them", async () => {
  const { applyMotionCalibration } = await cozyclay("src/ardy/motion-calibration.js");
  const placement = { scale: 1.5, yawDeg: 400, offsetX: 2, offsetY: 0.5, offsetZ: -3 };
  const placed = marrow.placeTake(walk, placement);
  const { motion } = applyMotionCalibration(walk, placement);
  assertClose(placed.posedJoints, motion.posedJoints, 2e-6);
  const options = { rootPositions: placed.rootPos, boneScale: Array(27).fill(1.5) };
  assertClose(
    marrow.forwardKinematics(marrow.cskel27(), placed.rotMats, options),
    motion.posedJoints,
    1e-5,
  );
  assertRefused(() => marrow.parsePlacement('{"scale": 11}'), "bad-argument", /scale/);
  assertRefused(() => marrow.placeTake(walk, { yaw: 3 }), "bad-argument", /"yaw"/);
});
