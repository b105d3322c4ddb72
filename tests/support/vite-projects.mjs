// Small Vite projects in scratch folders.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** `files` are texts and `links` are targets, both by their paths in `root`. */
export function layOut(root, files, links = {}) {
  const placed = (path) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  for (const [path, text] of Object.entries(files)) writeFileSync(placed(path), text);
  for (const [path, target] of Object.entries(links)) symlinkSync(target, placed(path));
  return root;
}

/** Run in a page before its scripts: collects the memory of each wasm started synchronously. */
export function watchWasm() {
  globalThis.wasmMemories = [];
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(...args) {
      super(...args);
      const exported = Object.values(this.exports);
      globalThis.wasmMemories.push(exported.find((item) => item instanceof WebAssembly.Memory));
    }
  };
}
