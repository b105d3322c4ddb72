import * as marrow from "marrow-motion";
import { measureFeet, measureTarget, withRestFrame } from "marrow-motion/tools";

import {
  nodeName,
  type Outcome,
  type Pass,
  type Report,
  type Setup,
  type TargetOutcome,
} from "../model.js";
import { isBody, isGltf, type Target, targetOf } from "./characters.js";
import { latest } from "./latest.js";
import { sourceOf } from "./motions.js";

const PLAYS_AS_IT_IS =
  "This motion was made for this kind of body, so it plays as it is. Clean-up applies to exports only.";

const lastOutcome = latest<Outcome>();

function legLengthOf(clip: marrow.Clip, { boneMap }: marrow.Humanoid): number {
  const positions = marrow.jointPositions(marrow.sliceClip(clip, 0, 1));
  const { leftUpperLeg: hip = 0, leftLowerLeg: knee = hip, leftFoot: ankle } = boneMap;
  const length = (from: number, to: number): number =>
    Math.hypot(...[0, 1, 2].map((axis) => positions[to * 3 + axis] - positions[from * 3 + axis]));
  // A leg that ends at its shin is about twice its thigh. One of a single bone is as high as its hip.
  if (ankle === undefined)
    return 2 * length(hip, knee) || Math.hypot(...positions.subarray(hip * 3, hip * 3 + 3));
  return length(hip, knee) + length(knee, ankle);
}

function describeTarget(target: Target, humanoid: marrow.Humanoid | null): TargetOutcome {
  const { toWorld, legLength } = humanoid ? measureTarget(target) : { toWorld: [], legLength: 0 };
  const metresPerUnit = target.rootScale ?? 1;
  return {
    boneNames: target.boneNames,
    humanoid,
    toWorld: Array.from(toWorld, (value, i) => (i % 4 === 3 ? value : value * metresPerUnit)),
    metresPerUnit,
    legMetres: legLength * metresPerUnit,
    isVrm: isGltf(target) && target.vrmVersion !== null,
  };
}

function retargeted(
  report: Report,
  clip: marrow.Clip,
  target: Target,
  options: marrow.ConversionOptions,
): NonNullable<Outcome["result"]> {
  const nodeOf = (bone: number): string => nodeName(isGltf(target) ? target.boneNodes[bone] : bone);
  report("Retargeting", 0.55);
  const cleaned = marrow.retarget(clip, target, options);
  const { stance, contact } = cleaned;
  // Both passes are measured on the same contacts, so that their plots can be compared.
  const pass = (result: marrow.Retargeted): Pass => ({
    clip: { ...result.clip, morphTracks: undefined, jointNames: Array.from(result.bones, nodeOf) },
    body: isBody(target) ? target.bind(result) : undefined,
    feet: measureFeet({ ...result, contact }, target),
  });
  const after = pass(cleaned);
  report("Comparing with no clean-up", 0.75);
  const before =
    options.cleanup === "none"
      ? undefined
      : pass(marrow.retarget(clip, target, { ...options, cleanup: "none" }));
  return {
    stance,
    contact,
    after,
    before,
    hips: nodeOf(cleaned.target.boneMap.hips!),
  };
}

function obstacleOf(
  whose: string,
  { humanoid, missingRoles }: marrow.HumanoidSearch,
): string | undefined {
  if (humanoid) return undefined;
  const roles = missingRoles.slice(0, 4).join(", ") + (missingRoles.length > 4 ? " and more" : "");
  return `The ${whose} has no bone for ${roles}. If it is a humanoid, choose them under Bones.`;
}

async function outcomeOf(report: Report, setup: Setup): Promise<Outcome> {
  if (setup.motion.kind === "keypoints")
    return (await import("./fly.js")).keypointOutcome(report, setup);
  report(`Reading ${setup.motion.name}`, 0.4);
  const source = await sourceOf(setup.motion, setup.corrections);
  const { clip, positionRule, warnings } = source;
  const target = await targetOf(setup);
  report("Detecting units, axes and bones", 0.45);
  const analysis = marrow.analyseClip(clip);
  const legLength = analysis.humanoid ? legLengthOf(clip, analysis.humanoid) : undefined;
  const outcome: Outcome = {
    frameCount: clip.frameCount,
    frameTime: clip.frameTime,
    // The stage draws a skeleton from its offsets alone.
    source: {
      clip: clip.restRotations ? withRestFrame(clip, 0) : clip,
      analysis,
      positionRule,
      legLength,
    },
    warnings: [...warnings, ...analysis.warnings].map(({ message }) => message),
  };
  if (setup.character.kind === "fly") {
    return { ...outcome, obstacle: "A fly is fitted to keypoints. Open a recording of them." };
  }
  if (!target) return outcome;
  const search = marrow.analyseTarget(target);
  outcome.target = describeTarget(target, search.humanoid);
  outcome.warnings.push(
    ...[...(target.warnings ?? []), ...search.warnings].map(({ message }) => message),
  );
  const obstacle = obstacleOf("motion", analysis) ?? obstacleOf("character", search);
  if (obstacle) return { ...outcome, obstacle };
  const result = retargeted(report, clip, target, { cleanup: setup.cleanup });
  const body = isBody(target) && target.bindOwn(source);
  if (!body) return { ...outcome, result };
  outcome.warnings.push(PLAYS_AS_IT_IS, ...body.warnings.map(({ message }) => message));
  return {
    ...outcome,
    result: { ...result, after: { ...result.after, body, feet: undefined }, before: undefined },
  };
}

/** Everything that the page shows of a set-up. */
export function convert(report: Report, setup: Setup): Promise<Outcome> {
  const { motion, character, ...choices } = setup;
  return lastOutcome([motion.id, motion.animation, character.id, choices], () =>
    outcomeOf(report, setup),
  );
}
