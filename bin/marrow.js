#!/usr/bin/env node
import { existsSync } from "node:fs";

const command = new URL("../dist/cli/marrow.js", import.meta.url);
if (existsSync(command)) {
  void import(command.href);
} else {
  console.error(
    "marrow: this copy was installed without its build. Install it again without --ignore-scripts, or from a packed tarball. In a clone, run `npm run build`.",
  );
  process.exitCode = 1;
}
