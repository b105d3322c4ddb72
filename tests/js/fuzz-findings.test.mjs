// The inputs that the fuzzer has found, through the package. scripts/fuzz.sh also starts from them.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as tools from "marrow-motion/tools";

import { assertRefused } from "../support/assertions.mjs";
import { ROOT } from "../support/environment.mjs";

await tools.init();

const FOUND = join(ROOT, "tests/fuzz/found");
const refusal = (read, code, pattern) => (bytes) => assertRefused(() => read(bytes), code, pattern);

const CHECKS = {
  "motion/far-root.npz": refusal(tools.readMotion, "bad-motion", /too far/),
  "rig/flat-parent.npz": refusal(tools.readRigArchive, "bad-rig", /cannot be posed/),
  "rig/zero-scale.npz": refusal(tools.readRigArchive, "bad-rig", /cannot be posed/),
  "take/far-joint.npz": refusal(tools.readMotion, "bad-motion", /too far/),
};

test("every input that was kept has its check", () => {
  const kept = readdirSync(FOUND).flatMap((target) =>
    readdirSync(join(FOUND, target)).map((name) => `${target}/${name}`),
  );
  assert.deepEqual(kept.sort(), Object.keys(CHECKS).sort());
});

for (const [path, check] of Object.entries(CHECKS)) {
  test(path, () => check(readFileSync(join(FOUND, path))));
}
