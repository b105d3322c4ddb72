export type { Animated } from "./adapter.js";
export { Animator } from "./animator.js";
export type { Blend, Mix } from "./blend.js";
export type { EventType, PlayEvent } from "./host.js";
export type { HeightAt, IkOptions, Point } from "./ik.js";
export { init } from "./init.js";
export type { Layer } from "./layer.js";
export type {
  BlendOptions,
  LayerOptions,
  MixOptions,
  OnceOptions,
  PlayOptions,
  TransitionOptions,
} from "./options.js";
export type { MachineData, StateData, StateMachine, TransitionData } from "./state-machine.js";
