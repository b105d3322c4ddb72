export { writeBvh } from "./bvh.js";
export { mannequin, readRigArchive, sampleWalkBvh, writeRigArchive } from "./characters.js";
export { init } from "./native.js";
