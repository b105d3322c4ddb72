export { mannequin, readRigArchive, sampleWalkBvh, writeRigArchive } from "./characters.js";
export { init } from "./native.js";
export { compressNpz, writeBvh } from "./writers.js";
