import assert from "node:assert/strict";
import { test } from "node:test";

import { keepPicture, openPage } from "../support/browser.mjs";
import { needsChromium } from "../support/environment.mjs";

/** Runs in the page. */
async function startExample() {
  const { createStage } = await import("/examples/stage.js");
  const stage = await createStage();
  const { update, character } = await (await import("/examples/live.js")).start(stage);
  const heightOf = (bone) =>
    character.getObjectByName(`mixamorig${bone}`).getWorldPosition(character.position.clone()).y;
  window.playFor = (seconds) => {
    for (let frame = 0; frame < seconds * 60; frame++) update(1 / 60);
    stage.renderer.render(stage.scene, stage.camera);
    const [hand, neck, hips] = ["RightHand", "Neck", "Hips"].map(heightOf);
    return {
      picture: stage.renderer.domElement.toDataURL(),
      isWaving: hand > neck,
      isSquatting: hips < 0.8,
    };
  };
}

test(
  "the live example waves and squats, and stands when its legs are out of view",
  needsChromium(),
  async (t) => {
    const { page, errors, close } = await openPage({ viewport: { width: 480, height: 400 } });
    t.after(close);
    await page.evaluate(startExample);
    for (const [name, seconds, expected] of [
      ["wave", 1.5, { isWaving: true, isSquatting: false }],
      ["squat", 3.6, { isWaving: false, isSquatting: true }],
      ["hands", 5.2, { isWaving: false, isSquatting: false }],
      ["legs-hidden", 6.8, { isSquatting: false }],
    ]) {
      const { picture, ...state } = await page.evaluate((time) => window.playFor(time), seconds);
      keepPicture(`live-${name}`, picture);
      assert.deepEqual(state, { ...state, ...expected }, name);
    }
    assert.deepEqual(errors, []);
  },
);
