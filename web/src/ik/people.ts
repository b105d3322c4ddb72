import { checkedClip, checkedSkeleton, NO_END_SITES } from "../core/checked.js";
import * as check from "../core/checks.js";
import { restClip } from "../core/clip.js";
import type { Clip, Skeleton } from "../core/model.js";
import { known, withoutSlips } from "../core/options.js";
import { checkedKeypoints, jointIndex } from "./keypoints.js";
import { ik } from "./native.js";
import { checkedPoses, planFile, planNames } from "./plan.js";
import { type ProgressOptions, withProgress } from "./progress.js";
import type { BodyPlan, Keypoints, PlanSource, Poses, SkeletonFit } from "./types.js";

/** A clip, or a skeleton alone, such as `cskel27()`. A clip's motion tells how its joints bend. */
export type SkeletonSource =
  Clip | (Pick<Skeleton, "jointNames" | "parents" | "offsets"> & Partial<Skeleton>);

const BONE_LENGTHS = ["measured", "scaled", "skeleton"] as const;

export interface ClipRate {
  /** The rate of the frames. 30 by default. */
  fps?: number | undefined;
}

export interface SkeletonFitOptions extends ClipRate, ProgressOptions {
  /**
   * `measured`, the default, takes each bone's length from the keypoints. `scaled` keeps the
   * skeleton's proportions at the keypoints' size, and `skeleton` keeps its lengths.
   */
  boneLengths?: (typeof BONE_LENGTHS)[number] | undefined;
}

function asClip(skeleton: SkeletonSource): Clip {
  const source = check.object(skeleton, "skeleton");
  if ("rotations" in source) return checkedClip(source);
  return restClip(checkedSkeleton({ ...NO_END_SITES, ...source }, "skeleton"));
}

function frameTimeOf({ fps = 30 }: ClipRate): number {
  return 1 / check.positive(fps, "fps");
}

/** A free body with the skeleton's joints, and three hinges in each that has children. */
export function planFromSkeleton(skeleton: SkeletonSource): BodyPlan {
  return JSON.parse(ik.api.planFromSkeleton(asClip(skeleton))) as BodyPlan;
}

/**
 * Any plan's poses as a clip, in the plan's units and axes. A NaN holds the value before it.
 *
 * From a plan and keypoints to motion, as `marrow fit --plan` needs: make a `Solver`,
 * call `alignRoot` and `solve` with the keypoints, and pass the fit here.
 */
export function fitToClip(plan: PlanSource, fit: Poses, options: ClipRate = {}): Clip {
  const file = planFile(plan);
  const poses = checkedPoses(fit, planNames(file).angleNames.length);
  check.integer(poses.frameCount, "the frame count", 1);
  return ik.api.posesToClip(file, poses, frameTimeOf(known(options, { fps: 1 })));
}

/** Turns 3D keypoints of some of a skeleton's joints into a clip, and bridges their gaps. */
export function fitSkeleton(
  skeleton: SkeletonSource,
  keypoints: Pick<Keypoints, "names" | "points" | "weights">,
  options: SkeletonFitOptions = {},
): SkeletonFit {
  const source = asClip(skeleton);
  const { names, points, weights } = withoutSlips(
    keypoints,
    ["names", "points", "weights"],
    "keypoints",
  );
  const { boneLengths = "measured" } = known(options, { fps: 1, boneLengths: 1, onProgress: 1 });
  const checked = checkedKeypoints({ names, points, weights }, jointIndex(source.jointNames));
  const [frameTime, lengths] = [
    frameTimeOf(options),
    check.choice(boneLengths, "boneLengths", BONE_LENGTHS),
  ];
  return withProgress(options, checked.frameCount, (report) =>
    ik.api.fitSkeleton(source, checked, frameTime, lengths, report),
  );
}
