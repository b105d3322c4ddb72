import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { assertBelow } from "../support/assertions.mjs";
import { bundleApp } from "../support/bundle.mjs";

/** Gzipped bytes by file, of an app that uses all of some entries. three.js is not counted. */
async function sizesOf(t, ...entries) {
  const lines = entries.map(
    (entry, at) => `import * as e${at} from "${entry}"; window.e${at} = e${at};`,
  );
  const files = await bundleApp(t, lines.join("\n"), [/^three($|\/)/]);
  return Object.entries(files).map(([name, content]) => [name, gzipSync(content).length]);
}

function assertWithin(t, sizes, budget) {
  t.diagnostic(sizes.join("; "));
  assertBelow(
    sizes.reduce((total, [, size]) => total + size, 0),
    budget,
    "the gzipped size",
  );
}

const wasmCount = (sizes) => sizes.filter(([name]) => name.endsWith(".wasm")).length;

test("/play alone loads at most 120 kB", async (t) => {
  const sizes = await sizesOf(t, "marrow-motion/play");
  assert.equal(wasmCount(sizes), 1);
  assertWithin(t, sizes, 120_000);
});

test("/three with the core's retargeting loads at most 300 kB", async (t) => {
  const sizes = await sizesOf(t, "marrow-motion/three", "marrow-motion");
  assert.equal(wasmCount(sizes), 1);
  // A crowd loads these when it first meets a camera, or WebGPURenderer.
  const later = sizes.filter(([name]) => /\/(simplify|tsl)-/.test(name));
  assert.equal(later.length, 2);
  assertWithin(t, later, 20_000);
  assertWithin(
    t,
    sizes.filter((each) => !later.includes(each)),
    300_000,
  );
});

test("opening an FBX adds at most 120 kB to /io, in files of its own", async (t) => {
  const sizes = (await sizesOf(t, "marrow-motion/io")).filter(([name]) => /\/fbx[^/]*$/.test(name));
  assert.equal(wasmCount(sizes), 1);
  assert.ok(sizes.length > 1);
  assertWithin(t, sizes, 120_000);
});
