export {
  analyseClip,
  AXES,
  correctClip,
  UNITS,
  type ClipAnalysis,
  type SourceOptions,
} from "./analysis.js";
export type { BoneMap, Humanoid, HumanoidSearch, Role, RoleEvidence } from "./roles.js";
export {
  boxContact,
  parseBox,
  parseSceneBox,
  type SceneBoxRecord,
  sceneBoxRecord,
  takeContact,
} from "./boxes.js";
export { type Camera, type Position, projectPoints, translateCamera } from "./camera.js";
export { cameraFromRecord, type CameraRecord, cameraToRecord } from "./camera-record.js";
export type { Bytes } from "./checks.js";
export {
  type BvhClip,
  type BvhOptions,
  jointPositions,
  type PositionRule,
  readBvh,
  retimeClip,
  sliceClip,
} from "./clip.js";
export type { ErrorCode } from "./error-codes.js";
export { MarrowError, type Warning } from "./error.js";
export type { PlaybackOptions } from "./frame-input.js";
export { fitCamera, fitCameraToPoints, type FramingOptions } from "./framing.js";
export {
  convertRotations,
  forwardKinematics,
  type KinematicsOptions,
  type RotationFormat,
  toGlobalRotations,
  toLocalRotations,
} from "./kinematics.js";
export type * from "./model.js";
export { init } from "./native.js";
export { listNpz, type NpzMemberInfo, readNpy, readNpz, writeNpy, writeNpz } from "./numpy.js";
export type { Dtype, NdArray, NdArrayInput, NdData } from "./raw-array.js";
export {
  analyseTarget,
  type Cleanup,
  CLEANUPS,
  clipToTake,
  type ConversionOptions,
  retarget,
  type Retargeted,
  type TakeConversion,
} from "./retarget.js";
export { Rig } from "./rig.js";
export type { WasmSource } from "./runtime.js";
export { Skin } from "./skin.js";
export { cskel27, parsePlacement, placeTake, readTake, retimeTake, writeTake } from "./take.js";
export { type Span, trimClip } from "./trim.js";
export type * from "./types.js";
