import assert from "node:assert/strict";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import { init, sampleWalkBvh } from "marrow-motion/tools";
import { Quaternion, Vector3 } from "three";

import { assertBelow, assertClose, assertRefused, seededRandom } from "../support/assertions.mjs";
import { edited } from "../support/bvh-edits.mjs";
import { inOtherSpace, mirrored, targetFromRows } from "../support/made-up-bodies.mjs";
import { randomRig } from "../support/random-rigs.mjs";

await init();
const walk = marrow.readBvh(sampleWalkBvh());
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
const placeIn = (clip, name, frame) =>
  new Vector3().fromArray(
    marrow.jointPositions(clip),
    (frame * clip.parents.length + clip.jointNames.indexOf(name)) * 3,
  );
const lineIn = (clip, from, to, frame) => placeIn(clip, to, frame).sub(placeIn(clip, from, frame));

test("of 500 random rigs 98% are read rightly, and none wrongly in silence", (t) => {
  const [wrong, silent] = [[], []];
  for (let seed = 1; seed <= 500; seed++) {
    const { character, roles, traits } = randomRig(seededRandom(seed));
    const { humanoid, warnings } = marrow.analyseTarget(character);
    const faults = Object.keys(roles).filter((role) => humanoid?.boneMap[role] !== roles[role]);
    if (faults.length > 0)
      wrong.push(
        `${seed} (${traits}): ${humanoid ? faults : "refused"} ${warnings.map(({ code }) => code)}`,
      );
    if (faults.length > 0 && humanoid && warnings.length === 0) silent.push(wrong.at(-1));
  }
  t.diagnostic(`${wrong.length} wrong or refused`);
  assert.deepEqual(silent, []);
  assert.ok(wrong.length <= 10, wrong.join("\n"));
});

const TRUNK = [
  ["root", "", 0, 0, 0],
  ["hips", "root", 0, 1, 0],
  ["chest", "hips", 0, 1.25, 0],
  ["head", "chest", 0, 1.6, 0],
];

test("a bone map may give a loose foot, and leave out a hand", () => {
  const target = targetFromRows([
    ...TRUNK,
    ...mirrored([
      ["a.L", "chest", 0.2, 1.5, 0],
      ["b.L", "a.L", 0.48, 1.5, 0],
      ["c.L", "hips", 0.1, 0.95, 0],
      ["d.L", "c.L", 0.1, 0.52, 0.02],
      ["e.L", "root", 0.1, 0.08, 0],
    ]),
  ]);
  const parts = {
    UpperArm: "a",
    LowerArm: "b",
    Hand: null,
    UpperLeg: "c",
    LowerLeg: "d",
    Foot: "e",
  };
  const boneMap = Object.fromEntries(
    Object.entries(parts).flatMap(([part, name]) => [
      [`left${part}`, name && `${name}.L`],
      [`right${part}`, name && `${name}.R`],
    ]),
  );
  const {
    clip,
    warnings,
    target: found,
  } = marrow.retarget(walk, { ...target, boneMap }, { cleanup: "none" });
  assert.deepEqual([warnings, found.boneMap.leftHand], [[], undefined]);
  for (const frame of [0, 20, 45]) {
    const shin = lineIn(clip, "d.L", "e.L", frame);
    assertClose(shin.length(), Math.hypot(0.44, 0.02), 1e-6);
    assertBelow(shin.angleTo(lineIn(walk, "mixamorig:LeftLeg", "mixamorig:LeftFoot", frame)), 1e-4);
    assertBelow(
      lineIn(clip, "a.L", "b.L", frame).angleTo(
        lineIn(walk, "mixamorig:LeftArm", "mixamorig:LeftForeArm", frame),
      ),
      1e-4,
    );
  }
  const upsideDown = { ...boneMap, leftUpperLeg: "d.L", leftLowerLeg: "c.L" };
  assertRefused(
    () => marrow.retarget(walk, { ...target, boneMap: upsideDown }),
    "bad-bone-map",
    /cannot be above/,
  );
});

test("a limb of one bone points from its first joint to its last", () => {
  const target = targetFromRows([
    ...TRUNK,
    ...mirrored([
      ["arm.L", "chest", 0.25, 1.5, 0],
      ["arm_end.L", "arm.L", 0.85, 1.5, 0],
      ["leg.L", "hips", 0.12, 0.9, 0],
      ["leg_end.L", "leg.L", 0.12, 0, 0],
    ]),
  ]);
  const { clip, warnings } = marrow.retarget(walk, target, { cleanup: "none" });
  assert.deepEqual(warnings, []);
  for (const [bone, from, to] of [
    ["arm.L", "LeftArm", "LeftHand"],
    ["leg.R", "RightUpLeg", "RightFoot"],
  ]) {
    const joint = clip.jointNames.indexOf(bone);
    const rest = new Vector3().fromArray(
      clip.endSiteOffsets,
      clip.endSiteParents.indexOf(joint) * 3,
    );
    for (const frame of [0, 20, 45]) {
      const line = rest.clone();
      for (let j = joint; j >= 0; j = clip.parents[j])
        line.applyQuaternion(
          new Quaternion().fromArray(clip.rotations, (frame * clip.parents.length + j) * 4),
        );
      assertBelow(
        line.angleTo(lineIn(walk, `mixamorig:${from}`, `mixamorig:${to}`, frame)),
        1e-4,
        bone,
      );
    }
  }
});

test("a hand, a monkey and a dog are refused or doubted, with names or without", () => {
  const finger = (name, x, length) =>
    [1, 2, 3, 4].map((k) => [
      name + k,
      k > 1 ? name + (k - 1) : "palm",
      x * (1 + k / 8),
      0.06 + length * k,
      0,
    ]);
  const hand = [
    ["wrist", "", 0, 0, 0],
    ["palm", "wrist", 0, 0.03, 0],
    ...finger("thumb", 0.05, 0.015),
    ...finger("index", 0.025, 0.027),
    ...finger("middle", 0, 0.03),
    ...finger("ring", -0.02, 0.028),
    ...finger("pinky", -0.04, 0.02),
  ];
  const tail = (y) =>
    [1, 2, 3, 4].map((k) => [`tail${k}`, k > 1 ? `tail${k - 1}` : "hips", 0, y, -0.15 * k]);
  const legs = mirrored([
    ["thigh.L", "hips", 0.08, 0.5, 0],
    ["shin.L", "thigh.L", 0.08, 0.28, 0.04],
    ["foot.L", "shin.L", 0.08, 0.05, 0],
  ]);
  const monkey = [
    ["hips", "", 0, 0.52, 0],
    ["chest", "hips", 0, 0.8, 0],
    ["head", "chest", 0, 1, 0],
    ...tail(0.5),
    ...legs,
    ...mirrored([
      ["upper_arm.L", "chest", 0.13, 0.92, 0],
      ["forearm.L", "upper_arm.L", 0.43, 0.92, 0],
      ["hand.L", "forearm.L", 0.73, 0.92, 0],
    ]),
  ];
  const dog = [
    ["hips", "", 0, 0.52, 0],
    ["chest", "hips", 0, 0.54, 0.4],
    ["head", "chest", 0, 0.7, 0.7],
    ...tail(0.5),
    ...legs,
    ...mirrored([
      ["upper_arm.L", "chest", 0.08, 0.5, 0.5],
      ["forearm.L", "upper_arm.L", 0.08, 0.28, 0.47],
      ["hand.L", "forearm.L", 0.08, 0.05, 0.5],
    ]),
  ];
  for (const [name, rows] of Object.entries({ hand, monkey, dog })) {
    const named = targetFromRows(rows);
    for (const target of [named, { ...named, boneNames: rows.map(() => "") }]) {
      const { humanoid, confidence, warnings } = marrow.analyseTarget(target);
      assertBelow(confidence, 0.5, `the confidence in a ${name}`);
      assert.ok(
        !humanoid || warnings.some(({ message }) => /may not be a person's/.test(message)),
        name,
      );
    }
  }
});

/** The sample's body, standing still but for a jump, with legs of about `0.85 * size` metres. */
function jumper(size, unitsPerMetre) {
  const [first] = sampleWalkBvh().split("Frame Time:")[1].split("\n").slice(1);
  const text = edited(sampleWalkBvh(), (row, seconds) => {
    row.splice(0, row.length, ...first.trim().split(/\s+/).map(Number));
    const air = seconds - 1;
    row[1] += (Math.max(0, 2.4 * air - (9.81 * air * air) / 2) * 100) / size;
  });
  return inOtherSpace(marrow.readBvh(text), { scale: (size * unitsPerMetre) / 100 });
}

test("a child's jump tells its units, and a guess that is left in doubt says so", () => {
  // Both have legs of about 38 units.
  assert.equal(marrow.analyseClip(jumper(0.45, 100)).units, "cm");
  assert.equal(marrow.analyseClip(jumper(1.14, 100 / 2.54)).units, "in");
  const child = marrow.analyseClip(jumper(0.6, 100));
  assert.deepEqual([child.units, codesOf(child)], ["cm", []]);
  const still = marrow.sliceClip(jumper(0.44, 100), 0, 5);
  assert.match(marrow.analyseClip(still).warnings[0].message, /could be (cm|in).*--units/);
  assert.deepEqual(codesOf(marrow.analyseClip(still, { units: "cm" })), []);
});

test("a glitch moves no other frame, and `repair` bridges it", () => {
  const text = edited(
    sampleWalkBvh(),
    (row, seconds) => (row[1] -= Math.round(seconds / walk.frameTime) === 13 ? 5000 : 0),
  );
  const [plain, glitch, repaired] = [
    walk,
    marrow.readBvh(text),
    marrow.readBvh(text, { repair: true }),
  ].map((clip) => marrow.clipToTake(clip));
  assert.match(glitch.warnings[0].message, /frame 13\b/);
  const gaps = ({ take }) =>
    Array.from({ length: take.frames }, (_, f) =>
      Math.abs(take.rootPos[f * 3 + 1] - plain.take.rootPos[f * 3 + 1]),
    );
  assert.deepEqual(
    gaps(glitch).flatMap((gap, f) => (gap > 0.005 ? [f] : [])),
    [13],
  );
  assertBelow(Math.max(...gaps(repaired)), 0.005);
});
