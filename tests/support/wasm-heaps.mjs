import { bodies } from "../../dist/body/native.js";
import { core } from "../../dist/core/native.js";
import { grad } from "../../dist/grad/native.js";
import { ik } from "../../dist/ik/native.js";
import { render } from "../../dist/render/native.js";
import { play } from "../../dist/play/native.js";
import { tools } from "../../dist/tools/native.js";

// Emscripten grows by a fifth, which over a hundred growths would pass what wasm can address.
const GROWTH_PAGES = 128;

const { grow } = WebAssembly.Memory.prototype;

/**
 * Fills every heap but for `spare` bytes. Without `mayGrow`, growth is then refused.
 * Returns the function that undoes this.
 */
export function fillHeaps({ spare = 0, mayGrow = false }) {
  const heaps = [core, tools, play, render, bodies, grad, ik].map(({ api }) => {
    return { malloc: api._malloc, free: api._free, blocks: [] };
  });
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
      return grow.call(this, GROWTH_PAGES);
    };
  }
  return () => {
    WebAssembly.Memory.prototype.grow = grow;
    for (const { free, blocks } of heaps) blocks.splice(0).forEach((block) => free(block));
  };
}
