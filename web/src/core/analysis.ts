import { fromRawSearch, fromRoles, toRoles } from "./bone-map.js";
import { checkedClip, clipOf } from "./checked.js";
import * as check from "./checks.js";
import { MAX_MAGNITUDE } from "./limits.js";
import type { Axis, Clip, ClipSource, ClipSpace, Unit } from "./model.js";
import { core } from "./native.js";
import { known, type OptionNames, withoutUndefined } from "./options.js";
import type { RawAnalysis, RawHints } from "./raw-types.js";
import type { BoneMap, HumanoidSearch } from "./roles.js";

const METRES = { m: 1, dm: 0.1, cm: 0.01, mm: 0.001, in: 0.0254, ft: 0.3048, cmu: 0.0254 / 0.45 };
export const UNITS = /* @__PURE__ */ Object.keys(METRES) as readonly Unit[];
export const AXES = ["+X", "+Y", "+Z", "-X", "-Y", "-Z"] as const;
export const ORIGINS = ["capture", "character", "retargeted"] as const;
export const REST_POSES = ["T", "A", "arms-down", "degenerate"] as const;

/** What is known of a clip, in place of its own `space` and `boneMap`. The rest is detected. */
export interface SourceOptions extends ClipSpace {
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

export function axisVector(axis: Axis | undefined, name: string): number[] | undefined {
  if (axis === undefined) return undefined;
  const index = check.choice(axis, name, AXES);
  return [0, 1, 2].map((i) => (i === index % 3 ? Math.sign(2.5 - index) : 0));
}

export function axisName(vector: ArrayLike<number>): Axis {
  const index = Array.from(vector).findIndex((component) => component !== 0);
  return AXES[vector[index] > 0 ? index : index + 3];
}

/** A clip's own knowledge of itself, with the options over it. */
export function statedOf(clip: Clip, options: SourceOptions): SourceOptions {
  const space = known(
    clip.space ?? {},
    { units: 1, upAxis: 1, facing: 1, floorHeight: 1 },
    "clip.space",
  );
  const given = withoutUndefined(options);
  // A floor and a facing hold only along the up axis that they were stated for.
  const isTurned = given.upAxis !== undefined && given.upAxis !== space.upAxis;
  const maps = [clip.boneMap, given.boneMap].flatMap((map) =>
    map === undefined ? [] : withoutUndefined(check.object(map, "boneMap")),
  );
  const boneMap = maps.length > 0 ? (Object.assign({}, ...maps) as BoneMap) : undefined;
  return { ...(isTurned ? { units: space.units } : space), ...given, boneMap };
}

/** A checked clip and its options, as the wasm takes them. */
export function checkedSource(source: ClipSource, options: SourceOptions): [Clip, RawHints] {
  const clip = checkedClip(source);
  const { units, upAxis, facing, floorHeight, fps, boneMap } = statedOf(clipOf(source), options);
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
    origin: check.choice(clipOf(source).origin ?? "capture", "clip.origin", ORIGINS),
  };
  return [clip, hints];
}

/** The clip, carrying what the options say of it in place of what it said itself. */
export function correctClip<C extends Clip>(clip: C, options: SourceOptions): C {
  if (Object.values(known(options, SOURCE_OPTIONS)).every((value) => value === undefined))
    return check.object(clip, "clip");
  const [{ frameTime }] = checkedSource(clip, options);
  const { units, upAxis, facing, floorHeight, boneMap } = statedOf(clip, options);
  return {
    ...clip,
    frameTime,
    space: withoutUndefined({ units, upAxis, facing, floorHeight }),
    ...(boneMap && { boneMap }),
    ...((options.upAxis ?? options.facing ?? options.floorHeight) !== undefined && {
      isPlaced: false,
    }),
  };
}

export function fromRawHints({
  metresPerUnit,
  up,
  facing,
  floorHeight,
  roles,
}: RawHints): Pick<Clip, "space" | "boneMap"> {
  const space = {
    units: metresPerUnit,
    upAxis: up && axisName(up),
    facing: facing && axisName(facing),
    floorHeight,
  };
  return { space: withoutUndefined(space), ...(roles?.length && { boneMap: fromRoles(roles) }) };
}

/** A clip from a scene, with what the scene's conventions and its rest pose say of its space. */
export function withSceneSpace<C extends Clip>(clip: C): C {
  return { ...clip, space: fromRawHints(core.api.sceneSpace(...checkedSource(clip, {}))).space };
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
export function analyseClip(clip: ClipSource, options: SourceOptions = {}): ClipAnalysis {
  // One set of options often serves the analysis and then the conversion.
  const names = { ...SOURCE_OPTIONS, cleanup: 1 } as const;
  const source = checkedSource(clip, known(options, names));
  return fromRawAnalysis(core.api.analyseClip(...source), source[0]);
}
