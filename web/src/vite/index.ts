import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

import type { Plugin } from "vite";

/** The Studio's files, each with the module in ../cozyclay that stands in for it. */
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

/** In an import's query, this asks for the Studio's file as it is. */
const ORIGINAL = "studio-original";

function isStudio(folder: string): boolean {
  const manifest = `${folder}/package.json`;
  if (!existsSync(manifest)) return false;
  return (JSON.parse(readFileSync(manifest, "utf8")) as { name?: string }).name === "cozyclay";
}

/** The source of a replaced module, or of the original behind it. Nothing for any other. */
async function sourceOf(id: string): Promise<string | undefined> {
  const [file, query] = id.replaceAll("\\", "/").split("?");
  const [ending, name] = REPLACEMENTS.find(([path]) => file.endsWith(path)) ?? [];
  if (!ending || !isStudio(file.slice(0, -ending.length))) return;
  const keys = [...new URLSearchParams(query).keys()];
  if (keys.includes(ORIGINAL)) return readFileSync(file, "utf8");
  // The dev server adds v and t. Any other key, such as raw, asks for something else.
  if (keys.some((key) => key !== "v" && key !== "t")) return;
  const ours = new URL(`../cozyclay/${name}.js`, import.meta.url);
  const names = Object.keys((await import(ours.href)) as object);
  // A named export hides the star's export of that name.
  return `export * from "./${basename(file)}?${ORIGINAL}";
export { ${names.join(", ")} } from ${JSON.stringify(fileURLToPath(ours))};`;
}

/** Runs CozyClay's Studio on Marrow. Exports that Marrow does not replace stay the Studio's own. */
export default function marrow(): Plugin {
  const name = "marrow-motion";
  let replaced = false;
  return {
    name,
    enforce: "pre",
    // The dev server bundles node_modules ahead of time, with a list of plugins of its own.
    config: () => ({
      optimizeDeps: { rolldownOptions: { plugins: [{ name, load: sourceOf }] } },
    }),
    async load(id) {
      const source = await sourceOf(id);
      replaced ||= source !== undefined;
      return source;
    },
    renderStart() {
      if (replaced) return;
      this.warn(
        'nothing was replaced: the build has no motion module of a package named "cozyclay".',
      );
    },
  };
}
