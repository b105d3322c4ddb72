import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { build } from "vite";

import { ROOT, scratchFolder } from "./environment.mjs";

/** A production build by Vite, with no configuration, of a page that runs `script`. */
export async function bundleApp(t, script, external = []) {
  const root = scratchFolder(t);
  mkdirSync(join(root, "node_modules"));
  symlinkSync(ROOT, join(root, "node_modules", "marrow-motion"));
  writeFileSync(
    join(root, "index.html"),
    '<link rel="icon" href="/index.html"><script type="module" src="./main.js"></script>',
  );
  writeFileSync(join(root, "main.js"), script);
  const { output } = await build({
    root,
    configFile: false,
    logLevel: "warn",
    build: { write: false, rolldownOptions: { external } },
  });
  return Object.fromEntries(output.map((file) => [`/${file.fileName}`, file.code ?? file.source]));
}
