import type * as Any from "../play/index.js";
import type { Playable } from "./fit-clip.js";

export type Layer = Any.Layer<Playable>;
export type Blend = Any.Blend<Playable>;
export type Mix = Any.Mix<Playable>;
export type StateMachine = Any.StateMachine<Playable>;
export type MachineData = Any.MachineData<Playable>;

export { AnimatedBounds } from "./animated-bounds.js";
export { BodyMesh, type BodyMeshOptions } from "./body-mesh.js";
export { clipFromThree } from "./clip-from-three.js";
export { clipToThree } from "./clip-to-three.js";
export { cameraToThree } from "./camera.js";
export {
  characterFromThree,
  trackCharacter,
  type TrackedCharacter,
} from "./character-from-three.js";
export { characterToThree } from "./character-to-three.js";
export { Crowd } from "./crowd/crowd.js";
export type { Member } from "./crowd/member.js";
export { FlyMesh } from "./fly-mesh.js";
export type {
  BlendOptions,
  EventType,
  HeightAt,
  IkOptions,
  MixOptions,
  OnceOptions,
  PlayOptions,
  TransitionOptions,
} from "../play/index.js";
export { init } from "../play/on-core.js";
export { type LayerOptions, Player, type PlayerOptions } from "./player.js";
export type { MotionSource } from "./sources.js";
export {
  retargetClips,
  type RetargetDestination,
  retargetToThree,
  type ThreeRetargetOptions,
} from "./retarget.js";
export { fitCameraToClip } from "./fit-camera.js";
