import { fitCameraToPoints, readTake } from "marrow-motion";
import { DifferentiableRig, init, posesFromTake, trackerMesh } from "marrow-motion/grad";
import { characterFromThree, init as initThree } from "marrow-motion/three";
import { mannequin } from "marrow-motion/tools";

import { loadBot, unevenBoneScale, walkBytes } from "../../tests/support/oracle.mjs";
import { printRatio, race } from "./measure.mjs";

const MAX_FORWARD_PASSES = 3;

/** Times are for one frame, copies included. A backward pass redoes what it needs of the forward. */
function compare(name, rig, wanted, { rootPos, rotations }, frames, camera) {
  const poses = {
    rootPos: rootPos.slice(0, frames * 3),
    rotations: rotations.slice(0, frames * 162),
    boneScale: unevenBoneScale(),
  };
  const gradients = rig.forward(poses, wanted, { camera });
  const forward = { camera, out: structuredClone(gradients) };
  const backward = { camera, out: rig.backward(poses, gradients, { camera }) };
  const [forwardMs, backwardMs] = race([
    () => rig.forward(poses, wanted, forward),
    () => rig.backward(poses, gradients, backward),
  ]).map((ms) => ms / frames);
  printRatio(
    `Backward from ${wanted.join(" and ")}, ${name}, a frame of ${frames}`,
    `${MAX_FORWARD_PASSES} forward passes (it costs ${(backwardMs / forwardMs).toFixed(2)})`,
    forwardMs * MAX_FORWARD_PASSES,
    backwardMs,
    1,
  );
}

export async function run() {
  await Promise.all([init(), initThree()]);
  const walk = readTake(walkBytes());
  const [poses, camera] = [posesFromTake(walk), fitCameraToPoints(walk.posedJoints)];
  const yBot = characterFromThree(loadBot("y"));
  const vertexIndices = Array.from({ length: 50 }, (_, i) => i * 3301);
  const rigs = {
    "Y Bot": new DifferentiableRig(yBot),
    "50 of Y Bot's": new DifferentiableRig(yBot, { vertexIndices }),
    "Y Bot's tracker mesh": new DifferentiableRig(yBot, { mesh: trackerMesh(yBot.mesh) }),
    "the mannequin": new DifferentiableRig(mannequin()),
  };
  for (const [name, wanted, frames] of [
    ["Y Bot", ["joints"], 360],
    ["Y Bot", ["jointPixels"], 360],
    ["Y Bot", ["jointPixels"], 1],
    ["Y Bot", ["bones"], 60],
    ["50 of Y Bot's", ["vertices"], 60],
    ["Y Bot's tracker mesh", ["vertices"], 60],
    ["Y Bot's tracker mesh", ["jointPixels", "vertexPixels"], 60],
    ["the mannequin", ["vertices"], 8],
    ["Y Bot", ["vertices"], 1],
    ["Y Bot", ["vertexPixels"], 1],
  ]) {
    compare(name, rigs[name], wanted, poses, frames, camera);
  }
  for (const rig of Object.values(rigs)) rig.dispose();
}
