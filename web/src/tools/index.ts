export { mannequin, readRigArchive, sampleWalkBvh, writeRigArchive } from "./characters.js";
export { type Motion, type MotionOptions, type MotionSkeleton, readMotion } from "./motion.js";
export { init } from "./native.js";
export { compressNpz, writeBvh } from "./writers.js";
export {
  type FootMeasures,
  measureFeet,
  measureTarget,
  type TargetMeasures,
  withRestFrame,
} from "./retarget-aids.js";
export { fitCameraToFrames } from "./fit-frames.js";
