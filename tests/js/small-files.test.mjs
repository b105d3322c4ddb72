import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { MeshoptCompression, NullEngine, Scene, LoadAssetContainerAsync } from "@babylonjs/core";
import "@babylonjs/loaders/glTF/index.js";
import { readBvh, sliceClip } from "marrow-motion";
import { open, save } from "marrow-motion/io";
import { init, mannequin, sampleWalkBvh } from "marrow-motion/tools";
import { MeshoptDecoder } from "meshoptimizer/decoder";

import { assertBelow, assertClose } from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { generatedCharacter, packGlb, unpackGlb } from "../support/generated-character.mjs";
import { assertNoNewErrors } from "../support/gltf-playback.mjs";
import { played, worstDistance } from "../support/played-bones.mjs";

await init();
const walk = readBvh(sampleWalkBvh());
const zipped = (bytes) => gzipSync(bytes).length;

async function assertWithin(contents, clip) {
  const plain = await save(contents, "glb");
  const sizes = [plain.length];
  for (const options of [
    { tolerance: 0.1 },
    { tolerance: 1 },
    { compress: true },
    { compress: true, tolerance: 20 },
  ]) {
    const bytes = await save(contents, "glb", options);
    const error = worstDistance(await played(bytes), await played(plain), clip);
    assertBelow(error, (options.tolerance ?? 1) / 1000, JSON.stringify(options));
    await assertNoNewErrors(bytes, plain);
    sizes.push(bytes.length);
  }
  assert.deepEqual(
    sizes,
    sizes.toSorted((a, b) => b - a),
  );
}

test("on every frame, no joint nor a point 10 cm from it leaves the tolerance", async () => {
  await assertWithin({ clips: [walk] }, walk);
  const { character } = await open(packGlb(generatedCharacter()));
  await assertWithin({ character, clips: [walk] }, walk);
});

for (const path of [
  "bvh/soma.bvh",
  "bvh/cmu_max_mixed_orders.bvh",
  "motions/ue4_prone_to_stand.fbx",
]) {
  test(`nor for ${path}`, needsShared(), async () => {
    const { clips } = await open(readShared(path));
    await assertWithin({ clips }, clips[0]);
  });
}

test(
  "a character's own clips are compressed in place, and their old data goes",
  needsShared(),
  async () => {
    const bytes = readShared("rigs/xbot.glb");
    const contents = await open(bytes);
    const small = await save(contents, "glb", { compress: true });
    const bare = await save({ character: contents.character }, "glb", { keepOwnClips: false });
    await assertNoNewErrors(small, bytes);
    await assertNoNewErrors(bare, bytes);
    assertBelow(
      zipped(small) - zipped(bare),
      (zipped(bytes) - zipped(bare)) / 5,
      "the clips' size",
    );
    const [own, theirs] = [await played(small, "run"), await played(bytes, "run")];
    assert.deepEqual(
      own.animations.map(({ name }) => name),
      theirs.animations.map(({ name }) => name),
    );
    assertBelow(
      worstDistance(
        own,
        theirs,
        contents.clips.find(({ name }) => name === "run"),
      ),
      1e-3,
    );
  },
);

test("constant tracks are dropped, and a still clip keeps its length", async () => {
  const row = walk.parents.length * 4;
  const still = {
    ...walk,
    rotations: walk.rotations.map((_, at) => walk.rotations[at % row]),
    translations: walk.translations.map((_, at) => walk.translations[at % 3]),
  };
  for (const options of [{}, { compress: true }]) {
    const bytes = await save({ clips: [still] }, "glb", options);
    const { clip } = await played(bytes);
    assertClose(clip.duration, (walk.frameCount - 1) * walk.frameTime, 1e-6);
    assert.ok(clip.tracks.length < walk.parents.length);
    assert.ok(clip.tracks.every(({ times }) => times.length <= 2));
  }
});

test("Marrow opens a compressed clip at its own rate, and can add to its file", async () => {
  const part = sliceClip(walk, 0, 50);
  const first = await save({ character: mannequin(), clips: [part] }, "glb", {
    compress: true,
    tolerance: 30,
    rate: 60,
  });
  const { character, clips } = await open(first);
  assert.deepEqual([clips[0].frameCount, Math.round(1 / clips[0].frameTime)], [99, 60]);
  const second = await save({ character, clips: [{ ...part, name: "again" }] }, "glb", {
    compress: true,
  });
  assert.equal(unpackGlb(second).json.buffers.length, 2);
  assertBelow(worstDistance(await played(second, "motion"), await played(first), part), 1e-6);
});

test("Babylon.js plays a compressed clip as three.js plays the plain one", async () => {
  // Its own decoder would be fetched.
  MeshoptCompression._Default = {
    decodeGltfBufferAsync: (source, count, stride, mode, filter) =>
      MeshoptDecoder.decodeGltfBufferAsync(count, stride, source, mode, filter),
  };
  const scene = Object.assign(new Scene(new NullEngine()), { useRightHandedSystem: true });
  const bytes = await save({ clips: [walk] }, "glb", { compress: true });
  const assets = await LoadAssetContainerAsync(bytes, scene, { pluginExtension: ".glb" });
  assets.addAllToScene();
  const plain = await played(await save({ clips: [walk] }, "glb"));
  const [group] = assets.animationGroups;
  group.start().pause();
  for (let frame = 0; frame < walk.frameCount; frame++) {
    group.goToFrame(frame * walk.frameTime * 60);
    plain.at(frame * walk.frameTime);
    for (const node of assets.transformNodes.filter(({ name }) =>
      /(Hand|ToeBase|Head)$/.test(name),
    )) {
      const expected = plain.placeOf(new RegExp(`^${node.name.replace(":", "")}$`));
      const place = node.computeWorldMatrix(true).getTranslation();
      assertBelow(expected.distanceTo(place), 1e-3, `${node.name}'s distance`);
    }
  }
  assert.ok(assets.transformNodes.some(({ name }) => /Hand$/.test(name)));
  scene.getEngine().dispose();
});
