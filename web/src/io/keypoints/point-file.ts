// What every reader of keypoints gives.
import type { Warning } from "../../core/error.js";
import { checkLimit, MAX_JOINT_SAMPLES, MAX_KEYPOINT_FRAMES } from "../../core/limits.js";
import type { Unit } from "../../core/model.js";
import { refuse } from "../../ik/named-arrays.js";

/** One person, once. */
export interface PointTake {
  frameCount: number;
  /** frames × points × 3, with NaN where one is missing. */
  points: Float64Array;
  weights?: Float64Array | undefined;
}

export interface PointFile {
  takes: PointTake[];
  names?: string[] | undefined;
  fps?: number | undefined;
  units?: Unit | undefined;
  warnings?: Warning[];
}

export function refuseImagePoints(): never {
  return refuse(
    "these are 2D points in an image. They have no depth; lift them to 3D with a pose estimator first.",
  );
}

/** With every point missing. */
export function emptyTake(frameCount: number, pointCount: number, hasWeights: boolean): PointTake {
  if (frameCount === 0) refuse("it has no frames.");
  checkLimit(frameCount, MAX_KEYPOINT_FRAMES, "the number of frames");
  checkLimit(frameCount * pointCount, MAX_JOINT_SAMPLES, "frames times points");
  const samples = frameCount * pointCount;
  const points = new Float64Array(samples * 3).fill(NaN);
  return {
    frameCount,
    points,
    weights: hasWeights ? new Float64Array(samples).fill(1) : undefined,
  };
}
