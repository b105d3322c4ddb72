import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";

import { ESLint } from "eslint";

import { ROOT } from "../support/environment.mjs";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const filesIn = (folder, ending) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => ending.test(name))
    .map((name) => join(folder, name));
const matchesIn = (path, pattern) => Array.from(read(path).matchAll(pattern), (match) => match[1]);

test("a folder of src includes only those that the architecture lists before it", () => {
  const order = matchesIn("docs/architecture.md", /^\| `src\/(\w+)\/`/gm);
  assert.deepEqual(
    order.toSorted(),
    readdirSync(join(ROOT, "src")).filter((name) => !name.includes(".")),
  );
  const upward = filesIn("src", /\.(h|cpp)$/).flatMap((path) =>
    matchesIn(path, /^#include "(\w+)\//gm)
      .filter((folder) => order.indexOf(folder) > order.indexOf(path.split("/")[1]))
      .map((folder) => `${path}: ${folder}`),
  );
  assert.deepEqual(upward, []);
});

test("no TypeScript module imports itself by any way, types included", () => {
  const files = ["web/src", "web/studio/src"].flatMap((folder) => filesIn(folder, /\.ts$/));
  const importsOf = (path) =>
    matchesIn(path, /(?:from |import\()"(\.[^"]+)\.js"/g).flatMap((name) =>
      [".ts", ".d.ts"]
        .map((ending) => relative(ROOT, join(ROOT, dirname(path), name + ending)))
        .filter((file) => files.includes(file)),
    );
  const [done, cycles] = [new Set(), []];
  const visit = (path, trail) => {
    if (trail.includes(path))
      return cycles.push([...trail.slice(trail.indexOf(path)), path].join(" > "));
    if (done.has(path)) return;
    for (const next of importsOf(path)) visit(next, [...trail, path]);
    done.add(path);
  };
  for (const path of files) visit(path, []);
  assert.ok(done.size > 200);
  assert.deepEqual(cycles, []);
});

test("the lint keeps the command and the page on the public entries", async () => {
  const eslint = new ESLint({ cwd: ROOT });
  for (const [filePath, code] of [
    ["web/src/cli/report.ts", 'export * from "../core/checks.js";'],
    ["web/src/cli/report.ts", 'void import("../core/checks.js");'],
    ["web/studio/src/worker/latest.ts", 'export * from "../../../../dist/core/limits.js";'],
  ]) {
    const [{ messages }] = await eslint.lintText(code, { filePath });
    assert.match(
      messages.map(({ message }) => message).join(),
      /one of the package's entries/,
      code,
    );
  }
});

test("each code that the C++ fails with is in the ErrorCode type", () => {
  const declared = matchesIn("web/src/core/error-codes.ts", /"([a-z-]+)"/g);
  const used = ["src", "bindings"]
    .flatMap((folder) => filesIn(folder, /\.(h|cpp)$/))
    .flatMap((path) => matchesIn(path, /\bfail\(\s*"([a-z-]+)"/g));
  assert.ok(used.length > 100);
  assert.deepEqual(
    used.filter((code) => !declared.includes(code)),
    [],
  );
});

test("each entry is a module's own file", () => {
  const paths = Object.values(JSON.parse(read("package.json")).exports).filter((path) =>
    path.endsWith(".js"),
  );
  assert.ok(paths.length > 20);
  assert.deepEqual(
    paths.filter(
      (path) => !existsSync(join(ROOT, path.replace("dist", "web/src").replace(/js$/, "ts"))),
    ),
    [],
  );
});
