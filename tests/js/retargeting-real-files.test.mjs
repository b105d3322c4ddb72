import assert from "node:assert/strict";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as three from "marrow-motion/three";
import * as tools from "marrow-motion/tools";
import { Quaternion, Vector3 } from "three";

import { assertBelow } from "../support/assertions.mjs";
import { needsShared } from "../support/environment.mjs";
import * as measure from "../support/retarget-measures.mjs";
import { allTargets, nodesOf } from "../support/retarget-targets.mjs";

await Promise.all([tools.init(), three.init()]);

const UNITS = { centimetres: "cm", inches: "in", decimetres: "dm", metres: "m", CMU: "cmu" };
// The first frame of a mocopi file is a T-pose.
const WARNINGS = {
  "mocopi.bvh": ["glitch-frames"],
  "rest_yup_motion_zup.bvh": ["up-axis-changed"],
};
// One climbs on tiptoe and the other kneels, so their lowest feet are not flat on the floor.
const NOT_WALKING = ["rokoko.bvh", "perception_neuron.bvh"];
// Cesium Man's long shoes must tilt to stay out of the floor here, which joints cannot show.
// contacts.test.mjs judges these on his mesh.
const ON_THE_SHOE = ["perception_neuron.bvh", "sam3d_cozyclay.bvh"];
// These bend no such joint by 30°, or are too short to plant a foot.
const NO_FRAME_FOR = {
  "bend planes": ["rest_yup_motion_zup.bvh"],
  "knee hinges": ["rest_yup_motion_zup.bvh", "makehuman_zup_pose.bvh", "soma.bvh"],
  "sole gap": ["makehuman_zup_pose.bvh", "makehuman_zup_walk.bvh"],
};

test(
  "each real file's roles, units, up axis and rest pose are those of its manifest",
  needsShared(),
  () => {
    for (const { facts, clip, roles } of measure.realClips()) {
      const { humanoid, units, upAxis, restPose, warnings } = marrow.analyseClip(clip);
      assert.deepEqual({ ...humanoid.boneMap, ...roles }, humanoid.boneMap, facts.file);
      assert.deepEqual(
        [units, upAxis, warnings.map(({ code }) => code)],
        [UNITS[facts.unitsGuess.split(" ")[0]], facts.upAxis, WARNINGS[facts.file] ?? []],
        facts.file,
      );
      assert.ok(facts.restPose.startsWith(restPose.replace("-", " ")), facts.file);
      const nameless = marrow.analyseClip({ ...clip, jointNames: clip.jointNames.map(() => "") })
        .humanoid.boneMap;
      assert.deepEqual(
        { ...nameless, ...roles, head: 0 },
        { ...nameless, head: 0 },
        `${facts.file} without names`,
      );
    }
  },
);

test("detection agrees with each VRM's own table", needsShared(), () => {
  for (const file of ["vrm0-cryptovoxels.vrm", "vrm1-human-male.vrm"]) {
    const target = nodesOf(file);
    const { VRM, VRMC_vrm } = target.json.extensions;
    const table = VRM
      ? Object.fromEntries(VRM.humanoid.humanBones.map((entry) => [entry.bone, entry]))
      : VRMC_vrm.humanoid.humanBones;
    for (const [role, bone] of Object.entries(marrow.analyseTarget(target).humanoid.boneMap)) {
      if (role in table && !role.includes("Thumb"))
        assert.equal(target.nodes[bone], table[role].node, `${file} ${role}`);
    }
  }
});

/** Mean degrees between where a part's forward direction at rest has gone on each body. */
function forwardError(clip, source, target, role, forward) {
  let total = 0;
  for (let f = 0; f < clip.frameCount; f++) {
    const wanted = forward.clone();
    for (let j = source.roles[role]; j >= 0; j = clip.parents[j]) {
      wanted.applyQuaternion(
        new Quaternion().fromArray(clip.rotations, (f * clip.parents.length + j) * 4),
      );
    }
    total += wanted
      .transformDirection(source.toWorld)
      .angleTo(target.carried(role, f, new Vector3(0, 0, 1)));
  }
  return (total / clip.frameCount) * (180 / Math.PI);
}

/** For a source that rests upright: the way that it faces, and each foot's level line to its toes. */
function restForwards(clip, { roles: boneMap }, { restSpineAxis }) {
  const ahead = measure.restFacing(clip, boneMap, restSpineAxis);
  const offset = (role) => new Vector3().fromArray(clip.offsets, boneMap[role] * 3);
  const foot = (side) => {
    if (!(`${side}Toes` in boneMap)) return ahead;
    // Level is across the shin, which in some files rests splayed.
    return offset(`${side}Toes`).projectOnPlane(offset(`${side}Foot`).projectOnPlane(ahead));
  };
  return { head: ahead, leftFoot: foot("left"), rightFoot: foot("right") };
}

test("every real file goes onto every character, with no options", needsShared(), (t) => {
  const targets = Object.entries(allTargets());
  const worst = {};
  for (const { facts, clip, roles } of measure.realClips()) {
    const source = measure.sourceBody(clip, roles, facts);
    for (const [name, target] of targets) {
      if (name === "cesium-man.gltf" && ON_THE_SHOE.includes(facts.file)) continue;
      const check = (what, value, bound) => {
        if (NO_FRAME_FOR[what]?.includes(facts.file)) return assert.ok(Number.isNaN(value));
        worst[what] = Math.max(worst[what] ?? 0, value);
        assertBelow(value, bound, `${facts.file} on ${name}: ${what}`);
      };
      const body = measure.retargetedBody(clip, target, {});
      const { plane, kneeHinge } = measure.bendErrors(source, body);
      const feet = measure.plantedFeet(source, body, clip.frameTime);
      check(
        "bones with none",
        measure.worstBoneError(source, measure.retargetedBody(clip, target, { cleanup: "none" })),
        2,
      );
      const onFeet = measure.retargetedBody(clip, target, { cleanup: "feet" });
      check("bones with feet", measure.worstBoneError(source, onFeet), 5);
      check("bend planes", plane, 10);
      if (body.carried) check("knee hinges", kneeHinge, 10);
      if (body.carried && facts.restPose.startsWith("degenerate")) {
        check("foot headings", measure.footHeadingError(source, body), 10);
      } else if (body.carried) {
        for (const [role, forward] of Object.entries(restForwards(clip, source, facts))) {
          check(`${role} forward`, forwardError(clip, source, body, role, forward), 10);
        }
      }
      if (clip.frameCount * clip.frameTime >= 1)
        check("slide over the source's", feet.targetSlide / feet.sourceSlide, 1);
      if (!NOT_WALKING.includes(facts.file)) check("sole gap", feet.soleGap, 0.02);
    }
  }
  t.diagnostic(JSON.stringify(worst));
});
