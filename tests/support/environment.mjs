import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const SHARED = join(ROOT, "..", "shared", "data");

/** Test options that skip with a reason when something is absent, except in CI, where it fails. */
function needs(present, what) {
  if (present) return {};
  if (process.env.CI === "true") throw new Error(`CI needs ${what}`);
  return { skip: `needs ${what}` };
}

export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export const CHROMIUM =
  process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");
/** The toolchain's Python, which has numpy. scripts/test.sh sets it. */
export const PYTHON = process.env.MARROW_PYTHON;

export const needsShared = () => needs(existsSync(SHARED), "the real data in ../shared");
export const needsChromium = () => needs(CHROMIUM, "Chromium on PATH, or CHROMIUM set");
export const needsProgram = (name) => needs(findProgram(name), `${name} on PATH`);
export const needsNumpy = () => needs(PYTHON, "MARROW_PYTHON, which npm test sets");

export const sharedPath = (...parts) => join(SHARED, ...parts);
export const readShared = (...parts) => readFileSync(sharedPath(...parts));

/** An empty folder that is removed when the test ends. */
export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "marrow-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A scratch folder that holds these contents, by their paths. */
export function folderWith(t, files) {
  const folder = scratchFolder(t);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const MARROW = join(ROOT, "dist/cli/marrow.js");

/** Runs the `marrow` command in a folder. */
export function runMarrow(cwd, ...args) {
  return spawnSync(process.execPath, [MARROW, ...args], { cwd, encoding: "utf8" });
}
