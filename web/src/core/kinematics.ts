import * as check from "./checks.js";
import { core } from "./native.js";
import { known } from "./options.js";
import type { FloatArray } from "./types.js";

const WIDTHS = { matrix: 9, quaternion: 4, "axis-angle": 3, "6d": 6 };

/**
 * `matrix` is row-major 3×3, `quaternion` xyzw, `axis-angle` the axis times radians, and `6d` the
 * matrix's first two columns.
 */
export type RotationFormat = keyof typeof WIDTHS;

/** Converts a flat array of rotations. A Float32Array gives one; anything else a Float64Array. */
export function convertRotations(
  rotations: ArrayLike<number>,
  from: RotationFormat,
  to: RotationFormat,
  out?: FloatArray,
): FloatArray {
  const fromIndex = check.choice(from, "from", Object.keys(WIDTHS));
  const toIndex = check.choice(to, "to", Object.keys(WIDTHS));
  const count = check.rows(rotations, "rotations", WIDTHS[from]);
  const result = check.output(out, count * WIDTHS[to], rotations);
  core.api.convertRotations(rotations, fromIndex, toIndex, result);
  return result;
}

function frameCount(parents: ArrayLike<number>, rotations: ArrayLike<number>): number {
  const joints = check.integer(check.rows(parents, "parents", 1), "the joint count", 1);
  return check.rows(rotations, "rotations", joints * 9);
}

/** frames × joints matrices, from each in its parent's frame to each in the world's. */
export function toGlobalRotations(
  parents: ArrayLike<number>,
  local: ArrayLike<number>,
  out?: FloatArray,
): FloatArray {
  const result = check.output(out, frameCount(parents, local) * parents.length * 9, local);
  core.api.toGlobalRotations(parents, local, result);
  return result;
}

/** The inverse of `toGlobalRotations`. */
export function toLocalRotations(
  parents: ArrayLike<number>,
  global: ArrayLike<number>,
  out?: FloatArray,
): FloatArray {
  const result = check.output(out, frameCount(parents, global) * parents.length * 9, global);
  core.api.toLocalRotations(parents, global, result);
  return result;
}

export interface KinematicsOptions {
  /** frames × 3: where the first joint is. By default it stays at its offset. */
  rootPositions?: ArrayLike<number> | undefined;
  /** A factor for each joint's offset. */
  boneScale?: ArrayLike<number> | undefined;
  /** Receives the positions. */
  out?: FloatArray | undefined;
  /** Receives the global rotations, frames × joints × 9. */
  globalRotationsOut?: FloatArray | undefined;
}

/** World positions, frames × joints × 3, from frames × joints local row-major matrices. */
export function forwardKinematics(
  skeleton: { parents: ArrayLike<number>; offsets: ArrayLike<number> },
  rotations: ArrayLike<number>,
  options: KinematicsOptions = {},
): FloatArray {
  const { parents, offsets } = check.object(skeleton, "skeleton");
  const { rootPositions, boneScale, out, globalRotationsOut } = known(options, {
    rootPositions: 1,
    boneScale: 1,
    out: 1,
    globalRotationsOut: 1,
  });
  const frames = frameCount(parents, rotations);
  check.numbers(offsets, "skeleton.offsets", parents.length * 3);
  if (rootPositions !== undefined) check.numbers(rootPositions, "rootPositions", frames * 3);
  if (boneScale !== undefined) check.numbers(boneScale, "boneScale", parents.length);
  if (globalRotationsOut !== undefined) {
    check.output(globalRotationsOut, rotations.length, undefined, "globalRotationsOut");
  }
  const positions = check.output(out, rotations.length / 3, rotations);
  const input = { parents, offsets, rotations, rootPositions, boneScale };
  core.api.forwardKinematics(input, positions, globalRotationsOut);
  return positions;
}
