import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";

import { analyseTarget, readBvh } from "marrow-motion";
import { init, retargetToThree } from "marrow-motion/three";
import { sampleWalkBvh } from "marrow-motion/tools";
import { AnimationMixer, Vector3 } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { retargetClip } from "three/addons/utils/SkeletonUtils.js";

import { assertBelow, seededRandom } from "../../tests/support/assertions.mjs";
import { sharedPath } from "../../tests/support/environment.mjs";
import { loadBot, meshesOf } from "../../tests/support/oracle.mjs";
import { randomRig } from "../../tests/support/random-rigs.mjs";
import { printRatio, printRow, race } from "./measure.mjs";

/** The peer's own limbs point elsewhere, so our transfer is checked against the source as it reads it. */
function checkAgainstSource(text, bot) {
  const { skeleton, clip } = new BVHLoader().parse(text);
  const [wanted, made] = [
    [skeleton.bones[0], clip, "mixamorig:"],
    [bot, retargetToThree(readBvh(text), bot, { cleanup: "none" }), "mixamorig"],
  ].map(([root, animation, prefix]) => {
    for (const track of animation.tracks) track.name = track.name.replace(":", "_");
    root.traverse((bone) => (bone.name = bone.name.replace(":", "_")));
    const mixer = new AnimationMixer(root);
    mixer.clipAction(animation).play();
    mixer.setTime(1);
    const at = (name) =>
      root.getObjectByName(prefix.replace(":", "_") + name).getWorldPosition(new Vector3());
    return at("LeftHand").sub(at("LeftForeArm"));
  });
  assertBelow(wanted.angleTo(made), 0.01);
}

/** The slowest of several rigs, named or not, each filled up with copies of its own bones. */
function timeDetection() {
  const times = Array.from({ length: 12 }, (_, seed) => {
    const { character, roles } = randomRig(seededRandom(seed * 977), 700);
    assert.equal(analyseTarget(character).humanoid.boneMap.leftLowerArm, roles.leftLowerArm);
    return race([() => analyseTarget(character)], 3)[0];
  });
  const worst = Math.max(...times);
  printRow(
    "Find the roles of 700 bones",
    "",
    "",
    `${worst.toPrecision(3)} ms`,
    "",
    `under 10 ms${worst < 10 ? "" : " MISSED"}`,
  );
}

export async function run() {
  await init();
  const path = sharedPath("bvh", "sam3d_cozyclay.bvh");
  const text = existsSync(path) ? readFileSync(path, "utf8") : sampleWalkBvh();
  const [bot, peerBot] = [loadBot("y"), loadBot("y")];
  checkAgainstSource(text, bot);
  const [mesh] = meshesOf(peerBot);
  const names = Object.fromEntries(
    mesh.skeleton.bones.map(({ name }) => [name, name.replace("mixamorig", "mixamorig_")]),
  );
  const peer = () => {
    const { skeleton, clip } = new BVHLoader().parse(text.replaceAll("mixamorig:", "mixamorig_"));
    return retargetClip(mesh, skeleton, clip, { names, hip: "mixamorig_Hips" });
  };
  const times = race([peer, () => retargetToThree(readBvh(text), bot)]);
  printRatio("Read a BVH and retarget it onto Y Bot", "`BVHLoader`, `retargetClip`", ...times, 10);
  timeDetection();
}
