import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { assertBelow } from "../support/assertions.mjs";
import { bundleApp } from "../support/bundle.mjs";

test("an app that uses all of the core loads at most 150 kB, gzipped", async (t) => {
  const files = await bundleApp(
    t,
    'import * as marrow from "marrow-motion"; window.marrow = marrow;',
  );
  const sizes = Object.entries(files).map(([name, content]) => [name, gzipSync(content).length]);
  t.diagnostic(sizes.join("; "));
  assert.equal(sizes.filter(([name]) => name.endsWith(".wasm")).length, 1);
  assertBelow(
    sizes.reduce((total, [, size]) => total + size, 0),
    150_000,
    "the gzipped size",
  );
});
