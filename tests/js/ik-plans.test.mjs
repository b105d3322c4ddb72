import assert from "node:assert/strict";
import { test } from "node:test";

import { jointPositions } from "marrow-motion";
import {
  fitToClip,
  init,
  planNames,
  planPositions,
  readBodyPlan,
  writeBodyPlan,
} from "marrow-motion/ik";

import { assertClose, assertRefused, seededRandom } from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { quickIkBody } from "../support/ik-fixtures.mjs";
import { plainPositions, randomPlan, randomPose } from "../support/plain-ik.mjs";

await init();

const hinge = (more) => ({ type: "hinge", axis: [0, 0, 2], neutral: 0, ...more });
const joint = (name, parent, ...dofs) => ({
  name,
  parent,
  offset_pos: [1, 0, 0],
  offset_quat: [2, 0, 0, 0],
  dofs,
});
const arm = () => ({
  joints: [
    joint("base", null, hinge()),
    joint("elbow", "base", hinge({ name: "bend" })),
    joint("tip", "elbow"),
  ],
});

test("a plan gets its defaults, unit axes and names, and keeps only its extensions", () => {
  const given = { ...arm(), "x-note": { by: ["é", 1] }, other: 1 };
  given.joints[0].dofs[0] = hinge({ "x-gear": 3, limits: [0, Infinity] });
  const plan = readBodyPlan(given);
  assert.deepEqual(Object.keys(plan), ["fixed_base", "x-note", "joints"]);
  assert.equal(plan.fixed_base, false);
  assert.deepEqual(plan["x-note"], given["x-note"]);
  assert.deepEqual(plan.joints[0].offset_quat, [1, 0, 0, 0]);
  assert.deepEqual(plan.joints[0].dofs, [
    hinge({ axis: [0, 0, 1], "x-gear": 3, limits: [0, Math.fround(3.4028235e38)] }),
  ]);
  assert.deepEqual(planNames(plan), {
    jointNames: ["base", "elbow", "tip"],
    angleNames: ["base-0", "bend"],
  });
});

test("text, bytes, a BOM and CRLF give the same plan, which survives being written", () => {
  const plan = readBodyPlan(randomPlan(seededRandom(1), 9, true));
  const text = writeBodyPlan(plan);
  const bytes = new TextEncoder().encode(`\uFEFF${text.replaceAll("\n", "\r\n")}`);
  for (const source of [text, bytes, bytes.buffer]) assert.deepEqual(readBodyPlan(source), plan);
});

test("a bad plan is refused, by its joint", () => {
  const edits = [
    [(j) => (j[2].name = "elbow"), /"elbow" appears twice/],
    [(j) => (j[2].name = ""), /no name/],
    [(j) => (j[2].parent = "wrist"), /"tip".*not "wrist"/],
    [(j) => (j[2].parent = null), /"tip" is a second root/],
    [(j) => (j[0].parent = "tip"), /no root/],
    [(j) => (j[1].parent = "tip"), /"elbow".*cycle/],
    [(j) => j.splice(0), /no root/],
    [(j) => j[1].offset_pos.pop(), /"elbow".*offset_pos.*3 numbers/],
    [(j) => (j[1].offset_pos[0] = NaN), /offset_pos/],
    [(j) => (j[1].offset_pos[0] = Infinity), /offset_pos/],
    [(j) => j[1].offset_quat.fill(0), /offset_quat/],
    [(j) => (j[1].weight_scaler = -1), /weight_scaler/],
    [(j) => delete j[1].dofs, /dofs/],
    [(j) => (j[1].dofs[0].type = "ball"), /DOF 0 of .*"elbow".*"hinge" or "slide"/],
    [(j) => j[1].dofs[0].axis.fill(0), /axis/],
    [(j) => delete j[1].dofs[0].neutral, /neutral/],
    [(j) => (j[1].dofs[0].limits = [1, 0]), /limits/],
    [(j) => (j[1].dofs[0]["x-self"] = j), /not JSON/],
  ];
  for (const [edit, message] of edits) {
    const plan = arm();
    edit(plan.joints);
    assertRefused(() => readBodyPlan(plan), "bad-plan", message);
  }
  assertRefused(() => readBodyPlan('{"joints": [\n,]}'), "bad-plan", /line 2/);
  assertRefused(() => readBodyPlan(Buffer.from("\uFEFF{}", "utf16le")), "bad-plan", /UTF-16/);
  assertRefused(() => readBodyPlan("[".repeat(1e6)), "limit-exceeded", /nesting/);
  const dofs = Array.from({ length: 4097 }, () => hinge());
  assertRefused(() => readBodyPlan({ joints: [joint("a", null, ...dofs)] }), "limit-exceeded");
  assertRefused(() => readBodyPlan(7), "bad-argument");
});

test("kinematics and the exported clip agree with a plain walk of the tree", () => {
  const random = seededRandom(2);
  for (let count = 1; count < 14; count++) {
    const plan = randomPlan(random, count, false);
    const each = [1, 7, 1000].map((size) => randomPose(random, plan, size));
    const poses = Object.fromEntries(
      Object.keys(each[0]).map((key) => [key, each.flatMap((pose) => pose[key])]),
    );
    const expected = each.map((pose) => plainPositions(plan, pose));
    assertClose(planPositions(plan, poses), expected, 1e-9);

    const clip = fitToClip(plan, poses, { fps: 50 });
    const order = clip.jointNames.map((name) => planNames(plan).jointNames.indexOf(name));
    assertClose(
      jointPositions(clip),
      expected.map((points) => order.map((j) => points[j])),
      1e-9,
    );
    assert.equal(clip.frameTime, 0.02);
  }
});

test("a NaN angle hides what lies beyond it, and a clip holds the angle before", () => {
  const angles = [0, Math.PI / 2, 0, NaN];
  assert.deepEqual(
    [...planPositions(arm(), { angles }).slice(9)],
    [1, 0, 0, 2, 0, 0, NaN, NaN, NaN],
  );
  assertClose(jointPositions(fitToClip(arm(), { angles })).slice(15), [2, 1, 0], 1e-12);
  assertRefused(() => planPositions(arm(), { angles: [0] }), "bad-argument", /angles/);
  assertRefused(() => fitToClip(arm(), { angles: [] }), "bad-argument", /frame count/);
});

test("the fixtures' true angles give their targets", needsShared(), () => {
  for (const name of ["neuromechfly", "g1"]) {
    const { plan, fixtures } = quickIkBody(name);
    for (const frame of fixtures.synthetic_frames) {
      const angles = frame.ground_truth_dof_angles_per_leg.flat();
      assertClose(planPositions(plan, { angles }).slice(3), frame.target_ego, 1e-6);
    }
  }
});

test("deeperfly's plan is written back as it came", needsShared(), () => {
  const file = readShared("fly", "golden", "walking_plan.json");
  assert.deepEqual(readBodyPlan(file), JSON.parse(file));
});
