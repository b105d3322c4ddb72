import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT, scratchFolder } from "../support/environment.mjs";
import { output } from "../support/installing.mjs";

// A difference that only adds is fine: store it with `npm run api`. Any other breaks users.
test("the public API is the one on record", () => {
  const stored = readFileSync(join(ROOT, "tests/public-api.txt"), "utf8").trim();
  assert.deepEqual(
    output(ROOT, process.execPath, ["scripts/api-report.mjs"]).split("\n"),
    stored.split("\n"),
  );
});

test("the API reference is the one that the types give", (t) => {
  const [fresh, stored] = [scratchFolder(t), join(ROOT, "docs/reference")];
  output(ROOT, join(ROOT, "node_modules/.bin/typedoc"), ["--out", fresh]);
  const pages = readdirSync(fresh);
  assert.ok(pages.includes("io.md"));
  assert.deepEqual(readdirSync(stored), pages);
  for (const page of pages) {
    const isSame = readFileSync(join(stored, page)).equals(readFileSync(join(fresh, page)));
    assert.ok(isSame, `docs/reference/${page} is out of date: run npm run api`);
  }
});
