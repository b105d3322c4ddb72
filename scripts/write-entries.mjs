// Writes the files that package.json's `exports` name. Each passes on one module of dist/.
// An install that skipped the build has no code to say so, and Node's error shows only the missing
// path. So the name of their folder is the message.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { posix } from "node:path";

const FOLDER = "./dist/if-missing-reinstall-without-ignore-scripts/";

const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
for (const entry of Object.values(exports).filter((path) => path.startsWith(FOLDER))) {
  const name = entry.slice(FOLDER.length, -".js".length);
  const module = name.includes("/") ? `dist/${name}.js` : `dist/${name}/index.js`;
  const from = JSON.stringify(posix.relative(posix.dirname(entry), module));
  const hasDefault = /^export default /m.test(readFileSync(module, "utf8"));
  const text = `export * from ${from};\n${hasDefault ? `export { default } from ${from};\n` : ""}`;
  mkdirSync(posix.dirname(entry), { recursive: true });
  for (const path of [entry, entry.replace(/js$/, "d.ts")]) {
    if (!existsSync(path) || readFileSync(path, "utf8") !== text) writeFileSync(path, text);
  }
}
