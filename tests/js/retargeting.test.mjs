import assert from "node:assert/strict";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as three from "marrow-motion/three";
import * as tools from "marrow-motion/tools";
import { AnimationMixer, Quaternion, Vector3 } from "three";

import {
  assertBelow,
  assertClose,
  assertRefused,
  maxDistance,
  seededRandom,
} from "../support/assertions.mjs";
import { edited, withJumpAndSpin } from "../support/bvh-edits.mjs";
import {
  inOtherSpace,
  mirrored,
  targetFromRows,
  withRestPose,
} from "../support/made-up-bodies.mjs";
import { loadBot, threeVertices } from "../support/oracle.mjs";
import {
  positionOf,
  mixamoRoles,
  retargetedBody,
  sourceBody,
  targetWorlds,
  worstBoneError,
} from "../support/retarget-measures.mjs";
import { inMetres } from "../support/retarget-targets.mjs";

await Promise.all([tools.init(), three.init()]);
const walk = marrow.readBvh(tools.sampleWalkBvh());
const body = inMetres(tools.mannequin());
const faithful = (clip, options) => marrow.clipToTake(clip, { cleanup: "none", ...options });
const expected = faithful(walk).take;
const about = (x, y, z, degrees) =>
  new Quaternion().setFromAxisAngle(new Vector3(x, y, z), (degrees * Math.PI) / 180);
const jointOf = (name) => walk.jointNames.indexOf(`mixamorig:${name}`);

/** The largest angle in degrees between two takes' world rotations of those joints. */
function worstTurn(a, b, joints) {
  const [p, q] = [a, b].map(({ rotMats }) =>
    marrow.convertRotations(
      marrow.toGlobalRotations(marrow.cskel27().parents, rotMats),
      "matrix",
      "quaternion",
    ),
  );
  const at = (values, i) => new Quaternion().fromArray(values, i * 4).normalize();
  const samples = Array.from({ length: a.frames }, (_, f) => joints.map((j) => f * 27 + j)).flat();
  return (Math.max(...samples.map((i) => at(p, i).angleTo(at(q, i)))) * 180) / Math.PI;
}

const lowerArms = (degrees) => (j) => {
  const [, side] = /(Left|Right)(Arm|ForeArm|Hand)/.exec(walk.jointNames[j]) ?? [];
  return side ? about(0, 0, 1, side === "Left" ? -degrees : degrees) : new Quaternion();
};

function alongX(j) {
  const child = walk.parents.indexOf(j);
  const bone =
    child >= 0
      ? new Vector3().fromArray(walk.offsets, child * 3)
      : new Vector3().fromArray(walk.endSiteOffsets, walk.endSiteParents.indexOf(j) * 3);
  const isTorso = j <= jointOf("Head");
  return new Quaternion()
    .setFromUnitVectors(isTorso ? new Vector3(0, 1, 0) : bone.normalize(), new Vector3(1, 0, 0))
    .premultiply(about(1, 0, 0, 90 * j));
}

for (const [restPose, turnOf, degrees] of [
  ["A", lowerArms(45), 0.1],
  ["arms-down", lowerArms(90), 0.1],
  ["degenerate", alongX, 10],
]) {
  test(`a rest pose that is ${restPose} gives the same limbs, head and feet, twist included`, () => {
    const { take, source } = faithful(withRestPose(walk, turnOf));
    assert.equal(source.restPose, restPose);
    assertBelow(
      worstTurn(take, expected, [0, 4, 6, 8, 9, 10, 14, 15, 16, 19, 20, 21, 23, 24, 25]),
      degrees,
      "the worst turn",
    );
  });
}

test("units, up axis, facing and floor are detected, and give the same take", () => {
  const zUp = about(1, 0, 0, 90);
  const backward = about(0, 1, 0, 180);
  for (const [clip, detected] of [
    [inOtherSpace(walk, { scale: 0.01 }), { units: "m" }],
    [
      inOtherSpace(walk, { scale: 10, shift: new Vector3(0, 800, 0) }),
      { units: "mm", upAxis: "+Y" },
    ],
    [
      inOtherSpace(walk, { scale: 1 / 2.54, turn: zUp }),
      { units: "in", upAxis: "+Z", restUpAxis: "+Y", facing: "-Y" },
    ],
    [
      withRestPose(inOtherSpace(walk, { turn: zUp }), () => zUp),
      { upAxis: "+Z", restUpAxis: "+Z", facing: "-Y" },
    ],
    [withRestPose(inOtherSpace(walk, { turn: backward }), () => backward), { facing: "-Z" }],
  ]) {
    const { take, source } = faithful(clip);
    assert.deepEqual(source, { ...source, ...detected });
    assertBelow(maxDistance(take.posedJoints, expected.posedJoints), 1e-4);
    assertClose(take.personScale, 1, 1e-5);
  }
});

test("what was detected can be overridden", () => {
  const { take, source } = faithful(walk, { units: "in", floorHeight: -10, fps: 60, facing: "+X" });
  assert.deepEqual([take.fps, take.frames, source.units], [60, 120, "in"]);
  assertClose(take.personScale, 2.54, 1e-5);
  const floor = marrow.analyseClip(walk).floorHeight;
  const [x, y, z] = expected.rootPos.subarray(-3);
  assertClose(take.rootPos.subarray(-3), [-z, y + (floor + 10) / 100, x], 1e-5);
  assert.equal(marrow.analyseClip(walk, { upAxis: "-Z" }).upAxis, "-Z");
  const boneMap = { head: "mixamorig:Neck", leftToes: null };
  const { humanoid } = marrow.analyseClip(walk, { boneMap });
  assert.deepEqual(
    [humanoid.boneMap.head, humanoid.boneMap.leftToes, humanoid.neck],
    [jointOf("Neck"), undefined, []],
  );
  assertRefused(() => faithful(walk, { facing: "+Y" }), "bad-argument", /facing/);
  assertRefused(
    () => faithful(walk, { boneMap: { leftHand: "Paw" } }),
    "bad-bone-map",
    /leftHand.*Paw/,
  );
  assertRefused(() => faithful(walk, { boneMap: { leftPaw: 1 } }), "bad-bone-map", /leftPaw/);
  assertRefused(
    () => faithful(walk, { boneMap: { leftFoot: jointOf("Spine") } }),
    "bad-bone-map",
    /leftFoot/,
  );
});

test("roles are found without names, and against names that lie", () => {
  const { humanoid } = marrow.analyseClip(walk);
  assert.equal(humanoid.boneMap.rightRingDistal, jointOf("RightHandRing3"));
  assert.deepEqual(
    marrow.analyseClip({ ...walk, jointNames: walk.jointNames.map(() => "") }).humanoid,
    humanoid,
  );
  const swapped = walk.jointNames.map((name) =>
    name.replace(/Left|Right/, (side) => (side === "Left" ? "Right" : "Left")),
  );
  const lied = marrow.analyseClip({ ...walk, jointNames: swapped });
  assert.deepEqual([lied.humanoid, lied.warnings[0].code], [humanoid, "sides-swapped"]);
});

const ODD_RIG = targetFromRows([
  ["root", "", 0, 0, 0],
  ["pelvis", "root", 0, 1, 0],
  ["torso", "pelvis", 0, 1.2, 0],
  ["skull", "torso", 0, 1.6, 0],
  ["t1", "pelvis", 0, 1, -0.3],
  ["t2", "t1", 0, 1, -0.65],
  ["t3", "t2", 0, 1, -1],
  ...mirrored([
    ["a.L", "torso", 0.2, 1.5, 0],
    ["b.L", "a.L", 0.31, 1.39, 0],
    ["c.L", "b.L", 0.42, 1.28, 0],
    ["d.L", "c.L", 0.52, 1.18, 0],
    ["e.L", "d.L", 0.62, 1.08, 0],
    ["f.L", "pelvis", 0.1, 0.95, 0],
    ["g.L", "f.L", 0.1, 0.75, 0],
    ["h.L", "g.L", 0.1, 0.52, 0.01],
    ["i.L", "h.L", 0.1, 0.08, 0],
    ["ik.L", "root", 0.1, 0.08, 0],
    ["pole.L", "root", 0.1, 0.5, 0.5],
  ]),
]);

test("a rig with twist and IK bones, a tail, and no neck, clavicles or toes follows the source", () => {
  const result = marrow.retarget(walk, ODD_RIG);
  const named = Object.entries(result.target.boneMap).filter(([role]) => !role.startsWith("right"));
  assert.deepEqual(
    Object.fromEntries(named.map(([role, bone]) => [role, ODD_RIG.boneNames[bone]])),
    {
      hips: "pelvis",
      head: "skull",
      leftUpperArm: "a.L",
      leftLowerArm: "c.L",
      leftHand: "e.L",
      leftUpperLeg: "f.L",
      leftLowerLeg: "h.L",
      leftFoot: "i.L",
    },
  );
  const source = sourceBody(walk, mixamoRoles(walk.jointNames, "mixamorig:"));
  assertBelow(worstBoneError(source, retargetedBody(walk, ODD_RIG, { cleanup: "none" })), 0.01);
  const worlds = targetWorlds(ODD_RIG, result, 70);
  const [foot, follower] = ["i.L", "ik.L"].map((name) => worlds[ODD_RIG.boneNames.indexOf(name)]);
  assertClose(follower.elements, foot.elements, 1e-9);
});

test("a limb mirrored by a negative scale follows the source", () => {
  const rig = structuredClone(ODD_RIG);
  for (const name of ["a.R", "f.R"]) {
    const top = rig.boneNames.indexOf(name);
    rig.restMatrices[top * 16] = -1;
    for (let b = top + 1; rig.boneParents[b] === b - 1; b++) rig.restMatrices[b * 16 + 12] *= -1;
  }
  const source = sourceBody(walk, mixamoRoles(walk.jointNames, "mixamorig:"));
  assertBelow(worstBoneError(source, retargetedBody(walk, rig, { cleanup: "none" })), 0.01);
});

test("what is not humanoid is refused with its missing roles, and an animal gets a warning", () => {
  const chain = targetFromRows([
    ["a", "", 0, 0, 0],
    ["b", "a", 0, 1, 0],
    ["c", "b", 0, 2, 0],
  ]);
  assertRefused(
    () => marrow.retarget(walk, chain),
    "not-humanoid",
    /character.*leftUpperArm.*rightFoot/,
  );
  const dog = targetFromRows([
    ["Hips", "", 0, 0.6, -0.4],
    ["Spine", "Hips", 0, 0.62, 0],
    ["Chest", "Spine", 0, 0.6, 0.35],
    ["Head", "Chest", 0, 0.8, 0.6],
    ...mirrored([
      ["UpLeg.L", "Hips", 0.1, 0.55, -0.4],
      ["Leg.L", "UpLeg.L", 0.1, 0.3, -0.35],
      ["Foot.L", "Leg.L", 0.1, 0.05, -0.42],
      ["Arm.L", "Chest", 0.1, 0.55, 0.35],
      ["ForeArm.L", "Arm.L", 0.1, 0.3, 0.3],
      ["Hand.L", "ForeArm.L", 0.1, 0.05, 0.35],
    ]),
  ]);
  assert.ok(marrow.retarget(walk, dog).warnings.some(({ code }) => code === "not-upright"));
  const post = marrow.readBvh(
    "HIERARCHY ROOT Post { OFFSET 0 0 0 CHANNELS 1 Xrotation }\nMOTION Frames: 1 Frame Time: 0.1\n5",
  );
  assert.equal(marrow.analyseClip(post).missingRoles.length, 12);
  assertRefused(() => marrow.clipToTake(post), "not-humanoid", /motion/);
});

test("`feet` leaves a climb, a jump, a spin and lying down as performed", () => {
  // A step of 18 cm in each stride.
  const climbing = edited(
    tools.sampleWalkBvh(),
    (row, seconds) => (row[1] += 18 * Math.floor((seconds * 30) / 34)),
  );
  const still = {
    ...walk,
    rotations: walk.rotations.map((_, i) => Number(i % 4 === 3)),
    translations: walk.translations.map(() => 0),
  };
  const lying = inOtherSpace(still, { turn: about(1, 0, 0, -90), shift: new Vector3(0, 12, 0) });
  const leaping = withJumpAndSpin(tools.sampleWalkBvh(), 5);
  for (const clip of [marrow.readBvh(climbing), marrow.readBvh(leaping), lying]) {
    const [none, feet] = ["none", "feet"].map(
      (cleanup) => marrow.clipToTake(clip, { cleanup }).take,
    );
    assertBelow(maxDistance(feet.rootPos, none.rootPos), 0.02, "the root's move");
    assertBelow(worstTurn(feet, none, [0]), 1e-3);
  }
  assert.deepEqual(
    [marrow.analyseClip(lying).upAxis, marrow.analyseClip(lying).floorHeight],
    ["+Y", 0],
  );
});

test("a damaged skeleton gives finite numbers or a MarrowError", () => {
  const random = seededRandom(7);
  const short = marrow.sliceClip(walk, 0, 12);
  let converted = 0;
  for (let trial = 0; trial < 300; trial++) {
    const [clip, target] = structuredClone([short, ODD_RIG]);
    for (let edit = 0; edit <= trial % 12; edit++) {
      const joint = Math.floor(random() * clip.parents.length);
      if (random() < 0.3) clip.parents[joint] = Math.floor(random() * (joint + 1)) - 1;
      else clip.offsets.fill(random() < 0.7 ? 0 : random() * 30, joint * 3, joint * 3 + 3);
    }
    if (trial % 3 === 0) {
      const at = Math.floor(random() * target.boneParents.length) * 16 + (trial % 2) * 12;
      target.restMatrices.fill(0, at, at + 3);
    }
    try {
      const options = { cleanup: ["none", "feet", "video"][Math.floor(random() * 3)] };
      const { rotations, translations } = marrow.retarget(clip, target, options).clip;
      assert.ok([...rotations, ...translations].every(Number.isFinite), `trial ${trial}`);
      marrow.writeTake(marrow.clipToTake(clip, options).take);
      converted++;
    } catch (error) {
      assert.match(String(error.code), /^(not-humanoid|bad-bone-map|bad-rig)$/, error.stack);
    }
  }
  assert.ok(converted > 50);
});

test("fingers are carried over, and the inputs are not changed", () => {
  const clip = structuredClone(walk);
  for (let f = 0; f < clip.frameCount; f++) {
    about(0, 0, 1, -70).toArray(
      clip.rotations,
      (f * clip.parents.length + jointOf("LeftHandIndex1")) * 4,
    );
  }
  const bot = inMetres(three.characterFromThree(loadBot("y")));
  const before = structuredClone([clip, bot]);
  const [wanted, made] = [body, bot].map((target) => {
    const result = marrow.retarget(clip, target);
    const [from, to] = ["leftIndexProximal", "leftIndexIntermediate"].map((role) =>
      positionOf(targetWorlds(target, result, 9)[result.target.boneMap[role]]),
    );
    return to.sub(from);
  });
  assertBelow(wanted.angleTo(made), 1e-3);
  assert.deepEqual([clip, bot], before);
});

test("in three.js it is one call, and the mesh stands on the floor", () => {
  const bot = loadBot("y");
  const mixer = new AnimationMixer(bot);
  const first = three.retargetToThree(walk, bot);
  mixer.clipAction(first).play();
  for (const seconds of [0.3, 0.85, 2]) {
    mixer.setTime(seconds);
    bot.updateMatrixWorld(true);
    const heights = threeVertices(bot).filter((_, i) => i % 3 === 1);
    assertClose(
      heights.reduce((a, b) => Math.min(a, b)),
      0,
      0.02,
      "the sole's height",
    );
  }
  assertClose(bot.getObjectByName("mixamorigHips").getWorldPosition(new Vector3()).z, 2.25, 0.1);
  const second = three.retargetToThree(walk, bot);
  assert.deepEqual(
    second.tracks,
    first.tracks,
    "the pose that the mixer left is not taken as the rest",
  );
  assert.equal(second.userData.source.units, "cm");
});
