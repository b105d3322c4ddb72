export * from "./fly/index.js";
export { type Landmark, type Landmarks, LivePose, type LivePoseOptions } from "./live-pose.js";
export { init } from "./native.js";
export {
  type ClipRate,
  fitSkeleton,
  fitToClip,
  planFromSkeleton,
  type SkeletonFitOptions,
  type SkeletonSource,
} from "./people.js";
export { clipFromKeypoints, type PersonOptions } from "./person.js";
export { planNames, planPositions, readBodyPlan, writeBodyPlan } from "./plan.js";
export { type SolveOptions, Solver } from "./solver.js";
export type * from "./types.js";
