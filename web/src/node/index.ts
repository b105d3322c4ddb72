export { didYouMean } from "../core/options.js";
export { readBodyFolder } from "./body-folder.js";
export { convertFile, convertSet, type SetOptions } from "./convert.js";
export { type BatchOptions, type BatchResult, convertFiles } from "./convert-batch.js";
export {
  type Converted,
  type ConvertedClip,
  type ConvertOptions,
  OLD_CLIPS,
} from "./convert-options.js";
export type { ConvertResult } from "./convert-report.js";
export { type FileFit, fitFile, type FitFileOptions } from "./fit/index.js";
export { readFlyPackFolder } from "./fly-pack.js";
export { type MotionFileOptions, motionFiles } from "./motion-files.js";
export {
  type FileOptions,
  inspectFile,
  openFile,
  readMotionFile,
  readRigFile,
  type RigFile,
} from "./open-file.js";
export { planRender, renderMotions, type RenderPlan } from "./render/batch.js";
export {
  type CameraKey,
  RENDER_EXTRAS,
  type RenderExtra,
  type RenderOptions,
  type RenderProgress,
  type RenderResult,
} from "./render/options.js";
export type { Scene, SceneCharacter } from "./render/scene.js";
export { planScene, renderScene, type SceneOptions } from "./render/scene-set.js";
export type { SetEntry } from "./set-file.js";
export { skinFile, type Skinned, type SkinOptions } from "./skin.js";
export { packageVersion } from "./version.js";
