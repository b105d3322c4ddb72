export { didYouMean } from "../core/options.js";
export { readBodyFolder } from "./body-folder.js";
export {
  type BatchOptions,
  type Converted,
  convertFile,
  convertFiles,
  type ConvertOptions,
  type ConvertResult,
} from "./convert.js";
export { type FileFit, fitFile, type FitFileOptions } from "./fit/index.js";
export { readFlyPackFolder } from "./fly-pack.js";
export { motionFiles } from "./motion-files.js";
export {
  type FileOptions,
  inspectFile,
  openFile,
  readMotionFile,
  readRigFile,
  type RigFile,
} from "./open-file.js";
export { planRender, renderMotions } from "./render/batch.js";
export {
  RENDER_EXTRAS,
  type RenderExtra,
  type RenderOptions,
  type RenderProgress,
  type RenderResult,
} from "./render/settings.js";
export { skinFile, type Skinned, type SkinOptions } from "./skin.js";
export { packageVersion } from "./version.js";
