import assert from "node:assert/strict";
import { test } from "node:test";

import { boxContactValues, pageScript, supportArgs, supportValues } from "marrow-motion/cozyclay";

import { seededRandom } from "../support/assertions.mjs";
import { blankPage, openPage } from "../support/browser.mjs";
import { needsChromium } from "../support/environment.mjs";

test("the page script installs both functions through evaluate", needsChromium(), async (t) => {
  const { page, errors, close } = await openPage({ folders: [] });
  t.after(close);
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const cdp = await page.context().newCDPSession(page);
  const evaluate = async (expression) => {
    const reply = await cdp.send("Runtime.evaluate", { expression, returnByValue: true });
    assert.equal(reply.exceptionDetails, undefined);
    return reply.result.value;
  };

  const points = Array.from({ length: 3000 }, seededRandom(1));
  const box = { min: [0.2, 0.2, 0.2], max: [0.6, 0.5, 2] };
  const lens = { width: 832, height: 480, fMm: 35, azimuthDeg: 30, elevationDeg: 10, margin: 0.1 };
  const { R, kx, ky } = supportArgs(lens);
  const expected = [supportValues(points, R, kx, ky), boxContactValues(points, box)];
  // As the renderer has it: a function, sent as text, that is handed the two.
  const install = (support, contact) => {
    globalThis.sample = (at, view, solid) => [support(at, ...view), contact(at, solid)];
  };
  for (const inject of [evaluate, (script) => page.evaluate(script)]) {
    await evaluate("delete globalThis.supportValues; delete globalThis.boxContactValues");
    await inject(pageScript());
    await evaluate(`(${install})(supportValues, boxContactValues)`);
    const rest = JSON.stringify([[R, kx, ky], box]);
    assert.deepEqual(await evaluate(`sample(Float64Array.of(${points}), ...${rest})`), expected);
    assert.deepEqual(await evaluate(`sample([${points}], ...${rest})`), expected);
  }
  assert.deepEqual([...errors, ...requests], []);
});

test("the whole drop-in loads in a browser with no three.js", needsChromium(), async (t) => {
  const pages = { "/index.html": blankPage("absent") };
  const { page, errors, close } = await openPage({ pages });
  t.after(close);
  const frames = await page.evaluate(async (url) => {
    const { loadMotionFromUrl, retimeMotion } = await import("marrow-motion/cozyclay");
    return retimeMotion(await loadMotionFromUrl(url), 24).frames;
  }, "/node_modules/cozyclay/dist/demo/walk-then-stop.npz");
  assert.equal(frames, 432);
  assert.deepEqual(errors, []);
});
