import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "./environment.mjs";

/** Runs a script of tests/blender. */
export function runBlender(script, ...args) {
  const flags = ["-b", "--factory-startup", "--python-exit-code", "1"];
  // Blender would take the toolchain's Python, which is first on the path, for its own.
  const PATH = existsSync("/usr/bin/blender") ? "/usr/bin:/bin" : process.env.PATH;
  execFileSync("blender", [...flags, "-P", join(ROOT, "tests/blender", script), "--", ...args], {
    env: { ...process.env, PATH },
    stdio: "pipe",
  });
}
