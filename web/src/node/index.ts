export { readBodyFolder } from "./body-folder.js";
export { readFlyPackFolder } from "./fly-pack.js";
export { readMotionFile } from "./motion-file.js";
export { type RenderResult, renderMotions } from "./render/batch.js";
export type { RenderExtra, RenderOptions, RenderProgress } from "./render/settings.js";
export { readRigFile, type RigFile } from "./rig-file.js";
