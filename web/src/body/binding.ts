import { analyseClip, statedOf } from "../core/analysis.js";
import { checkedClip } from "../core/checked.js";
import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import { inClipAxes } from "../core/file-axes.js";
import type { BodyParameters, Clip, RetargetTarget } from "../core/model.js";
import { known, type OptionNames } from "../core/options.js";
import { CONVERSION_OPTIONS, retarget, type Retargeted } from "../core/retarget.js";
import type { Motion } from "../tools/motion.js";
import type { BodyPort } from "./body-port.js";
import { bodies, type ClipBinding } from "./native.js";
import { familyOf, ownExpressions, ownTraits, type Traits } from "./traits.js";
import type { BindOptions, BodyFamily, BodyMotion, HandsAndFace } from "./types.js";

export const HANDS_AND_FACE: OptionNames<HandsAndFace> = {
  hands: 1,
  jaw: 1,
  eyes: 1,
  expressions: 1,
};

const OWNERS: Record<keyof HandsAndFace, BodyFamily[]> = {
  hands: ["smplx", "smplh"],
  jaw: ["smplx"],
  eyes: ["smplx"],
  expressions: ["smplx"],
};

/** Any other motion is retargeted. */
export function playsAsItIs({ skeleton }: BodyParameters, body: BodyFamily): boolean {
  const family = familyOf(skeleton);
  return family !== undefined && (family === "soma") === (body === "soma");
}

export function standingTarget(port: BodyPort, address: number): RetargetTarget {
  port.reshape(address, "model");
  return {
    boneNames: [...port.body.jointNames],
    boneParents: port.body.parents.slice(),
    restMatrices: bodies.api.standingMatrices(address),
    rootScale: 1,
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
  if (binding.pelvisTurn) port.reshape(address, traits.restJoints, traits);
  const bound: BodyMotion = { ...motion, ...bodies.api.bindClip(address, source, binding) };
  if (binding.expressions === undefined) return bound;
  port.checkExpressions(binding.expressions, frameCount);
  return { ...bound, expressions: Float64Array.from(binding.expressions) };
}

export function bindMotion(
  port: BodyPort,
  address: number,
  source: Motion | Retargeted | Clip,
  options: BindOptions,
): BodyMotion {
  const { hands, jaw, eyes, expressions, ...conversion } = known(options, {
    ...HANDS_AND_FACE,
    ...CONVERSION_OPTIONS,
  });
  const own = { hands, jaw, eyes, expressions };
  const given = check.object(source, "motion");
  if ("bones" in given) {
    return bindClip(port, address, given.clip, { restJoints: "model", warnings: [] }, own);
  }
  const clip = "clip" in given ? given.clip : given;
  const body: BodyParameters = "clip" in given ? given : (given.body ?? {});
  const stated = inClipAxes(conversion, body);
  if (!playsAsItIs(body, port.body.family)) {
    const moved = retarget(clip, standingTarget(port, address), stated);
    return bindClip(
      port,
      address,
      moved.clip,
      { restJoints: "model", warnings: moved.warnings },
      own,
    );
  }
  const { fps, upAxis = "+Y", facing } = statedOf(clip, stated);
  const timed = fps === undefined ? clip : { ...clip, frameTime: 1 / check.positive(fps, "fps") };
  const traits = ownTraits(port, body);
  const isTurned = upAxis !== "+Y" || facing !== undefined;
  const isPlacedByPelvis = body.turn && !body.fromKimodo;
  return bindClip(port, address, timed, traits, {
    ...own,
    expressions: expressions ?? ownExpressions(port, body, clip.frameCount, traits.warnings),
    ownBones: body.skeleton === "somaskel77",
    pelvisTurn: isPlacedByPelvis ? check.numbers(body.turn, "motion.turn", 9) : undefined,
    toWorld: isTurned ? analyseClip(clip, { upAxis, facing, units: 1 }).toWorld : undefined,
  });
}
