import type { Layer as AnyLayer } from "../play/layer.js";
import type { Playable } from "./bind-clip.js";

export type Layer = AnyLayer<Playable>;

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
export { Crowd } from "./crowd.js";
export { FlyMesh } from "./fly-mesh.js";
export type { PlayOptions } from "../play/layer.js";
export { init } from "../play/on-core.js";
export { type LayerOptions, Player } from "./player.js";
export type { MotionSource } from "./sources.js";
export {
  retargetClips,
  type RetargetDestination,
  retargetToThree,
  type ThreeRetargetOptions,
} from "./retarget.js";
export { fitCameraToClip } from "./fit-camera.js";
