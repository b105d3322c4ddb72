import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { ROOT, scratchFolder } from "../support/environment.mjs";
import { createApp, output } from "../support/installing.mjs";
import { mainJob } from "./main-job.mjs";

test("an install from a git URL builds, and does the main job", async (t) => {
  const app = createApp(scratchFolder(t), `git+${pathToFileURL(ROOT)}`);
  assert.equal(output(app, process.execPath, ["print.js"]), await mainJob());
  assert.match(output(app, "npx", ["marrow", "--help"]), /convert/);
});
