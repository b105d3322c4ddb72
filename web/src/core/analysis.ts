import {
  type BoneMap,
  fromRawSearch,
  type HumanoidSearch,
  type RawSearch,
  toRoles,
} from "./bone-map.js";
import * as check from "./checks.js";
import { checkedClip } from "./clip.js";
import { MAX_MAGNITUDE } from "./limits.js";
import { core } from "./native.js";
import { known, type OptionNames } from "./options.js";
import type { Clip } from "./types.js";

const METRES = { m: 1, dm: 0.1, cm: 0.01, mm: 0.001, in: 0.0254, ft: 0.3048, cmu: 0.0254 / 0.45 };
export const UNITS = /* @__PURE__ */ Object.keys(METRES) as (keyof typeof METRES)[];
export const AXES = ["+X", "+Y", "+Z", "-X", "-Y", "-Z"] as const;
const REST_POSES = ["T", "A", "arms-down", "degenerate"] as const;

export type Axis = (typeof AXES)[number];

/** What is known of a clip. Whatever is left out is detected. */
export interface SourceOptions {
  /** A name, or metres for one unit. */
  units?: keyof typeof METRES | number | undefined;
  upAxis?: Axis | undefined;
  /** The clip's axis that becomes +Z. */
  facing?: Axis | undefined;
  /** Along the up axis, in the clip's units. */
  floorHeight?: number | undefined;
  /** The rate that the frames were really taken at, when the file's is wrong. */
  fps?: number | undefined;
  boneMap?: BoneMap | undefined;
}

export const SOURCE_OPTIONS: OptionNames<SourceOptions> = {
  units: 1,
  upAxis: 1,
  facing: 1,
  floorHeight: 1,
  fps: 1,
  boneMap: 1,
};

/** What a clip's numbers mean. */
export interface ClipAnalysis extends HumanoidSearch {
  /** A unit's name, or "custom". */
  units: string;
  metresPerUnit: number;
  upAxis: Axis;
  restUpAxis: Axis;
  facing: Axis;
  floorHeight: number;
  fps: number;
  restPose: (typeof REST_POSES)[number] | "unknown";
  /** Column-major 4×4: from the clip's space to metres, with +Y up and the floor at zero. */
  toWorld: Float64Array;
}

export interface RawAnalysis extends Pick<
  ClipAnalysis,
  "metresPerUnit" | "floorHeight" | "toWorld"
> {
  search: RawSearch;
  up: Float64Array;
  restUp: Float64Array;
  facing: Float64Array;
  restPose: number;
}

export function axisVector(axis: Axis | undefined, name: string): number[] | undefined {
  if (axis === undefined) return undefined;
  const index = check.choice(axis, name, AXES);
  return [0, 1, 2].map((i) => (i === index % 3 ? Math.sign(2.5 - index) : 0));
}

export function axisName(vector: Float64Array | number[]): Axis {
  const index = vector.findIndex((component) => component !== 0);
  return AXES[vector[index] > 0 ? index : index + 3];
}

/** A checked clip and its options, as the wasm takes them. */
export function checkedSource(given: Clip, options: SourceOptions): [clip: Clip, hints: object] {
  const clip = checkedClip(given);
  const { units, upAxis, facing, floorHeight, fps, boneMap } = options;
  if (fps !== undefined) clip.frameTime = 1 / check.positive(fps, "fps");
  const metres =
    typeof units === "string" ? METRES[UNITS[check.choice(units, "units", UNITS)]] : units;
  const hints = {
    metresPerUnit: metres === undefined ? undefined : check.within(metres, "units", 1e-9, 1e9),
    up: axisVector(upAxis, "upAxis"),
    facing: axisVector(facing, "facing"),
    floorHeight:
      floorHeight === undefined
        ? undefined
        : check.within(floorHeight, "floorHeight", -MAX_MAGNITUDE, MAX_MAGNITUDE),
    roles: toRoles(boneMap, clip.jointNames),
  };
  return [clip, hints];
}

export function fromRawAnalysis(raw: RawAnalysis, clip: Clip): ClipAnalysis {
  const { metresPerUnit, floorHeight, toWorld, search } = raw;
  return {
    units: UNITS.find((name) => METRES[name] === metresPerUnit) ?? "custom",
    metresPerUnit,
    upAxis: axisName(raw.up),
    restUpAxis: axisName(raw.restUp),
    facing: axisName(raw.facing),
    floorHeight,
    fps: 1 / clip.frameTime,
    restPose: search.body ? REST_POSES[raw.restPose] : "unknown",
    toWorld,
    ...fromRawSearch(search),
  };
}

/** Detects a clip's units, axes, floor and bone map. One that is not humanoid is not refused. */
export function analyseClip(clip: Clip, options: SourceOptions = {}): ClipAnalysis {
  // One set of options often serves the analysis and then the conversion.
  const names = { ...SOURCE_OPTIONS, cleanup: 1 } as const;
  const source = checkedSource(clip, known(options, names));
  return fromRawAnalysis(core.api.analyseClip(...source), source[0]);
}
