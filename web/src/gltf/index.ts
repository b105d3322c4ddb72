export { retargetForBvh } from "../core/bvh-body.js";
export { type CharacterAnimation, writeCharacter } from "./write-character.js";
export { type CharacterOptions, type GltfCharacter, readCharacter } from "./read-character.js";
export { clipToGlb, type GlbOptions } from "./skeleton-glb.js";
export { clipToVrma, type VrmaOptions } from "./vrma.js";
export { withMaterials } from "./with-materials.js";
