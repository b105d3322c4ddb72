export {
  fitFly,
  fitRecording,
  type FlyPlanOptions,
  type KeypointFitOptions,
  planFly,
} from "./fit.js";
export type { FlyMarker, FlyModelOptions } from "./model.js";
export { FlyOverlay, type FlyPoses } from "./overlay.js";
export type { FlyPackOptions } from "./pack-files.js";
export { type FlyPack, readFlyPack } from "./pack.js";
export { readRecording } from "./recording.js";
export type { PointSkeleton } from "./skeleton.js";
export type { KeypointFit, Recording } from "./types.js";
export { writeFit } from "./write-fit.js";
