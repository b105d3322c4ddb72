import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

import type { Plugin } from "vite";

/** CozyClay's files, each with the module in ../cozyclay that stands in for it. */
const REPLACEMENTS = Object.entries({
  "/src/ardy/convert.js": "convert",
  "/src/ardy/cskel27.js": "cskel27",
  "/src/ardy/motion-calibration.js": "motion-calibration",
  "/src/ardy/npz.js": "npz",
  "/src/ardy/playback.js": "playback",
  "/src/ardy/retime.js": "retime",
  "/tools/ardy/bvh-cskel27.mjs": "bvh-cskel27",
  "/tools/ardy/npz.mjs": "npz-writer",
  "/tools/ardy/smpl-cskel27.mjs": "smpl-cskel27",
  "/tools/kimodo/soma77-to-cskel27.mjs": "soma77-to-cskel27",
});

type Warner = { warn(message: string): void };

/** In an import's query, this asks for CozyClay's file as it is. */
const ORIGINAL = "studio-original";

/** The versions whose modules the stand-ins match. 3.0.0 has no npz takes. */
const KNOWN_VERSIONS = "1.8.1 up to, but not including, 3.0.0";

function isKnown(version: string): boolean {
  const [major, minor, patch] = /^(\d+)\.(\d+)\.(\d+)/.exec(version)?.slice(1).map(Number) ?? [];
  return major === 2 || (major === 1 && (minor > 8 || (minor === 8 && patch >= 1)));
}

/** CozyClay's version, if this is its folder. */
function studioVersion(folder: string): string | undefined {
  const manifest = `${folder}/package.json`;
  if (!existsSync(manifest)) return;
  const { name, version } = JSON.parse(readFileSync(manifest, "utf8")) as Record<string, unknown>;
  return name === "cozyclay" ? String(version) : undefined;
}

/**
 * CozyClay 2 poses a take whose trail was edited by rules of its own. Each side measures a rig when
 * it first sees it, so both must see it before either moves it.
 */
function sharedPlayback(ours: string, original: string): string {
  return `import * as marrow from ${ours};
import * as studio from ${original};
const seen = new WeakSet();
export function applyMotionFrame(rig, motion, ...rest) {
  if (rig && motion && !seen.has(rig)) {
    for (const side of [marrow, studio]) side.motionBones?.(rig);
    seen.add(rig);
  }
  return (motion?.trailRetarget ? studio : marrow).applyMotionFrame(rig, motion, ...rest);
}`;
}

async function standIn(file: string, name: string): Promise<string> {
  const url = new URL(`../cozyclay/${name}.js`, import.meta.url);
  const ours = JSON.stringify(fileURLToPath(url));
  const original = JSON.stringify(`./${basename(file)}?${ORIGINAL}`);
  const names = Object.keys((await import(url.href)) as object);
  // A named export hides the star's export of that name.
  return `export * from ${original};
export { ${names.filter((key) => key !== "applyMotionFrame").join(", ")} } from ${ours};
${name === "playback" ? sharedPlayback(ours, original) : ""}`;
}

/** Runs CozyClay on Marrow. Exports that Marrow does not replace stay CozyClay's own. */
export default function marrow(): Plugin {
  const name = "marrow-motion";
  let root = ".";
  let replaced = false;
  const refusedVersions = new Set<string>();

  const mayReplace = (folder: string, context: Warner): boolean => {
    const version = studioVersion(folder);
    if (version === undefined || isKnown(version)) return version !== undefined;
    if (refusedVersions.has(version)) return false;
    refusedVersions.add(version);
    context.warn(
      `nothing was replaced: this is CozyClay ${version}, and Marrow stands in for ${KNOWN_VERSIONS}.`,
    );
    return false;
  };

  /** The source of a replaced module, or of the original behind it. Nothing for any other. */
  async function load(this: Warner, id: string): Promise<string | undefined> {
    const [file, query] = id.replaceAll("\\", "/").split("?");
    const [ending, module] = REPLACEMENTS.find(([path]) => file.endsWith(path)) ?? [];
    if (!ending || !module || !mayReplace(file.slice(0, -ending.length), this)) return;
    const keys = [...new URLSearchParams(query).keys()];
    if (keys.includes(ORIGINAL)) return readFileSync(file, "utf8");
    // The dev server adds v and t. Any other key, such as raw, asks for something else.
    if (keys.some((key) => key !== "v" && key !== "t")) return;
    replaced = true;
    return standIn(file, module);
  }

  return {
    name,
    enforce: "pre",
    // The dev server bundles node_modules ahead of time, with a list of plugins of its own.
    config: () => ({ optimizeDeps: { rolldownOptions: { plugins: [{ name, load }] } } }),
    configResolved: (config) => void (root = config.root),
    // A later CozyClay may have none of the files that would be replaced.
    buildStart() {
      for (const folder of [root, `${root}/node_modules/cozyclay`]) mayReplace(folder, this);
    },
    load,
    renderStart() {
      if (replaced || refusedVersions.size > 0) return;
      this.warn(
        'nothing was replaced: the build has no motion module of a package named "cozyclay".',
      );
    },
  };
}
