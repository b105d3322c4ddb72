// Real exporters' files against what ufbx evaluates, as three.js plays the GLB that Marrow makes.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";

import { open, save } from "marrow-motion/io";
import { Box3, Vector3 } from "three";

import { assertBelow, maxDifference } from "../support/assertions.mjs";
import { needsShared, readShared, sharedPath } from "../support/environment.mjs";
import { assertNoNewErrors } from "../support/gltf-playback.mjs";
import { playedGlb } from "../support/played-scene.mjs";

const FILES = existsSync(sharedPath())
  ? readdirSync(sharedPath(), { recursive: true }).filter((path) => /\.fbx$/i.test(path))
  : [];

/** The greatest side of the box round all that a moment shows. */
function sizeOf({ positions, meshBounds }) {
  const points = [...positions, ...(meshBounds ?? [])].map((point) => new Vector3(...point));
  return Math.max(...new Box3().setFromPoints(points).getSize(new Vector3()));
}

/** The worst differences over the saved pose and every sample. Lengths are shares of the scene's size. */
async function worstOf(glb, expected, stem, skipsSkinNodes) {
  const scene = await playedGlb(glb);
  const worst = { nodes: 0, bounds: 0, morphs: 0 };
  const compare = (moment) => {
    const size = sizeOf(moment);
    const note = (key, value) => (worst[key] = Math.max(worst[key], value));
    expected.nodes.forEach((name, i) => {
      if (skipsSkinNodes && scene.nodes.some(([own, node]) => own === name && node.isSkinnedMesh))
        return;
      const place = new Vector3(...moment.positions[i]);
      note("nodes", Math.min(...scene.positions(name).map((own) => own.distanceTo(place))) / size);
    });
    if (moment.meshBounds)
      note("bounds", maxDifference(scene.bounds().flat(), moment.meshBounds.flat()) / size);
    expected.morphs.forEach((name, i) =>
      note("morphs", Math.abs(scene.morphWeight(name) - moment.morphWeights[i])),
    );
  };
  compare(expected.saved);
  for (const { name, duration, samples } of expected.takes) {
    // A take with no keys gives no clip, and must show the saved pose.
    const animation = scene.animations.find(
      (own) => own.name === (name === "mixamo.com" ? stem : name),
    );
    if (animation)
      assertBelow(Math.abs(animation.duration - duration), 1e-5, `the length of ${name}`);
    for (const sample of samples) compare(sample, scene.seek(animation, sample.time));
  }
  return worst;
}

test("there are real FBX files to try", needsShared(), () => assert.ok(FILES.length >= 30));

for (const path of FILES) {
  test(`${path} gives its expected scene, and so does the FBX written from it`, async (t) => {
    const expected = JSON.parse(readShared(path.replace(/\.fbx$/i, ".expected.json")));
    const opening = open(readShared(path), { fileName: path });
    if (expected.version < 7000)
      return assert.rejects(opening, { code: "fbx-version", message: /version 6100/ });
    const opened = await opening;
    for (const { frameTime } of opened.clips)
      assertBelow(Math.abs(1 / frameTime - expected.fps), 1e-9);
    for (const contents of [opened, await open(await save(opened, "fbx"))]) {
      const glb = await save(contents, "glb");
      await assertNoNewErrors(glb);
      // The motion of a skinned mesh's own node moves nothing, and is not written to FBX.
      const worst = await worstOf(glb, expected, basename(path, ".fbx"), contents !== opened);
      t.diagnostic(JSON.stringify(worst));
      assertBelow(worst.nodes, 1e-3, "the nodes' difference");
      assertBelow(worst.morphs, 1e-3, "the weights' difference");
      assertBelow(worst.bounds, 1e-3, "the bounds' difference");
    }
  });
}
