import type { OptionNames } from "../../core/options.js";
import type { FlyPlanOptions, KeypointFitOptions } from "../../ik/fly/fit.js";
import type { SkeletonFitOptions } from "../../ik/people.js";

export interface OverlayOptions {
  /** A PNG's path. */
  file: string;
  frame?: number | undefined;
  /** Parts of the mesh not to draw. */
  hide?: string[] | undefined;
  azimuthDeg?: number | undefined;
  elevationDeg?: number | undefined;
}

/** These are the flags of `marrow fit`. With neither `model` nor `plan`, the points are a person's. */
export interface FitFileOptions {
  /** A fly pack's folder. */
  model?: string | undefined;
  /** A body plan in JSON, or a BVH file. */
  plan?: string | undefined;
  /** With neither: the order of the points, where that is not detected. */
  layout?: string | undefined;
  /** An .npz, a .csv or a .bvh. */
  out: string;
  planOut?: string | undefined;
  plot?: string | undefined;
  force?: boolean | undefined;
  fps?: number | undefined;
  pointNames?: string[] | undefined;
  absent?: string[] | undefined;
  solving?: Omit<KeypointFitOptions, "onProgress"> | undefined;
  onProgress?: ((done: number, total: number) => void) | undefined;

  /** The rest of these are for a `model`. */
  planning?: FlyPlanOptions | undefined;
  /** A file of bounds and markers. */
  overrides?: string | undefined;
  modelName?: string | undefined;
  skeleton?: string | undefined;
  overlay?: OverlayOptions | undefined;

  /** These two are for a BVH file. */
  boneLengths?: SkeletonFitOptions["boneLengths"];
  encoding?: string | undefined;
}

export const FIT_FILE_OPTIONS: OptionNames<FitFileOptions> = {
  ...{ model: 1, plan: 1, out: 1, planOut: 1, plot: 1, force: 1, fps: 1, pointNames: 1, absent: 1 },
  ...{
    solving: 1,
    onProgress: 1,
    planning: 1,
    overrides: 1,
    modelName: 1,
    skeleton: 1,
    overlay: 1,
  },
  ...{ boneLengths: 1, encoding: 1, layout: 1 },
};
