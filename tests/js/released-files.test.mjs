// Every file that a release wrote must open, whole, in every later one.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { init } from "marrow-motion/ik";
import { init as initTools } from "marrow-motion/tools";

import { assertClose } from "../support/assertions.mjs";
import { ROOT } from "../support/environment.mjs";
import { summariseFile } from "../support/released-files.mjs";
import { readJson } from "../support/rendering.mjs";

await Promise.all([init(), initTools()]);
const RELEASED = join(ROOT, "tests/released");

for (const version of readdirSync(RELEASED)) {
  for (const [name, expected] of Object.entries(readJson(RELEASED, version, "expected.json"))) {
    test(`${version}'s ${name} reads as it did`, async () => {
      const read = await summariseFile(join(RELEASED, version, name));
      for (const [path, value] of Object.entries(expected)) {
        if (typeof value === "number")
          assertClose(read[path], value, 1e-6 * (1 + Math.abs(value)), path);
        else assert.equal(read[path], value, path);
      }
    });
  }
}
