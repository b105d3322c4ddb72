export { cameraToThree } from "./camera.js";
export { characterFromThree } from "./character-from-three.js";
export { characterToThree } from "./character-to-three.js";
