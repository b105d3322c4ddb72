// scripts/bundle-three-readers.mjs writes this module into dist/node.
export * from "./three-readers.js";
