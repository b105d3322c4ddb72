// Bundles dist/node/three-readers.js with the parts of three.js that it uses.
import { dirname, relative, resolve } from "node:path";

import { build } from "vite";

// These hold the loaded wasm and the error class, which must exist once.
const SHARED = /dist\/(core\/|three\/native\.js)/;

const keepSharedOutside = {
  name: "keep-shared-outside",
  enforce: "pre",
  resolveId(id, importer) {
    if (id.startsWith("meshoptimizer")) return { id, external: true };
    const path = importer && id.startsWith(".") ? resolve(dirname(importer), id) : "";
    if (SHARED.test(path)) return { id: relative("dist/node", path), external: true };
  },
};

await build({
  configFile: false,
  logLevel: "warn",
  plugins: [keepSharedOutside],
  // FBXLoader sizes a file's cameras by the window, and warns once for each vertex with a fifth weight.
  define: {
    "window.innerWidth": "1",
    "window.innerHeight": "1",
    "console.warn": "Boolean",
    "URL.createObjectURL": "String",
  },
  build: {
    outDir: "dist/node",
    emptyOutDir: false,
    target: "es2022",
    lib: { entry: "dist/node/three-readers.js", formats: ["es"], fileName: "three-readers-bundle" },
  },
});
