import * as check from "../core/checks.js";
import { checkedClip } from "../core/clip.js";
import { MarrowError, type Warning } from "../core/error.js";
import { retarget, type Retargeted, type RetargetTarget } from "../core/retarget.js";
import type { Clip } from "../core/types.js";
import { type Motion, withHints } from "../tools/motion.js";
import type { BodyPort } from "./body-port.js";
import { bodies, type ClipBinding } from "./native.js";
import type { BindOptions, BodyFamily, BodyMotion, HandsAndFace } from "./types.js";

type Traits = Pick<BodyMotion, "restJoints" | "betas" | "warnings">;

const OWNERS: Record<keyof HandsAndFace, BodyFamily[]> = {
  hands: ["smplx", "smplh"],
  jaw: ["smplx"],
  eyes: ["smplx"],
  expressions: ["smplx"],
};

/** The family of bodies that a motion's skeleton belongs to. */
export function familyOf(skeleton: string | undefined): string | undefined {
  return /^(smplx|smplh|smpl|soma)/.exec(skeleton ?? "")?.[0];
}

/** Any other motion is retargeted. */
export function playsAsItIs({ skeleton }: Motion, body: BodyFamily): boolean {
  const family = familyOf(skeleton);
  return family !== undefined && (family === "soma") === (body === "soma");
}

export function standingTarget(port: BodyPort, address: number): RetargetTarget {
  port.reshape(address, "model");
  return {
    boneNames: [...port.body.jointNames],
    boneParents: port.body.parents.slice(),
    restMatrices: bodies.api.standingMatrices(address),
    soleHeight: 0,
  };
}

/** Puts a clip that is on the body's own joints on all of them. */
export function bindClip(
  port: BodyPort,
  address: number,
  clip: Clip,
  traits: Traits,
  binding: ClipBinding,
): BodyMotion {
  const source = checkedClip(clip);
  const { family } = port.body;
  for (const name of Object.keys(OWNERS) as (keyof HandsAndFace)[]) {
    if (binding[name] === undefined) continue;
    check.rows(binding[name], name, 1);
    if (OWNERS[name].includes(family)) continue;
    throw new MarrowError("bad-argument", `a ${family} body takes no ${name}.`);
  }
  const { frameCount, frameTime } = source;
  const motion = { frameCount, frameTime, ...traits };
  if (binding.movesRestPelvis) port.reshape(address, traits.restJoints, traits);
  const bound: BodyMotion = { ...motion, ...bodies.api.bindClip(address, source, binding) };
  if (binding.expressions === undefined) return bound;
  port.checkExpressions(binding.expressions, frameCount);
  return { ...bound, expressions: Float64Array.from(binding.expressions) };
}

function ownTraits(port: BodyPort, motion: Motion): Traits {
  const { family, betaCount } = port.body;
  if (motion.betas === undefined || betaCount === 0) return { restJoints: "kimodo", warnings: [] };
  check.rows(motion.betas, "motion.betas", 1);
  const betas = Float64Array.from(motion.betas);
  const own = port.shape.betas;
  const isOwnPerformer = betas.every(
    (beta, i) => Math.fround(beta) === Math.fround(own?.[i] ?? NaN),
  );
  const warnings: Warning[] = [];
  // SMPL and SMPL-H have much the same shapes.
  if ((familyOf(motion.skeleton) === "smplx") !== (family === "smplx")) {
    const message = `the motion's betas are for ${motion.skeleton}, so they give this ${family} body another shape than the performer's.`;
    warnings.push({ code: "other-model", message });
  }
  return { betas, restJoints: motion.fromKimodo || isOwnPerformer ? "kimodo" : "model", warnings };
}

export function bindMotion(
  port: BodyPort,
  address: number,
  source: Motion | Retargeted | Clip,
  options: BindOptions,
): BodyMotion {
  const { hands, jaw, eyes, expressions, ...conversion } = check.object(options, "options");
  const own = { hands, jaw, eyes, expressions };
  const given = check.object(source, "motion");
  if ("bones" in given) {
    return bindClip(port, address, given.clip, { restJoints: "model", warnings: [] }, own);
  }
  const motion: Motion =
    "clip" in given ? given : { format: "bvh", clip: given, hints: {}, warnings: [] };
  if (!playsAsItIs(motion, port.body.family)) {
    const target = standingTarget(port, address);
    const { clip, warnings } = retarget(motion.clip, target, withHints(motion, conversion));
    return bindClip(port, address, clip, { restJoints: "model", warnings }, own);
  }
  const { fps } = conversion;
  const clip =
    fps === undefined ? motion.clip : { ...motion.clip, frameTime: 1 / check.positive(fps, "fps") };
  return bindClip(port, address, clip, ownTraits(port, motion), {
    ...own,
    ownBones: motion.skeleton === "somaskel77",
    movesRestPelvis: motion.format === "amass" && !motion.fromKimodo,
  });
}
