export * from "./fly/index.js";
export { init } from "./native.js";
export {
  type ClipRate,
  fitSkeleton,
  fitToClip,
  planFromSkeleton,
  type SkeletonFitOptions,
  type SkeletonSource,
} from "./people.js";
export { planNames, planPositions, readBodyPlan, writeBodyPlan } from "./plan.js";
export { type SolveOptions, Solver } from "./solver.js";
export type * from "./types.js";
