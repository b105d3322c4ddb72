// Bundles the two readers that are made of other packages, so that users need install neither and
// bundlers meet no code for Node in them. Each is loaded only when a file needs it.
import { readFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";

import { build } from "vite";

function bundle(entry, outDir, fileName, plugins, define) {
  const lib = { entry, formats: ["es"], fileName };
  return build({
    configFile: false,
    logLevel: "warn",
    plugins: plugins.map((plugin) => ({ ...plugin, enforce: "pre" })),
    define,
    build: { outDir, emptyOutDir: false, target: "es2022", lib },
  });
}

/** A plugin that changes one piece of a pinned package, and fails if an update has moved it. */
function replacing(file, piece, replacement) {
  return {
    name: `replace in ${file}`,
    transform(code, id) {
      if (!id.endsWith(file)) return;
      if (!code.includes(piece)) throw new Error(`${file} no longer has ${piece}`);
      return code.replace(piece, replacement);
    },
  };
}

// These hold the loaded wasm and the error class, which must exist once.
const keepCoreOutside = {
  name: "keep the core outside",
  resolveId(id, importer) {
    const path = importer && id.startsWith(".") ? resolve(dirname(importer), id) : "";
    if (path.startsWith(resolve("dist/core")))
      return { id: relative("dist/io", path), external: true };
  },
};

const embedding = "URL.createObjectURL( new Blob( [ array ], { type: type } ) )";
await bundle(
  "dist/io/fbx-scene.js",
  "dist/io",
  "fbx-bundle",
  [keepCoreOutside, replacing("FBXLoader.js", embedding, "this.manager.embed(array)")],
  // The loader sizes a file's cameras by the window, and warns for each vertex with a fifth weight.
  { "window.innerWidth": "1", "window.innerHeight": "1", "console.warn": "Boolean" },
);

const DRACO = resolve("node_modules/draco3dgltf/draco_decoder_gltf");
const dracoEntry = {
  name: "the decoder with its wasm",
  load: (id) =>
    id === `${DRACO}.wasm`
      ? `import create from ${JSON.stringify(`${DRACO}_nodejs.js`)};
         const wasm = "${readFileSync(id, "base64")}";
         export default () => create({ wasmBinary: Uint8Array.from(atob(wasm), (c) => c.charCodeAt(0)) });`
      : undefined,
};
await bundle(
  `${DRACO}.wasm`,
  "dist/gltf",
  "draco-bundle",
  [dracoEntry, replacing("_nodejs.js", 'require("node:fs")', "{}")],
  { __filename: '""', __dirname: '""' },
);
