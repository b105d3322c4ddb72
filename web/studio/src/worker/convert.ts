import * as marrow from "marrow-motion";
import { measureFeet, measureTarget, mirrorClip, withRestFrame } from "marrow-motion/tools";

import {
  type ListedClip,
  nodeName,
  type Outcome,
  type Pass,
  type Report,
  type Setup,
  type TargetOutcome,
} from "../model.js";
import { isBody, isGltf, type Target, targetOf } from "./characters.js";
import { edited, type Edited } from "./edited.js";
import { latest } from "./latest.js";
import { type Source, sourceOf } from "./motions.js";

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
    metresPerFileUnit: isGltf(target) ? metresPerUnit : 1,
    legMetres: legLength * metresPerUnit,
    isVrm: isGltf(target) && target.vrmVersion !== null,
  };
}

function retargeted(
  report: Report,
  clip: marrow.Clip,
  target: Target,
  { cleanup, edits }: ListedClip,
): { result: NonNullable<Outcome["result"]>; lead: Edited } {
  const nodeOf = (bone: number): string => nodeName(isGltf(target) ? target.boneNodes[bone] : bone);
  report("Retargeting", 0.55);
  const cleaned = marrow.retarget(clip, target, { cleanup });
  const lead = edited(cleaned.clip, edits);
  const [stance, contact] = [cleaned.stance, cleaned.contact].map(({ left, right }) => ({
    left: left.slice(...lead.cycle),
    right: right.slice(...lead.cycle),
  }));
  // Both passes are measured on the same contacts, so that their plots can be compared.
  const pass = (made: marrow.Retargeted, { clip, travelling }: Edited): Pass => ({
    clip: { ...clip, morphTracks: undefined, jointNames: Array.from(made.bones, nodeOf) },
    body: isBody(target) ? target.bind({ ...made, clip }) : undefined,
    feet: measureFeet({ bones: made.bones, clip: travelling, contact }, target),
  });
  const after = pass(cleaned, lead);
  report("Comparing with no clean-up", 0.75);
  const plain = cleanup === "none" ? undefined : marrow.retarget(clip, target, { cleanup: "none" });
  const before = plain && pass(plain, edited(plain.clip, edits, lead.cycle));
  const hips = nodeOf(cleaned.target.boneMap.hips!);
  return { result: { stance, contact, after, before, hips }, lead };
}

function obstacleOf(
  whose: string,
  { humanoid, missingRoles }: marrow.HumanoidSearch,
): string | undefined {
  if (humanoid) return undefined;
  const roles = missingRoles.slice(0, 4).join(", ") + (missingRoles.length > 4 ? " and more" : "");
  return `The ${whose} has no bone for ${roles}. If it is a humanoid, choose them under Bones.`;
}

type OnCharacter = Pick<Outcome, "target" | "result" | "obstacle" | "warnings"> & { lead?: Edited };

async function onCharacter(
  report: Report,
  setup: Setup,
  source: Source,
  analysis: marrow.ClipAnalysis,
): Promise<OnCharacter> {
  if (setup.character.kind === "fly")
    return { warnings: [], obstacle: "A fly is fitted to keypoints. Open a recording of them." };
  const target = await targetOf(setup);
  if (!target) return { warnings: [] };
  const search = marrow.analyseTarget(target);
  const described = {
    target: describeTarget(target, search.humanoid),
    warnings: [...(target.warnings ?? []), ...search.warnings].map(({ message }) => message),
  };
  const obstacle = obstacleOf("motion", analysis) ?? obstacleOf("character", search);
  if (obstacle) return { ...described, obstacle };
  const { result, lead } = retargeted(report, source.clip, target, setup.clip);
  const isEdited = Object.values(setup.clip.edits).some(Boolean);
  const body = isBody(target) && !isEdited && target.bindOwn(source);
  if (!body) return { ...described, result, lead };
  described.warnings.push(PLAYS_AS_IT_IS, ...body.warnings.map(({ message }) => message));
  const after = { ...result.after, body, feet: undefined };
  return { ...described, result: { ...result, after, before: undefined }, lead };
}

async function outcomeOf(report: Report, setup: Setup): Promise<Outcome> {
  const { motion, edits, trim } = setup.clip;
  if (motion.kind === "keypoints") return (await import("./fly.js")).keypointOutcome(report, setup);
  report(`Reading ${motion.name}`, 0.4);
  const source = await sourceOf(setup.clip);
  report("Detecting units, axes and bones", 0.45);
  const clip = edits.mirror ? mirrorClip(source.clip) : source.clip;
  const analysis = marrow.analyseClip(clip);
  const { lead, warnings, ...on } = await onCharacter(report, setup, { ...source, clip }, analysis);
  const own = edited(clip, edits, lead?.cycle);
  const start = trim?.[0] ?? 0;
  return {
    ...on,
    frameCount: source.frameCount,
    frameTime: clip.frameTime,
    played: [start + own.cycle[0], start + own.cycle[1]],
    speed: (lead ?? own).speed,
    source: {
      // The stage draws a skeleton from its offsets alone.
      clip: clip.restRotations ? withRestFrame(own.clip, 0) : own.clip,
      analysis,
      positionRule: source.positionRule,
      legLength: analysis.humanoid ? legLengthOf(clip, analysis.humanoid) : undefined,
    },
    warnings: [
      ...[...source.warnings, ...analysis.warnings].map(({ message }) => message),
      ...warnings,
    ],
  };
}

/** Everything that the page shows of a set-up. */
export function convert(report: Report, setup: Setup): Promise<Outcome> {
  const { clip, character, characterBoneMap } = setup;
  const { id, animation } = clip.motion;
  const key = [id, animation, { ...clip, motion: 0, name: 0 }, character.id, characterBoneMap];
  return lastOutcome(key, () => outcomeOf(report, setup));
}
