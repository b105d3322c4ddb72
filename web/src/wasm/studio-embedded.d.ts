// scripts/build.sh writes this module into dist/wasm: studio.wasm in base64.
declare const base64: string;
export default base64;
