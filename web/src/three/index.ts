export { AnimatedBounds } from "./animated-bounds.js";
export { BodyMesh, type BodyMeshOptions } from "./body-mesh.js";
export { clipFromThree, clipToThree } from "./animation-clip.js";
export { cameraToThree } from "./camera.js";
export {
  characterFromThree,
  trackCharacter,
  type TrackedCharacter,
} from "./character-from-three.js";
export { characterToThree } from "./character-to-three.js";
export { Crowd } from "./crowd.js";
export { FlyMesh } from "./fly-mesh.js";
export type { Layer, PlayOptions } from "./layer.js";
export { init } from "./native.js";
export { type LayerOptions, Player } from "./player.js";
export { retargetToThree, type ThreeRetargetOptions } from "./retarget.js";
export { fitCameraToClip } from "./fit-camera.js";
