import type { Warning } from "../../core/error.js";
import type { BodyPlan } from "../types.js";

/** Tracked 3D points over time, in any frame and units. */
export interface Recording {
  frameCount: number;
  /** frames × points × 3, with NaN where a point was not seen. */
  points: ArrayLike<number>;
  /** Without names, the points are all of the skeleton's or the plan's, in its order. */
  pointNames?: readonly string[] | undefined;
  /** For each point, or each point of each frame. One that is not above zero means not seen. */
  weights?: ArrayLike<number> | undefined;
  /** Laid out as `weights`: 1 where a point is not on this animal, as after an amputation. */
  absent?: ArrayLike<number> | undefined;
}

/** A fitted recording, in its own frame and units. What could not be fitted is NaN. */
export interface KeypointFit {
  frameCount: number;
  angleNames: string[];
  /** frames × angles, in radians. */
  angles: Float64Array;
  pointNames: string[];
  /** frames × points × 3: where the model has each point. */
  modelPoints: Float64Array;
  /** frames × points: from each seen point to the model's. */
  distances: Float64Array;
  /** The median distance, without the approximate points: in each frame, and over all. */
  frameResiduals: Float64Array;
  residual: number;
  /** Where the plan's origin is: frames × 3, and frames × xyzw. */
  rootPositions: Float64Array;
  rootRotations: Float64Array;
  /** 1 for a frame whose last step was within the tolerances. */
  converged: Uint8Array;
  /** The recording's units in one of the model's. */
  bodyScale: number;
  /** By chain: its size beside the model's, and its base's shift in the model's frame. */
  chainScales: Record<string, number>;
  chainOffsets: Record<string, number[]>;
  plan: BodyPlan;
  warnings: Warning[];
}
