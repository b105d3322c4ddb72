// Emscripten writes this module into dist/wasm.
declare const start: (hooks: object) => unknown;
export default start;
