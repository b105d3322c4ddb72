// The files that the manual's examples name.
import { readFileSync } from "node:fs";
import { join } from "node:path";

import * as marrow from "marrow-motion";
import { planFromSkeleton, writeBodyPlan } from "marrow-motion/ik";
import { open, save } from "marrow-motion/io";
import { init, sampleWalkBvh, writeBvh } from "marrow-motion/tools";

import { ROOT } from "./environment.mjs";
import { generatedSmplx } from "./generated-body.mjs";
import { generatedCharacter, packGlb } from "./generated-character.mjs";
import { Y_BOT } from "./rendering.mjs";

await init();
const WALKING = await save(await open(sampleWalkBvh()), "fbx");

const FRAMES = 6;

export function docFiles() {
  const clip = marrow.sliceClip(marrow.readBvh(sampleWalkBvh()), 0, FRAMES);
  const bvh = writeBvh(clip);
  const { take } = marrow.clipToTake(clip);
  const model = marrow.writeNpz(generatedSmplx(120, { directions: 12 }));
  const unturned = new Float32Array(FRAMES * 22 * 9).map((_, at) => Number((at % 9) % 4 === 0));
  const motion = marrow.writeNpz({
    local_rot_mats: { data: unturned, shape: [FRAMES, 22, 3, 3] },
    root_positions: { data: take.rootPos, shape: [FRAMES, 3] },
  });
  const skeleton = marrow.cskel27();
  const limbs = ["Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"].flatMap((part) => [
    `Left${part}`,
    `Right${part}`,
  ]);
  const coco = [...Array(5).fill("Head"), ...limbs].map((name) =>
    skeleton.jointNames.indexOf(name),
  );
  const cocoPoints = new Float32Array(FRAMES * 51).map(
    (_, at) =>
      take.posedJoints[Math.floor(at / 51) * 81 + coco[Math.floor((at % 51) / 3)] * 3 + (at % 3)],
  );
  const keypoints = (data, names) =>
    marrow.writeNpz({
      pts3d: { data, shape: [FRAMES, names.length, 3] },
      point_names: { data: names },
    });
  const [glb, fbx] = [packGlb(generatedCharacter()), readFileSync(Y_BOT)];
  return {
    "walk.bvh": bvh,
    "takes/one.bvh": bvh,
    "skeleton.bvh": bvh,
    "fitted.npz": marrow.writeTake(take),
    "motion.npz": motion,
    "hero.glb": glb,
    "hero.fbx": fbx,
    "Walking.fbx": WALKING,
    "y-bot.fbx": fbx,
    "SMPLX_NEUTRAL.npz": model,
    "smplx22/SMPLX_NEUTRAL.npz": model,
    "coco17.npy": marrow.writeNpy({ data: cocoPoints, shape: [FRAMES, 17, 3] }),
    "person.npz": keypoints(marrow.jointPositions(clip), clip.jointNames),
    "robot.npz": keypoints(take.posedJoints, skeleton.jointNames),
    "people.json": /```json\n(.*?)```/s.exec(
      readFileSync(join(ROOT, "docs/training-sets.md"), "utf8"),
    )[1],
    "robot.json": writeBodyPlan(planFromSkeleton(skeleton)),
  };
}
