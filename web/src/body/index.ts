export { bodyFromFiles } from "./body-files.js";
export { BodyModel } from "./body-model.js";
export { init } from "./native.js";
export type * from "./types.js";
