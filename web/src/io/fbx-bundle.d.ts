// scripts/bundle-readers.mjs writes this module into dist/io.
export * from "./fbx-scene.js";
