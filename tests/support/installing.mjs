// Installs the package as a user would, into folders outside the checkout.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { findProgram, ROOT } from "./environment.mjs";

const QUIET = ["--no-audit", "--no-fund", "--loglevel=error"];

/** Installs a fixture's own lock file, once. */
export function installFixture(folder) {
  const changed = (path) => statSync(join(folder, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed("node_modules/.package-lock.json") >= changed("package-lock.json")) return;
  execFileSync("npm", ["ci", "--ignore-scripts", ...QUIET], { cwd: folder });
}

/** An environment whose PATH has Node, npm and a shell, and no build tool or cache. */
export function bareEnvironment(folder) {
  const bin = join(folder, "bare-bin");
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  for (const name of ["npm", "npx", "sh"]) symlinkSync(findProgram(name), join(bin, name));
  const kept = Object.entries(process.env).filter(([name]) => !/^(MARROW|EM)_/.test(name));
  return { ...Object.fromEntries(kept), PATH: bin, XDG_CACHE_HOME: join(folder, "no-cache") };
}

/** A new project that depends on `what`, and has a script that prints the main job's result. */
export function createApp(folder, what, { env, flags = [] } = {}) {
  const app = join(folder, "app");
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), '{"type":"module"}');
  execFileSync("npm", ["install", "--prefer-offline", ...QUIET, ...flags, what], { cwd: app, env });
  copyFileSync(join(ROOT, "tests/install/main-job.mjs"), join(app, "main-job.js"));
  writeFileSync(
    join(app, "print.js"),
    'import { mainJob } from "./main-job.js"; console.log(await mainJob());',
  );
  return app;
}

export const output = (cwd, program, args, env) =>
  execFileSync(program, args, {
    cwd,
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
  }).trim();
