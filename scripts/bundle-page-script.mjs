// Bundles dist/cozyclay/page-entry.js into the text that pageScript() sends into a page.
import { renameSync, writeFileSync } from "node:fs";

import { build } from "vite";

const OUTPUT = "dist/cozyclay/page-bundle.js";

// The package holds the wasm's base64 once, and pageScript() puts the two together.
const wasmFromVariable = {
  name: "wasm-from-variable",
  enforce: "pre",
  load(id) {
    if (id.endsWith("/core-embedded.js")) return "export default EMBEDDED_CORE;";
  },
  // A script has no URL, and Vite would inline the wasm file that init() finds by it.
  transform: (code) => code.replaceAll("import.meta.url", "undefined"),
};

const [{ output }] = await build({
  configFile: false,
  logLevel: "warn",
  plugins: [wasmFromVariable],
  build: {
    write: false,
    lib: { entry: "dist/cozyclay/page-entry.js", formats: ["iife"], name: "unused" },
  },
});
writeFileSync(`${OUTPUT}.tmp`, `export default ${JSON.stringify(output[0].code)};\n`);
renameSync(`${OUTPUT}.tmp`, OUTPUT);
