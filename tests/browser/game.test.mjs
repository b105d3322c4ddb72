import assert from "node:assert/strict";
import { test } from "node:test";

import { assertBelow, assertClose } from "../support/assertions.mjs";
import { keepPicture, openPage } from "../support/browser.mjs";
import { needsChromium } from "../support/environment.mjs";

/** Runs in the page. The game is stepped by hand, since software drawing is far from real time. */
async function startGame(webgpu) {
  const { createStage } = await import("/examples/stage.js");
  const { heightAt, start } = await import("/examples/game.js");
  const stage = await createStage(webgpu);
  const game = start(stage);
  await game.crowd.prepare(stage.renderer);
  const placeOf = (bone) =>
    game.hero.getObjectByName(`mixamorig${bone}`).getWorldPosition(game.hero.position.clone());
  const above = ({ x, y, z }) => y - heightAt(x, z);
  window.playFor = async (seconds) => {
    const toes = [];
    for (let frame = 0; frame < seconds * 60; frame++) {
      game.update(1 / 60);
      toes.push(Math.min(above(placeOf("LeftToeBase")), above(placeOf("RightToeBase"))));
    }
    await new Promise(requestAnimationFrame);
    stage.renderer.render(stage.scene, stage.camera);
    const meshes = game.crowd.object.getObjectsByProperty("isMesh", true);
    return {
      picture: stage.renderer.domElement.toDataURL(),
      distance: Math.hypot(game.hero.position.x, game.hero.position.z),
      toes: [Math.min(...toes), Math.max(...toes)],
      isWaving: placeOf("RightHand").y > placeOf("Neck").y,
      steps: game.score.steps,
      drawn: meshes.reduce((sum, { count }) => sum + count, 0),
    };
  };
}

for (const [renderer, webgpu] of Object.entries({ WebGL: undefined, WebGPU: {} })) {
  test(`on ${renderer}, the game's hero runs, jumps and waves`, needsChromium(), async (t) => {
    const viewport = { width: 720, height: 420 };
    const { page, errors, close } = await openPage({ webgpu: true, viewport });
    t.after(close);
    await page.evaluate(startGame, webgpu);
    const play = async (name, seconds) => {
      const state = await page.evaluate((time) => window.playFor(time), seconds);
      keepPicture(`game-${renderer}-${name}`, state.picture);
      assert.deepEqual(errors, []);
      assertBelow(0, state.toes[0], `${name}: the ground, under the toes,`);
      assert.ok(state.drawn > 10 && state.drawn < 200, `${state.drawn} of 400 are drawn`);
      return state;
    };

    await page.keyboard.down("ArrowUp");
    const running = await play("run", 2.5);
    assertClose(running.distance, 2.5 * 3.6, 0.01, "the way that it ran");
    assert.ok(running.steps >= 6 && running.steps <= 8, `it took ${running.steps} steps`);
    await page.keyboard.press("Space");
    assertBelow(0.6, (await play("jump", 0.45)).toes[1], "the least leap");
    await page.keyboard.up("ArrowUp");
    assert.equal((await play("land", 1.5)).isWaving, false);
    await page.keyboard.press("KeyW");
    const waving = await play("wave", 0.7);
    assert.equal(waving.isWaving, true);
    assertBelow(waving.toes[1], 0.06, "the toes' height");
  });
}
