import {
  type Axis,
  axisName,
  axisVector,
  type ClipAnalysis,
  type SourceOptions,
} from "../core/analysis.js";
import * as check from "../core/checks.js";
import { BVH_OPTIONS, type BvhOptions, type PositionRule, readBvh } from "../core/clip.js";
import { MarrowError, type Warning } from "../core/error.js";
import { known, type OptionNames } from "../core/options.js";
import type { Clip, Take } from "../core/types.js";
import { tools } from "./native.js";

export type MotionSkeleton =
  "cskel27" | "smplx22" | "smplx" | "smplh" | "smpl" | "somaskel30" | "somaskel77" | "g1skel34";

/** A motion from a file of any kind. */
export interface Motion {
  format: "bvh" | "take" | "kimodo" | "amass";
  /** +Y up and in metres, except that a BVH file keeps its own axes and units. */
  clip: Clip;
  /** What the format states, as options for `retarget`, `clipToTake` and `analyseClip`. */
  hints: SourceOptions;
  /** Absent for a BVH file, which brings its own. */
  skeleton?: MotionSkeleton;
  /** Of an AMASS file: the row-major 3×3 rotation that took its own axes to the clip's. */
  turn?: ArrayLike<number>;
  /** Of a take. */
  take?: Take;
  /** Of a BVH file. */
  positionRule?: PositionRule;
  /** The performer's shape. Its hands and face are joints of the clip. */
  betas?: Float64Array;
  /** vertices × 3: the performer's own `v_template`, in place of the model's. */
  restVertices?: Float64Array;
  /** frames × coefficients. */
  expressions?: Float64Array;
  gender?: "female" | "male" | "neutral";
  /** Kimodo wrote it, so it was made on Kimodo's joints, whatever its betas. */
  fromKimodo?: boolean;
  warnings: Warning[];
}

export interface MotionOptions extends BvhOptions {
  /** An AMASS file's own up axis. Detected by default. */
  upAxis?: Axis | undefined;
}

export const MOTION_OPTIONS: OptionNames<MotionOptions> = { ...BVH_OPTIONS, upAxis: 1 };

const ZIP = [0x50, 0x4b];
const PICKLE = 0x80;

function readArchive(bytes: Uint8Array, upAxis: Axis | undefined): Motion {
  const motion = tools.api.readMotionArchive(bytes, axisVector(upAxis, "upAxis"));
  // A take is on a standard figure, which playback scales to the performer.
  const { personScale = 1 } = motion.take ?? {};
  const floor = motion.take && { floorHeight: 0 };
  return { ...motion, hints: { units: personScale, upAxis: "+Y", ...floor } };
}

/** Reads a BVH file, a Studio take, Kimodo's motion.npz or an AMASS file, told apart by content. */
export function readMotion(file: check.Bytes | string, options: MotionOptions = {}): Motion {
  const { upAxis, ...reading } = known(options, MOTION_OPTIONS);
  const content = typeof file === "string" ? file : check.bytes(file, "file");
  if (typeof content !== "string") {
    if (ZIP.every((byte, at) => content[at] === byte)) return readArchive(content, upAxis);
    if (content[0] === PICKLE) {
      const message = "this is a pickle, which is never opened. Save its arrays with numpy.savez.";
      throw new MarrowError("unknown-motion", message);
    }
  }
  const { positionRule, warnings, ...clip } = readBvh(content, reading);
  return { format: "bvh", clip, hints: {}, positionRule, warnings };
}

function turned(
  axis: Axis | undefined,
  name: string,
  turn: (row: number, column: number) => number,
): Axis | undefined {
  const vector = axisVector(axis, name);
  const along = (row: number): number =>
    vector!.reduce((sum, value, column) => sum + value * turn(row, column), 0);
  return vector && axisName([0, 1, 2].map((row) => Math.round(along(row))));
}

/** Options in the file's own axes as options for the clip, with its hints where they say nothing. */
export function withHints<T extends SourceOptions>(
  { hints, turn }: Pick<Motion, "hints" | "turn">,
  options: T,
): T {
  const toClip = (row: number, column: number): number => turn![row * 3 + column];
  const axes = turn && {
    upAxis: turned(options.upAxis, "upAxis", toClip),
    facing: turned(options.facing, "facing", toClip),
  };
  const given = Object.entries({ ...options, ...axes }).filter(([, value]) => value !== undefined);
  return { ...hints, ...Object.fromEntries(given) } as T;
}

/** An analysis of the motion's clip, with the axes as the file has them. */
export function inFileAxes({ turn }: Pick<Motion, "turn">, analysis: ClipAnalysis): ClipAnalysis {
  if (!turn) return analysis;
  const toFile = (axis: Axis): Axis =>
    turned(axis, "axis", (row, column) => turn[column * 3 + row])!;
  return { ...analysis, upAxis: toFile(analysis.upAxis), facing: toFile(analysis.facing) };
}
