// The Vite plugin on versions of CozyClay other than the one that is installed.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { init, readTake } from "marrow-motion";
import marrow from "marrow-motion/vite";
import { build } from "vite";

import { assertClose } from "../support/assertions.mjs";
import { ROOT, scratchFolder } from "../support/environment.mjs";
import { COZYCLAY, cozyclay, loadBot, walkBytes } from "../support/oracle.mjs";
import { layOut } from "../support/vite-projects.mjs";

await init();

/** Builds CozyClay's playback as that version. Its own function counts its calls. */
async function built(t, version) {
  const root = scratchFolder(t);
  cpSync(join(COZYCLAY, "src"), join(root, "src"), { recursive: true });
  const playback = readFileSync(join(root, "src/ardy/playback.js"), "utf8");
  const files = {
    "package.json": JSON.stringify({ name: "cozyclay", version, type: "module" }),
    "src/ardy/playback.js": playback.replace(
      /export function applyMotionFrame\(.*\{/,
      "export let calls = 0;\n$& calls++;",
    ),
    "main.js": 'export * from "./src/ardy/playback.js";',
  };
  layOut(root, files, { "node_modules/three": join(ROOT, "node_modules/three") });
  const warnings = [];
  await build({
    ...{ root, configFile: false, logLevel: "silent", plugins: [marrow()] },
    build: {
      lib: { entry: "main.js", formats: ["es"], fileName: "main" },
      rolldownOptions: { external: ["three"], onwarn: ({ message }) => warnings.push(message) },
    },
  });
  return { playback: await import(join(root, "dist/main.js")), warnings };
}

const places = (rig) =>
  rig.getObjectsByProperty("isBone", true).map((bone) => bone.matrixWorld.elements);

test("CozyClay 2 poses a take with trailRetarget itself, on a rig that Marrow has moved", async (t) => {
  const { playback, warnings } = await built(t, "2.4.0");
  assert.deepEqual(warnings, []);
  const [rig, expected] = [loadBot("y"), loadBot("y")];
  const take = readTake(walkBytes());
  playback.applyMotionFrame(rig, take, 40);
  assert.equal(playback.calls, 0);
  playback.applyMotionFrame(rig, { ...take, trailRetarget: {} }, 90);
  assert.equal(playback.calls, 1);
  (await cozyclay("src/ardy/playback.js")).applyMotionFrame(expected, take, 90);
  assertClose(places(rig), places(expected), 1e-9);
});

for (const version of ["1.7.0", "3.0.0-beta.1", "10.0.0"]) {
  test(`on CozyClay ${version} nothing is replaced, and the build says so`, async (t) => {
    const { playback, warnings } = await built(t, version);
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], new RegExp(`nothing was replaced: this is CozyClay ${version}`));
    playback.applyMotionFrame(null, null, 0);
    assert.equal(playback.calls, 1);
  });
}
