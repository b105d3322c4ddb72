// scripts/bundle-page-script.mjs writes this module into dist/cozyclay: page-entry.ts as one
// classic script, which finds the wasm in a variable named EMBEDDED_CORE.
declare const source: string;
export default source;
