import type { SourceOptions } from "../core/analysis.js";
import * as check from "../core/checks.js";
import { type BvhOptions, type PositionRule, readBvh } from "../core/clip.js";
import { MarrowError, type Warning } from "../core/error.js";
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
  /** Of a take. */
  take?: Take;
  /** Of a BVH file. */
  positionRule?: PositionRule;
  /** The performer's shape. Its hands and face are joints of the clip. */
  betas?: Float64Array;
  gender?: "female" | "male" | "neutral";
  /** Kimodo wrote it, so it was made on Kimodo's joints, whatever its betas. */
  fromKimodo?: boolean;
  warnings: Warning[];
}

const ZIP = [0x50, 0x4b];
const PICKLE = 0x80;

function readArchive(bytes: Uint8Array): Motion {
  const motion = tools.api.readMotionArchive(bytes);
  // A take is on a standard figure, which playback scales to the performer.
  const { personScale = 1 } = motion.take ?? {};
  const floor = motion.take && { floorHeight: 0 };
  return { ...motion, hints: { units: personScale, upAxis: "+Y", ...floor } };
}

/** Reads a BVH file, a Studio take, Kimodo's motion.npz or an AMASS file, told apart by content. */
export function readMotion(file: check.Bytes | string, options: BvhOptions = {}): Motion {
  check.object(options, "options");
  const content = typeof file === "string" ? file : check.bytes(file, "file");
  if (typeof content !== "string") {
    if (ZIP.every((byte, at) => content[at] === byte)) return readArchive(content);
    if (content[0] === PICKLE) {
      const message = "this is a pickle, which is never opened. Save its arrays with numpy.savez.";
      throw new MarrowError("unknown-motion", message);
    }
  }
  const { positionRule, warnings, ...clip } = readBvh(content, options);
  return { format: "bvh", clip, hints: {}, positionRule, warnings };
}

/** The options, with the motion's hints where they say nothing. */
export function withHints<T extends SourceOptions>(
  { hints }: Pick<Motion, "hints">,
  options: T,
): T {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...hints, ...Object.fromEntries(given) } as T;
}
