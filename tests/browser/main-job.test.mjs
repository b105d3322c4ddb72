import assert from "node:assert/strict";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as dropIn from "marrow-motion/cozyclay";
import * as tools from "marrow-motion/tools";

import { openPage } from "../support/browser.mjs";
import { bundleApp } from "../support/bundle.mjs";
import { needsChromium } from "../support/environment.mjs";

async function mainJob(marrow, tools) {
  await tools.init();
  const clip = marrow.readBvh(tools.sampleWalkBvh());
  const take = marrow.readTake(marrow.writeTake(marrow.clipToTake(clip).take));
  const rig = new marrow.Rig(tools.mannequin());
  const vertices = [...rig.skin(rig.pose(take, 60)).subarray(-30)];
  return JSON.stringify({ vertices, camera: marrow.cameraToRecord(marrow.fitCamera(rig, take)) });
}

test(
  "a Vite build does the main job under a strict policy, with Node's numbers",
  needsChromium(),
  async (t) => {
    const pages = await bundleApp(
      t,
      `import * as marrow from "marrow-motion";
    import * as tools from "marrow-motion/tools";
    window.result = (${mainJob})(marrow, tools);`,
    );
    const headers = { "content-security-policy": "script-src 'self' 'wasm-unsafe-eval'" };
    const { page, errors, close } = await openPage({ folders: [], pages, headers });
    t.after(close);
    assert.equal(await page.evaluate(() => window.result), await mainJob(marrow, tools));
    assert.deepEqual(errors, []);
  },
);

test("the drop-in converts in a plain module script, with no init", needsChromium(), async (t) => {
  await tools.init();
  const text = tools.sampleWalkBvh();
  const { page, errors, close } = await openPage();
  t.after(close);
  const root = await page.evaluate(async (bvh) => {
    const { parseBvh, bvhToCskel27Motion } = await import("marrow-motion/cozyclay");
    return [...bvhToCskel27Motion(parseBvh(bvh)).rootPos];
  }, text);
  assert.deepEqual(root, [...dropIn.bvhToCskel27Motion(dropIn.parseBvh(text)).rootPos]);
  assert.deepEqual(errors, []);
});
