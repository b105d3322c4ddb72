// CozyClay, built from the cozyclay package with and without the plugin.
// MARROW_PICTURES names a folder for a screenshot of each.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import marrow from "marrow-motion/vite";
import { build } from "vite";

import { assertBelow, maxDistance } from "../support/assertions.mjs";
import { openPage } from "../support/browser.mjs";
import { needsChromium, ROOT, scratchFolder } from "../support/environment.mjs";
import { installFixture } from "../support/installing.mjs";
import { watchWasm } from "../support/vite-projects.mjs";

const FIXTURE = join(ROOT, "tests/browser/studio");
const FRAMES = [1, 200, 431, 0, 120, 30];

// drei's Text suspends the whole scene until a font arrives from the internet.
const noLabels = {
  name: "no-labels",
  enforce: "pre",
  load: (id) => (id.endsWith("/drei/core/Text.js") ? "export const Text = () => null;" : null),
};

/** Runs in the page: each bone's world position, and whether wasm memory holds this pose. */
function readPose() {
  const bones = [];
  window.__cozyclay.rigA.traverse((node) => node.isBone && bones.push(node));
  const foot = bones.find((bone) => bone.name.endsWith("LeftFoot"));
  const local = [...foot.position, ...foot.quaternion];
  const inWasm = window.wasmMemories.some((memory) => {
    const numbers = new Float64Array(memory.buffer);
    const at = numbers.indexOf(local[0]);
    return at >= 0 && local.every((value, i) => numbers[at + i] === value);
  });
  return { positions: bones.flatMap((bone) => bone.matrixWorld.elements.slice(12, 15)), inWasm };
}

async function scrubStudio(t, name, plugins) {
  const outDir = scratchFolder(t);
  await build({
    root: FIXTURE,
    configFile: false,
    logLevel: "error",
    plugins: [noLabels, ...plugins],
    oxc: { jsx: { runtime: "automatic" } },
    build: {
      outDir,
      minify: false,
      reportCompressedSize: false,
      rolldownOptions: { input: join(FIXTURE, "app/index.html") },
    },
  });
  const { page, origin, close } = await openPage({
    folders: [outDir, join(FIXTURE, "node_modules/cozyclay/dist")],
    viewport: { width: 1100, height: 700 },
  });
  try {
    const thrown = [];
    page.on("pageerror", (error) => thrown.push(String(error)));
    await page.addInitScript(watchWasm);
    // With no project open, a dialogue would cover the stage.
    await page.evaluate(() =>
      localStorage.setItem("cozyclay.project-session.v1", '{"name":"Walk"}'),
    );
    await page.goto(`${origin}/app/?motion=/demo/walk-then-stop.npz`);
    const until = (check, argument) =>
      page.waitForFunction(check, argument, { timeout: 120_000, polling: 50 });
    await until(() => window.__cozyclay?.rigA && window.__cozyclay.motion?.frames === 432);
    await page.evaluate(() => window.__cozyclay.pause());
    await until(() => !window.__cozyclay.playing);
    const poses = [];
    for (const frame of FRAMES) {
      await page.evaluate((f) => window.__cozyclay.scrub(f), frame);
      await until((f) => window.__cozyclay.tlFrame === f, frame);
      poses.push(await page.evaluate(readPose));
    }
    if (process.env.MARROW_PICTURES) {
      mkdirSync(process.env.MARROW_PICTURES, { recursive: true });
      await page.screenshot({ path: join(process.env.MARROW_PICTURES, `studio-${name}.png`) });
    }
    assert.deepEqual(thrown, []);
    return poses;
  } finally {
    await close();
  }
}

test("CozyClay plays its walk on Marrow, every bone within 0.02 mm", needsChromium(), async (t) => {
  installFixture(FIXTURE);
  const expected = await scrubStudio(t, "cozyclay", []);
  const actual = await scrubStudio(t, "marrow", [marrow()]);

  assert.ok(actual.every((pose) => pose.inWasm));
  assert.ok(expected.every((pose) => !pose.inWasm));
  const gaps = actual.map(({ positions }, i) => maxDistance(positions, expected[i].positions));
  t.diagnostic(`${actual[0].positions.length / 3} bones, within ${Math.max(...gaps) * 1000} mm`);
  assertBelow(Math.max(...gaps), 2e-5, "the furthest bone, in metres,");
  for (let i = 1; i < FRAMES.length; i++) {
    const step = maxDistance(actual[i].positions, actual[i - 1].positions);
    assert.ok(step > 0.05, `scrubbing to frame ${FRAMES[i]} moved nothing`);
  }
});
