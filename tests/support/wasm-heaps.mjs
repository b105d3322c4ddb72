// Takes hold of every wasm heap that starts after this import, so that a test can fill them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "./environment.mjs";

const FOLDER = join(ROOT, "dist/wasm");
// Emscripten grows by a fifth, which over a hundred growths would pass what wasm can address.
const GROWTH_PAGES = 128;

const heaps = [];
const { grow } = WebAssembly.Memory.prototype;

const glues = new WeakMap();
const { compile } = WebAssembly;

// The build shortens export names. The glue beside each wasm file knows them.
WebAssembly.compile = async (bytes) => {
  const file = readdirSync(FOLDER).find((name) =>
    readFileSync(join(FOLDER, name)).equals(new Uint8Array(bytes)),
  );
  const module = await compile(bytes);
  if (file) glues.set(module, readFileSync(join(FOLDER, file.replace(/wasm$/, "js")), "utf8"));
  return module;
};

WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(module, imports) {
    super(module, imports);
    if (!glues.has(module)) return;
    const exported = (name) =>
      this.exports[new RegExp(`\\b_${name}=wasmExports\\["(.+?)"`).exec(glues.get(module))[1]];
    heaps.push({ malloc: exported("malloc"), free: exported("free"), blocks: [] });
  }
};

/**
 * Fills every heap but for `spare` bytes. Growth is then refused or, with `mayGrow`, counted.
 * Returns the function that undoes this and gives the count.
 */
export function fillHeaps({ spare = 0, mayGrow = false }) {
  let growths = 0;
  WebAssembly.Memory.prototype.grow = () => {
    throw new RangeError("the test refuses to grow memory");
  };
  for (const { malloc, free, blocks } of heaps) {
    const kept = spare && malloc(spare);
    for (let size = 1 << 30; size >= 8; size >>= 1) {
      for (let block; (block = malloc(size));) blocks.push(block);
    }
    free(kept);
  }
  if (mayGrow) {
    WebAssembly.Memory.prototype.grow = function () {
      growths++;
      return grow.call(this, GROWTH_PAGES);
    };
  }
  return () => {
    WebAssembly.Memory.prototype.grow = grow;
    for (const { free, blocks } of heaps) blocks.splice(0).forEach((block) => free(block));
    return growths;
  };
}
