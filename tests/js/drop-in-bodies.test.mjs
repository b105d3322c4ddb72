import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as smpl from "marrow-motion/cozyclay/smpl-cskel27";
import * as soma from "marrow-motion/cozyclay/soma77-to-cskel27";

import { seededRandom } from "../support/assertions.mjs";
import { assertAlike, assertSameFailure } from "../support/drop-in.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { cozyclay } from "../support/oracle.mjs";

await marrow.init();
const peerSmpl = await cozyclay("tools/ardy/smpl-cskel27.mjs");
const peerSoma = await cozyclay("tools/kimodo/soma77-to-cskel27.mjs");
const random = seededRandom(77);
const noise = (length) => new Float32Array(length).map(() => random() * 2 - 1);

test("smplToCskel27Motion is CozyClay's, for each form of input", async () => {
  const members = {
    smpl_global_orient: { data: noise(14 * 3), shape: [14, 3] },
    smpl_body_pose: { data: noise(14 * 69).fill(0, 0, 69), shape: [14, 23, 3] },
    smpl_transl: noise(14 * 3),
    smpl_rest_joints: Array.from({ length: 24 }, () => [...noise(3)].map((x) => x / 3)),
    fps: { data: BigInt64Array.of(30n), shape: [] },
  };
  for (const [given, options] of [
    [members],
    [{ ...members, fps: 29.97 }, { boneScale: 1.1 }],
    [{ ...members, fps: [24] }, { boneScale: "derive" }],
  ]) {
    const convert = (module) => module.smplToCskel27Motion(given, options);
    assertAlike(convert(smpl), convert(peerSmpl), 2e-6);
  }
  for (const [changes, options] of [
    [{ fps: 0 }],
    [{ smpl_transl: noise(3) }],
    [{ smpl_rest_joints: undefined }],
    [{}, { boneScale: "measure" }],
  ]) {
    const call = (module) => module.smplToCskel27Motion({ ...members, ...changes }, options);
    await assertSameFailure(smpl, peerSmpl, call);
  }
});

test("the SOMA module has CozyClay's tables, results and failures", async () => {
  const tables = (module) => Object.entries(module).map(([k, v]) => [k, v.call ? null : v]);
  assertAlike(tables(soma), tables(peerSoma), 0);
  const motion = {
    frames: 9,
    fps: 30,
    globalRotMats: marrow.convertRotations(noise(9 * 77 * 3), "axis-angle", "matrix"),
    posedJoints: noise(9 * 77 * 3),
  };
  for (const jointNames of [undefined, soma.SOMA77_JOINTS.toReversed()]) {
    assertAlike(
      soma.resolveSourceIndices(jointNames),
      peerSoma.resolveSourceIndices(jointNames),
      0,
    );
    const convert = (module) => module.soma77ToCskel27Motion({ ...motion, jointNames });
    assertAlike(convert(soma), convert(peerSoma), 2e-6);
  }
  for (const changes of [
    { frames: 8 },
    { fps: 29.97 },
    { posedJoints: new Float32Array(9 * 77 * 3) },
    { jointNames: soma.SOMA77_JOINTS.with(3, "Thorax") },
  ]) {
    const call = (module) => module.soma77ToCskel27Motion({ ...motion, ...changes });
    await assertSameFailure(soma, peerSoma, call);
  }
});

test("soma77ToCskel27Motion is CozyClay's on a real motion", needsShared(), () => {
  const golden = marrow.readNpz(readShared("kimodo", "soma_golden.npz"));
  const [globalRotMats, posedJoints] = [
    golden.global_rot_mats_77.data,
    golden.posed_joints_77.data,
  ];
  const convert = (module) =>
    module.soma77ToCskel27Motion({ frames: 3, fps: 30, globalRotMats, posedJoints });
  assertAlike(convert(soma), convert(peerSoma), 1e-5);
});
