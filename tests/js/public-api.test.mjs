import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT } from "../support/environment.mjs";
import { output } from "../support/installing.mjs";

// A difference that only adds is fine: store it with `npm run api`. Any other breaks users.
test("the public API is the one on record", () => {
  const stored = readFileSync(join(ROOT, "tests/public-api.txt"), "utf8").trim();
  assert.deepEqual(
    output(ROOT, process.execPath, ["scripts/api-report.mjs"]).split("\n"),
    stored.split("\n"),
  );
});
