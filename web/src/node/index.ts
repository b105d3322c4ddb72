export { readBodyFolder } from "./body-folder.js";
export { type RenderResult, renderMotions } from "./render/batch.js";
export type { RenderExtra, RenderOptions, RenderProgress } from "./render/settings.js";
export { readRigFile, type RigFile } from "./rig-file.js";
