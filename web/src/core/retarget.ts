import {
  checkedSource,
  type ClipAnalysis,
  fromRawAnalysis,
  fromRawHints,
  REST_POSES,
  SOURCE_OPTIONS,
  type SourceOptions,
} from "./analysis.js";
import { fromRawSearch, roleNames, withAbsentLimbJoints } from "./bone-map.js";
import { clipOf } from "./checked.js";
import * as check from "./checks.js";
import type { Warning } from "./error.js";
import { targetWithRoles } from "./given-roles.js";
import type { Clip, ClipSource, RetargetTarget } from "./model.js";
import { core } from "./native.js";
import { known, type OptionNames, picked, withoutUndefined } from "./options.js";
import { outlineOf } from "./outline.js";
import type { BoneMap, Humanoid, HumanoidSearch } from "./roles.js";
import type { CleanupResult, Take } from "./types.js";

export const CLEANUPS = ["none", "feet", "body", "video"] as const;

/**
 * `none` is faithful, `feet` keeps planted feet planted, `body` keeps every contact, and `video`
 * filters first, as CozyClay does.
 */
export type Cleanup = (typeof CLEANUPS)[number];

export interface ConversionOptions extends SourceOptions {
  /** `body` by default, but a character's own clip is then left as it is. */
  cleanup?: Cleanup | undefined;
}

export const CONVERSION_OPTIONS: OptionNames<ConversionOptions> = { ...SOURCE_OPTIONS, cleanup: 1 };

export interface TakeConversion extends CleanupResult {
  take: Take;
  source: ClipAnalysis;
  warnings: Warning[];
}

export interface Retargeted extends CleanupResult {
  /** The bones that move and their ancestors, in their own local values. It can be a source in turn. */
  clip: Clip;
  /** The target's bone for each of the clip's joints. */
  bones: Int32Array;
  source: ClipAnalysis;
  target: Humanoid;
  warnings: Warning[];
}

/** How a humanoid target stands, in its own units. */
export interface TargetMeasures {
  /** Column-major 4×4: the turn and lift that stand it on zero, with +Y up, facing +Z. */
  toWorld: Float64Array;
  /** From hip to knee to ankle. */
  legLength: number;
  restPose: (typeof REST_POSES)[number];
}

export function checkedTarget(target: RetargetTarget): object {
  return targetWithRoles(target, roleNames());
}

/** Where `retarget` takes a target's floor and front to be, and how long its legs are. */
export function measureTarget(target: RetargetTarget): TargetMeasures {
  const measures = core.api.measureTarget(checkedTarget(target));
  return { ...measures, restPose: REST_POSES[measures.restPose] };
}

function cleanupIndex({ cleanup = "body" }: ConversionOptions): number {
  return check.choice(cleanup, "cleanup", CLEANUPS);
}

/** Detects a target's bone map. One that is not humanoid is not refused. */
export function analyseTarget(target: RetargetTarget): HumanoidSearch {
  return fromRawSearch(core.api.analyseTarget(checkedTarget(target)));
}

/** The roles that a scene's clips take from its character, whose skin shows more than they can. */
export function rolesForClips(character: RetargetTarget): BoneMap {
  const { humanoid } = analyseTarget(character);
  return humanoid ? withAbsentLimbJoints(humanoid) : {};
}

/** Converts any humanoid clip to a CozyClay take. */
export function clipToTake(clip: ClipSource, options: ConversionOptions = {}): TakeConversion {
  const source = checkedSource(clip, known(options, CONVERSION_OPTIONS));
  const result = core.api.clipToTake(...source, cleanupIndex(options));
  return { ...result, source: fromRawAnalysis(result.source, source[0]) };
}

/** Puts any humanoid clip on any humanoid skeleton, which keeps its own units and facing. */
export function retarget(
  clip: ClipSource,
  target: RetargetTarget,
  options: ConversionOptions = {},
): Retargeted {
  const source = checkedSource(clip, known(options, CONVERSION_OPTIONS));
  const { cleanup = "none", ...corrections } = withoutUndefined(options);
  const isMade = (clipOf(clip).origin ?? "capture") !== "capture";
  const { space: raw, ...result } = core.api.retarget(
    ...source,
    {
      ...checkedTarget(target),
      outline: options.cleanup === "none" ? undefined : outlineOf(target),
    },
    cleanupIndex(options),
    isMade && cleanup === "none" && Object.keys(corrections).length === 0,
  );
  const analysis = fromRawAnalysis(result.source, source[0]);
  const { humanoid, warnings } = fromRawSearch(result.target);
  const { space, boneMap } = fromRawHints(raw);
  const units =
    target.rootScale === undefined
      ? undefined
      : check.positive(target.rootScale, "target.rootScale");
  const carried = picked(clipOf(clip), { name: 1, morphTracks: 1, gaze: 1, markers: 1 });
  return {
    ...result,
    clip: {
      ...result.clip,
      ...carried,
      space: withoutUndefined({ units, ...space }),
      boneMap,
      origin: "retargeted",
    },
    source: analysis,
    target: humanoid as Humanoid,
    warnings: [...analysis.warnings, ...result.warnings, ...warnings],
  };
}
