import { axisVector, type SourceOptions } from "../core/analysis.js";
import * as check from "../core/checks.js";
import { BVH_OPTIONS, type BvhOptions, type PositionRule, readBvh } from "../core/clip.js";
import { MarrowError, type Warning } from "../core/error.js";
import type { Axis, BodyParameters, Clip } from "../core/model.js";
import { known, type OptionNames } from "../core/options.js";
import type { Take } from "../core/types.js";
import { tools } from "./native.js";

/** A motion from a BVH file or an npz. */
export interface Motion extends BodyParameters {
  format: "bvh" | "take" | "kimodo" | "amass";
  /** +Y up and in metres, except that a BVH file keeps its own axes and units. */
  clip: Clip;
  /** What the format states. It is the clip's `space` too. */
  hints: SourceOptions;
  /** Of a take. */
  take?: Take;
  /** Of a BVH file. */
  positionRule?: PositionRule;
  warnings: Warning[];
}

export interface MotionOptions extends BvhOptions {
  /** An AMASS file's own up axis. Detected by default. */
  upAxis?: Axis | undefined;
}

const MOTION_OPTIONS: OptionNames<MotionOptions> = { ...BVH_OPTIONS, upAxis: 1 };

const ZIP = [0x50, 0x4b];
const NPY = 0x93;
const PICKLE = 0x80;

function readArchive(bytes: Uint8Array, upAxis: Axis | undefined): Motion {
  const { format, clip, take, warnings, ...body } = tools.api.readMotionArchive(
    bytes,
    axisVector(upAxis, "upAxis"),
  );
  // A take is on a standard figure, which playback scales to the performer.
  const space = {
    units: take?.personScale ?? 1,
    upAxis: "+Y" as const,
    ...(take && { floorHeight: 0 }),
  };
  return {
    format,
    ...body,
    clip: { ...clip, space, body },
    hints: { ...space },
    ...(take && { take }),
    warnings,
  };
}

/** Reads a BVH file, a CozyClay take, Kimodo's motion.npz or SMPL parameters, told apart by content. */
export function readMotion(file: check.Bytes | string, options: MotionOptions = {}): Motion {
  const { upAxis, ...reading } = known(options, MOTION_OPTIONS);
  const content = typeof file === "string" ? file : check.bytes(file, "file");
  if (typeof content !== "string") {
    if (ZIP.every((byte, at) => content[at] === byte) || content[0] === NPY)
      return readArchive(content, upAxis);
    if (content[0] === PICKLE) {
      const message = "this is a pickle, which is never opened. Save its arrays with numpy.savez.";
      throw new MarrowError("unknown-motion", message);
    }
  }
  const { positionRule, warnings, ...clip } = readBvh(content, reading);
  return { format: "bvh", clip, hints: {}, positionRule, warnings };
}
