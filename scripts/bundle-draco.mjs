// Bundles Draco's decoder with its wasm, so that users need not install it and bundlers meet no
// code for Node in it. It is loaded only when a file needs it.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

import { build } from "vite";

const DRACO = resolve("node_modules/draco3dgltf/draco_decoder_gltf");
const FILE_READING = 'require("node:fs")';

const decoderWithItsWasm = {
  name: "the decoder with its wasm",
  enforce: "pre",
  load: (id) =>
    id === `${DRACO}.wasm`
      ? `import create from ${JSON.stringify(`${DRACO}_nodejs.js`)};
         const wasm = "${readFileSync(id, "base64")}";
         export default () => create({ wasmBinary: Uint8Array.from(atob(wasm), (c) => c.charCodeAt(0)) });`
      : undefined,
  transform(code, id) {
    if (id !== `${DRACO}_nodejs.js`) return;
    if (!code.includes(FILE_READING)) throw new Error(`${id} no longer has ${FILE_READING}`);
    return code.replace(FILE_READING, "{}");
  },
};

await build({
  configFile: false,
  logLevel: "warn",
  plugins: [decoderWithItsWasm],
  define: { __filename: '""', __dirname: '""' },
  build: {
    outDir: "dist/gltf",
    emptyOutDir: false,
    target: "es2022",
    lib: { entry: `${DRACO}.wasm`, formats: ["es"], fileName: "draco-bundle" },
  },
});
