import assert from "node:assert/strict";
import { test } from "node:test";

import { act, create } from "@react-three/test-renderer";
import { usePlayer } from "marrow-motion/react";
import { createElement as h, StrictMode, Suspense, use, useEffect, useRef } from "react";
import { AnimationClip, Group, VectorKeyframeTrack } from "three";

import { assertClose, assertRefused } from "../support/assertions.mjs";

globalThis.IS_REACT_ACT_ENVIRONMENT = true;

const slide = new AnimationClip("slide", 10, [
  new VectorKeyframeTrack("box.position", [0, 10], [1, 0, 0, 11, 0, 0]),
]);
const unplayed = slide.clone();
const newModel = () => new Group().add(Object.assign(new Group(), { name: "box" }));
const xOf = (model) => model.children[0].position.x;

function Model({ model, byRef, players, waitsFor }) {
  const ref = useRef(null);
  const player = usePlayer(byRef ? ref : model);
  useEffect(() => {
    if (player) players.add(player);
    player?.play(slide);
    // A component's own clean-up may still use it.
    return () => player?.forget(unplayed);
  }, [player]);
  if (waitsFor) use(waitsFor);
  return h("primitive", { object: model, ref });
}

const app = (props) => h(StrictMode, null, h(Suspense, { fallback: h("group") }, h(Model, props)));

async function mounted(props) {
  const renderer = await create(app(props));
  for (let wait = 0; wait < 500 && props.players.size === 0; wait++)
    await act(() => new Promise((resolve) => setTimeout(resolve, 10)));
  return renderer;
}

// The first also suspends for the wasm, which nothing here has loaded.
for (const byRef of [false, true]) {
  test(`under StrictMode, ${byRef ? "a ref" : "an object"} gets one player, until it goes`, async () => {
    const props = { model: newModel(), byRef, players: new Set() };
    const renderer = await mounted(props);
    await renderer.advanceFrames(4, 0.25);
    await renderer.update(app({ ...props }));
    await renderer.advanceFrames(4, 0.25);
    assertClose(xOf(props.model), 3, 1e-5);
    assert.equal(props.players.size, 1);

    const other = newModel();
    await renderer.update(app({ ...props, model: other }));
    await renderer.advanceFrames(2, 0.25);
    assertClose([xOf(props.model), xOf(other)], [0, 1.5], 1e-5);

    await renderer.unmount();
    assert.equal(xOf(other), 0);
    assert.equal(props.players.size, 2);
    for (const player of props.players) assertRefused(() => player.update(0), "disposed");
  });
}

test("a model that suspends again plays on where it was", async () => {
  const props = { model: newModel(), players: new Set() };
  const renderer = await mounted(props);
  await renderer.advanceFrames(4, 0.25);
  let finish;
  await renderer.update(app({ ...props, waitsFor: new Promise((resolve) => (finish = resolve)) }));
  await act(async () => finish());
  await renderer.advanceFrames(4, 0.25);
  assertClose(xOf(props.model), 3, 1e-5);
  assert.equal(props.players.size, 1);
  await renderer.unmount();
});
