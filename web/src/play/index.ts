export type { Animated } from "./adapter.js";
export { Animator } from "./animator.js";
export type { Layer, PlayOptions } from "./layer.js";
export type { LayerOptions } from "./layer-stack.js";
export { init } from "./init.js";
