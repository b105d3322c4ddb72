import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";

import { sampleWalkBvh } from "marrow-motion/tools";
import { build } from "vite";

import { openPage } from "../support/browser.mjs";
import { needsChromium, ROOT, scratchFolder } from "../support/environment.mjs";
import { bareEnvironment, createApp, installFixture, output } from "../support/installing.mjs";
import { Y_BOT } from "../support/rendering.mjs";
import { layOut } from "../support/vite-projects.mjs";
import { mainJob } from "./main-job.mjs";

const FIXTURE = join(import.meta.dirname, "tools");
const WASM_FILES = ["core", "tools", "render", "grad", "ik", "body"];
const STRICT = { "content-security-policy": "script-src 'self' 'wasm-unsafe-eval'" };

installFixture(FIXTURE);
const expected = await mainJob();
const folder = fs.mkdtempSync(join(tmpdir(), "marrow-"));
after(() => fs.rmSync(folder, { recursive: true }));
const pack = ["pack", "--ignore-scripts", "--json", "--pack-destination", folder];
const [packed] = JSON.parse(output(ROOT, "npm", pack));
const tarball = join(folder, packed.filename);
const env = bareEnvironment(folder);
const app = createApp(folder, tarball, { env });

const IN_PAGE_AND_WORKER = (urls) => ({
  "job.js": `import { mainJob } from "./main-job.js"; ${urls ?? "const urls = {};"}
    export const run = () => mainJob(urls);`,
  "worker.js":
    'import { run } from "./job.js"; run().then(postMessage, (e) => postMessage(`${e}`));',
  "main.js": `import { run } from "./job.js";
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    window.results = Promise.all([run(), new Promise((done) => (worker.onmessage = worker.onerror = (e) => done(e.data ?? e.message)))]);`,
  "index.html":
    '<link rel="icon" href="/index.html"><script type="module" src="./main.js"></script>',
});

async function assertPageWorks(t, options, count = 2) {
  const { page, errors, close } = await openPage({ pages: {}, ...options });
  t.after(close);
  assert.deepEqual(await page.evaluate(() => window.results), Array(count).fill(expected));
  assert.deepEqual(errors, []);
}

const nodes = [process.execPath, ...(process.env.MARROW_OTHER_NODES?.split(delimiter) ?? [])];
for (const node of nodes) {
  test(`with no toolchain and no three.js, Node ${output(app, node, ["-v"])} does the main job`, () => {
    assert.equal(output(app, node, ["print.js"], env), expected);
    fs.writeFileSync(join(app, "walk.bvh"), sampleWalkBvh());
    const marrow = (...args) => output(app, node, ["node_modules/.bin/marrow", ...args], env);
    assert.match(marrow("convert", "walk.bvh", "walk.npz"), /120 frames/);
    const flags = ["--out", "out", "--no-video", "--force", "--fps", "1", "--rig", Y_BOT];
    assert.match(marrow("render", ...flags, "walk.npz"), /4 frames/);
    assert.equal(fs.existsSync(join(app, "node_modules/three")), false);
  });
}

test("the tarball has its notices, and nothing of the tests or their data", () => {
  const paths = packed.files.map(({ path }) => path);
  assert.ok(paths.includes("THIRD_PARTY_NOTICES.md") && paths.includes("LICENSE"));
  assert.deepEqual(
    paths.filter((path) => !/^(bin|dist|docs)\/.*\.(js|ts|wasm|md|png|gif)$|^[^/]+$/.test(path)),
    [],
  );
  assert.match(output(app, "npx", ["marrow", "--version"], env), /^\d+\.\d+\.\d+$/);
});

test("the tarball has no script that npm would run, or warn of, at an install", () => {
  const manifest = fs.readFileSync(join(app, "node_modules/marrow-motion/package.json"));
  const names = Object.keys(JSON.parse(manifest).scripts);
  assert.deepEqual(
    names.filter((name) => /^((pre|post)?install|prepare)$/.test(name)),
    [],
  );
  const { stderr } = spawnSync("npm", ["install", "--prefer-offline", "--no-audit", tarball], {
    cwd: app,
    env,
    encoding: "utf8",
  });
  assert.doesNotMatch(stderr, /scripts/);
});

test("publint and arethetypeswrong pass", () => {
  const tool = (name, ...args) => output(ROOT, join(FIXTURE, "node_modules/.bin", name), args);
  assert.match(tool("publint", "run", tarball, "--strict"), /All good/);
  assert.doesNotMatch(
    tool("attw", tarball, "--format", "ascii"),
    /^(bundler|node16 .from ESM.): (?!🟢|.wildcard)/m,
  );
});

test("an install that skipped its build says so", (t) => {
  const copy = scratchFolder(t);
  fs.cpSync(app, copy, { recursive: true, verbatimSymlinks: true });
  fs.writeFileSync(join(copy, "a.bvh"), "HIERARCHY");
  for (const missing of ["dist/wasm/core.wasm", "dist"]) {
    fs.rmSync(join(copy, "node_modules/marrow-motion", missing), { recursive: true });
    for (const args of [["print.js"], ["node_modules/.bin/marrow", "convert", "a.bvh", "b.npz"]]) {
      const { status, stderr } = spawnSync(process.execPath, args, { cwd: copy, encoding: "utf8" });
      assert.equal(status, 1);
      // With no code at all, only Node can speak for an import.
      const isNodes = missing === "dist" && args[0] === "print.js";
      assert.match(stderr, isNodes ? /marrow-motion.dist/ : /without.{1,3}ignore-scripts/);
    }
  }
});

test("a plain module script runs it, given an import map", needsChromium(), async (t) => {
  const own = "/node_modules/marrow-motion/dist";
  const imports = {
    "marrow-motion": `${own}/core/index.js`,
    "marrow-motion/cozyclay/bvh-cskel27": `${own}/cozyclay/bvh-cskel27.js`,
    ...Object.fromEntries(
      [...WASM_FILES, "gltf"].map((name) => [`marrow-motion/${name}`, `${own}/${name}/index.js`]),
    ),
    "@gltf-transform/core": "/node_modules/@gltf-transform/core/dist/index.js",
    "property-graph": "/node_modules/property-graph/dist/index.mjs",
    "meshoptimizer/simplifier": "/node_modules/meshoptimizer/meshopt_simplifier.js",
    "smol-toml": "/node_modules/smol-toml/dist/index.js",
  };
  const page = `<link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>
    <script type="module">import { mainJob } from "/main-job.js"; window.results = Promise.all([mainJob()]);</script>`;
  await assertPageWorks(t, { folders: [app], pages: { "/index.html": page } }, 1);
});

test("a Vite build runs it in a page and a worker, with no set-up", needsChromium(), async (t) => {
  layOut(app, IN_PAGE_AND_WORKER());
  await build({ root: app, configFile: false, logLevel: "error", build: { outDir: "vite" } });
  await assertPageWorks(t, { folders: [join(app, "vite")], headers: STRICT });
});

test("so does webpack's, with node: imports left out", needsChromium(), async (t) => {
  layOut(app, IN_PAGE_AND_WORKER());
  const webpack = createRequire(join(FIXTURE, "package.json"))("webpack");
  const config = {
    mode: "production",
    context: app,
    entry: "./main.js",
    output: { path: join(app, "webpack"), publicPath: "/" },
    plugins: [new webpack.IgnorePlugin({ resourceRegExp: /^node:/ })],
  };
  const stats = await new Promise((done, fail) =>
    webpack(config, (e, made) => (e ? fail(e) : done(made))),
  );
  assert.deepEqual(stats.compilation.errors, []);
  await assertPageWorks(t, { folders: [join(app, "webpack"), app], headers: STRICT });
});

test("so does esbuild's, given each wasm file's URL", needsChromium(), async (t) => {
  const imports = WASM_FILES.map((name) => `import ${name} from "marrow-motion/${name}.wasm";`);
  layOut(app, IN_PAGE_AND_WORKER(`${imports.join("")} const urls = { ${WASM_FILES} };`));
  const flags = [
    "--bundle",
    "--minify",
    "--format=esm",
    "--loader:.wasm=file",
    "--external:node:*",
  ];
  const esbuild = join(FIXTURE, "node_modules/.bin/esbuild");
  output(app, esbuild, ["main.js", "worker.js", "--outdir=esbuild", ...flags]);
  await assertPageWorks(t, { folders: [join(app, "esbuild"), app], headers: STRICT });
});
