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
// One climbs on tiptoe and the other kneels, so their lowest feet are not flat on the floor.
const NOT_WALKING = ["rokoko.bvh", "perception_neuron.bvh"];

test(
  "each real file's roles, units, up axis and rest pose are those of its manifest",
  needsShared(),
  () => {
    for (const { facts, clip, roles } of measure.realClips()) {
      const { humanoid, units, upAxis, restPose, warnings } = marrow.analyseClip(clip);
      assert.deepEqual({ ...humanoid.boneMap, ...roles }, humanoid.boneMap, facts.file);
      assert.deepEqual(
        [units, upAxis, warnings],
        [UNITS[facts.unitsGuess.split(" ")[0]], facts.upAxis, []],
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

/** Mean degrees between the heads' forward directions, for a source that rests upright facing +Z. */
function headError(clip, roles, source, target) {
  const toWorld = (direction) => direction.transformDirection({ elements: source.toWorld });
  const forward = {
    "+Y": new Vector3(0, 0, 1),
    "+Z": new Vector3(source.facing === "+X" ? 1 : 0, source.facing === "+X" ? 0 : -1, 0),
  }[source.restUpAxis];
  let total = 0;
  for (let f = 0; f < clip.frameCount; f++) {
    const wanted = forward.clone();
    for (let j = roles.head; j >= 0; j = clip.parents[j]) {
      wanted.applyQuaternion(
        new Quaternion().fromArray(clip.rotations, (f * clip.parents.length + j) * 4),
      );
    }
    total += toWorld(wanted).angleTo(target.carried("head", f, new Vector3(0, 0, 1)));
  }
  return (total / clip.frameCount) * (180 / Math.PI);
}

test("every real file goes onto every character, with no options", needsShared(), (t) => {
  const targets = Object.entries(allTargets());
  const worst = {};
  for (const { facts, clip, roles } of measure.realClips()) {
    const analysis = marrow.analyseClip(clip);
    const source = measure.sourceBody(clip, roles, analysis);
    for (const [name, target] of targets) {
      const check = (what, value, bound) => {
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
      check("bones with feet", measure.worstBoneError(source, body), 5);
      check("bend planes", plane, 10);
      check("knee hinges", kneeHinge, 10);
      if (body.carried) check("foot headings", measure.footHeadingError(source, body), 10);
      if (body.carried && analysis.restPose !== "degenerate")
        check("head", headError(clip, roles, analysis, body), 10);
      if (clip.frameCount * clip.frameTime >= 1)
        check("slide over the source's", feet.targetSlide / (feet.sourceSlide || 1), 1);
      if (!NOT_WALKING.includes(facts.file)) check("sole gap", feet.soleGap, 0.02);
    }
  }
  t.diagnostic(JSON.stringify(worst));
});
