// The Vite plugin in each of the places that CozyClay may be, built and served.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import marrow from "marrow-motion/vite";
import { build, createLogger, createServer, preview } from "vite";

import { openPage } from "../support/browser.mjs";
import { needsChromium, ROOT, scratchFolder } from "../support/environment.mjs";
import { COZYCLAY } from "../support/oracle.mjs";
import { layOut, watchWasm } from "../support/vite-projects.mjs";

const LOOPBACK = { host: "127.0.0.1", port: 0 };
const INDEX = `<!doctype html><link rel="icon" href="data:,"><script type="module" src="/main.js"></script>`;

const probe = (studio) => `
import * as convert from "${studio}/src/ardy/convert.js";
import * as playback from "${studio}/src/ardy/playback.js";
import { poseToCskel27 } from "${studio}/src/ardy/to-cskel27.js";
import { which } from "./other/src/ardy/npz.js";
const failure = (call) => { try { call(); } catch (error) { return error.cause?.name ?? error.name; } };
const turns = Array(27).fill(convert.quatToMat([0, 0, 1, 0]));
const before = wasmMemories.length;
window.result = {
  replaced: failure(() => convert.globalRotations([])),
  kept: failure(() => convert.matMul()),
  spine: convert.globalRotations(turns)[1].flat().map(Math.abs).join(""),
  started: [before, wasmMemories.length],
  names: [Object.keys(convert).length, Object.keys(playback).length, typeof poseToCskel27],
  which,
};`;

function project(t, studioFolder) {
  const root = scratchFolder(t);
  for (const part of ["package.json", "src"]) {
    cpSync(join(COZYCLAY, part), join(root, studioFolder, part), { recursive: true });
  }
  const files = {
    "index.html": INDEX,
    "main.js": probe(studioFolder === "." ? "." : "cozyclay"),
    "other/package.json": `{"name": "other"}`,
    "other/src/ardy/npz.js": `export const which = "not CozyClay's";`,
  };
  return layOut(root, files, { "node_modules/three": join(ROOT, "node_modules/three") });
}

const configOf = (root) => ({ root, configFile: false, logLevel: "error", plugins: [marrow()] });

/** Each gives the address of the running project. */
const WAYS = {
  async built(t, root) {
    await build(configOf(root));
    const server = await preview({ ...configOf(root), preview: LOOPBACK });
    t.after(() => server.close());
    return server.resolvedUrls.local[0];
  },
  async "on the dev server"(t, root) {
    const server = await createServer({ ...configOf(root), server: LOOPBACK });
    t.after(() => server.close());
    return (await server.listen()).resolvedUrls.local[0];
  },
};

for (const [place, folder] of Object.entries({
  "a checkout": ".",
  "a package": "node_modules/cozyclay",
})) {
  for (const [way, start] of Object.entries(WAYS)) {
    test(`the plugin swaps the modules of ${place}, ${way}`, needsChromium(), async (t) => {
      const url = await start(t, project(t, folder));
      const { page, errors, close } = await openPage();
      t.after(close);
      await page.route(`${url}**`, (route) => route.continue());
      await page.addInitScript(watchWasm);
      await page.goto(url);
      assert.deepEqual(errors, []);
      assert.deepEqual(await (await page.waitForFunction(() => window.result)).jsonValue(), {
        replaced: "MarrowError",
        kept: "Error",
        spine: "100010001",
        started: [0, 1],
        names: [10, 6, "function"],
        which: "not CozyClay's",
      });
    });
  }
}

test("a build with no CozyClay in it gets a warning", async (t) => {
  const root = layOut(scratchFolder(t), { "index.html": INDEX, "main.js": "console.log(1);" });
  const customLogger = createLogger("error");
  const warn = t.mock.method(customLogger, "warn");
  await build({ ...configOf(root), customLogger });
  assert.match(warn.mock.calls[0].arguments[0], /nothing was replaced/);
});
