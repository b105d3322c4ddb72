import {
  checkedSource,
  type ClipAnalysis,
  fromRawAnalysis,
  SOURCE_OPTIONS,
  type SourceOptions,
} from "./analysis.js";
import {
  type BoneMap,
  fromRawSearch,
  type Humanoid,
  type HumanoidSearch,
  toRoles,
} from "./bone-map.js";
import * as check from "./checks.js";
import type { Warning } from "./error.js";
import { core } from "./native.js";
import { known, type OptionNames } from "./options.js";
import type { CleanupResult, Clip, Take } from "./types.js";

export const CLEANUPS = ["none", "feet", "video"] as const;

/** `none` is faithful, `feet` keeps planted feet planted, and `video` is the Studio's full pass. */
export type Cleanup = (typeof CLEANUPS)[number];

export interface ConversionOptions extends SourceOptions {
  /** `feet` by default. */
  cleanup?: Cleanup | undefined;
}

export const CONVERSION_OPTIONS: OptionNames<ConversionOptions> = { ...SOURCE_OPTIONS, cleanup: 1 };

/** A skeleton to retarget onto. A `Character` is one. */
export interface RetargetTarget {
  boneNames: string[];
  /** Each bone's parent, which comes before it, or -1. */
  boneParents: Int32Array;
  /** Each bone at rest in its parent's frame: column-major 4×4. */
  restMatrices: Float64Array;
  /** The lowest y of the mesh at rest, in the space that the roots are in. */
  soleHeight?: number | undefined;
  boneMap?: BoneMap | undefined;
}

export interface TakeConversion extends CleanupResult {
  take: Take;
  source: ClipAnalysis;
  warnings: Warning[];
}

export interface Retargeted extends CleanupResult {
  /** The bones that move and their ancestors, in their own local values. Scales stay the bones'. */
  clip: Clip;
  /** The target's bone for each of the clip's joints. */
  bones: Int32Array;
  source: ClipAnalysis;
  target: Humanoid;
  warnings: Warning[];
}

export function checkedTarget(target: RetargetTarget): object {
  const { boneParents, soleHeight } = check.object(target, "target");
  const bones = check.indices(boneParents, "target.boneParents");
  const boneNames = check.strings(target.boneNames, "target.boneNames", bones);
  return {
    boneNames,
    boneParents,
    restMatrices: check.numbers(target.restMatrices, "target.restMatrices", bones * 16),
    soleHeight:
      soleHeight === undefined ? undefined : check.finite(soleHeight, "target.soleHeight"),
    roles: toRoles(target.boneMap, boneNames),
  };
}

function cleanupIndex({ cleanup = "feet" }: ConversionOptions): number {
  return check.choice(cleanup, "cleanup", CLEANUPS);
}

/** Detects a target's bone map. One that is not humanoid is not refused. */
export function analyseTarget(target: RetargetTarget): HumanoidSearch {
  return fromRawSearch(core.api.analyseTarget(checkedTarget(target)));
}

/** Converts any humanoid clip to a Studio take. */
export function clipToTake(clip: Clip, options: ConversionOptions = {}): TakeConversion {
  const source = checkedSource(clip, known(options, CONVERSION_OPTIONS));
  const result = core.api.clipToTake(...source, cleanupIndex(options));
  return { ...result, source: fromRawAnalysis(result.source, source[0]) };
}

/** Puts any humanoid clip on any humanoid skeleton, which keeps its own units and facing. */
export function retarget(
  clip: Clip,
  target: RetargetTarget,
  options: ConversionOptions = {},
): Retargeted {
  const source = checkedSource(clip, known(options, CONVERSION_OPTIONS));
  const result = core.api.retarget(...source, checkedTarget(target), cleanupIndex(options));
  const analysis = fromRawAnalysis(result.source, source[0]);
  const { humanoid, warnings } = fromRawSearch(result.target);
  return {
    ...result,
    source: analysis,
    target: humanoid as Humanoid,
    warnings: [...analysis.warnings, ...warnings],
  };
}
