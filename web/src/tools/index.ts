export { mannequin, readRigArchive, sampleWalkBvh, writeRigArchive } from "./characters.js";
export {
  clipInPlace,
  type InPlace,
  loopClip,
  type Looped,
  mirrorClip,
  resampleClip,
  withRootMotion,
} from "./edits.js";
export { type Motion, type MotionOptions, readMotion } from "./motion.js";
export { init } from "./native.js";
export { compressNpz, writeBvh } from "./writers.js";
export { type FootMeasures, measureFeet, withRestFrame } from "./retarget-aids.js";
export type { MotionSkeleton } from "../core/model.js";
export { measureTarget, type TargetMeasures } from "../core/retarget.js";
export { fitCameraToFrames } from "./fit-frames.js";
