import assert from "node:assert/strict";
import { test } from "node:test";

import { MarrowError } from "marrow-motion";
import { readCharacter, writeCharacter } from "marrow-motion/gltf";
import * as tools from "marrow-motion/tools";
import { Box3 } from "three";

import { assertClose } from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import {
  generatedCharacter,
  packGlb,
  SOLE_HEIGHT,
  splitCharacter,
  unpackGlb,
} from "../support/generated-character.mjs";
import { assertNoNewErrors, load } from "../support/gltf-playback.mjs";

await tools.init();

const viewOf = ({ json, binary }, index) => {
  const { byteOffset = 0, byteLength } = json.bufferViews[index];
  return binary.subarray(byteOffset, byteOffset + byteLength);
};

function assertRejected(promise, code, pattern) {
  return assert.rejects(promise, (error) => {
    assert.ok(error instanceof MarrowError, String(error));
    assert.match(`${error.code}: ${error.message}`, new RegExp(`^${code}: .*${pattern.source}`));
    return true;
  });
}

test("the soles are the body's lowest point, however its mesh is stored", async () => {
  for (const options of [{}, { matrices: true }, { meshopt: true }, { draco: true }, { vrm: 0 }]) {
    const character = await readCharacter(packGlb(generatedCharacter(options)));
    assertClose(character.soleHeight, SOLE_HEIGHT, 1e-5, JSON.stringify(options));
    assert.deepEqual(character.warnings, []);
    assert.ok(character.boneParents.every((parent, bone) => parent < bone));
    assert.ok(!character.boneNames.includes("Floor"));
  }
});

test("a mesh is the same plain, packed by meshopt, or compressed by Draco", async () => {
  const read = (options) => readCharacter(packGlb(generatedCharacter(options)));
  const { mesh, morphs } = await read({});
  assert.ok(mesh.positions.length > 100 && morphs.length === 1);
  for (const options of [{ meshopt: true }, { draco: true }]) {
    const packed = await read(options);
    assert.deepEqual([packed.mesh, packed.morphs], [mesh, morphs]);
  }
  const damaged = generatedCharacter({ draco: true });
  const { bufferView } = damaged.json.meshes[0].primitives[0].extensions.KHR_draco_mesh_compression;
  viewOf(damaged, bufferView).fill(7, 0, 4);
  await assertRejected(readCharacter(packGlb(damaged)), "gltf-malformed", /is no Draco mesh/);
});

test("real characters' soles are where three.js draws them", needsShared(), async () => {
  for (const { file } of JSON.parse(readShared("characters", "MANIFEST.json")).files) {
    const character = await readCharacter(readShared("characters", file));
    const { scene } = await load(writeCharacter(character, []));
    scene.updateMatrixWorld(true);
    assertClose(character.soleHeight, new Box3().setFromObject(scene, true).min.y, 1e-5, file);
  }
});

test("a .gltf's buffers and images are taken in, and its views keep their indices", async () => {
  const { json, files } = splitCharacter();
  const character = await readCharacter(`\ufeff${JSON.stringify(json)}`, {
    readFile: async (path) => files[path],
  });
  const glb = writeCharacter(character, []);
  await assertNoNewErrors(glb);
  const [written, original] = [unpackGlb(glb), generatedCharacter()];
  for (const index of json.bufferViews.keys()) {
    assert.deepEqual(viewOf(written, index), viewOf(original, index));
  }
  assert.deepEqual(written.json.images, [
    { mimeType: "image/png", bufferView: json.bufferViews.length },
  ]);
  assert.deepEqual(viewOf(written, json.bufferViews.length), files["maps/skin é.png"]);
  await assertRejected(readCharacter(JSON.stringify(json)), "gltf-missing-file", /readFile/);
});

test("a KTX2 texture and an extension's own chunk pass through; its own file is warned of", async () => {
  const file = generatedCharacter();
  const ktx2 = Buffer.from("\xabKTX 20\xbb\r\n\x1a\n", "latin1");
  file.json.images.push({ uri: "skin.KTX2" });
  file.json.textures[0].extensions = { KHR_texture_basisu: { source: 1 } };
  file.json.extensions.TEST_unknown.uri = "voice.mp3";
  const chunk = Buffer.from("\x04\0\0\0TESTdata");
  const unaligned = Buffer.concat([Buffer.alloc(1), packGlb(file, chunk)]).subarray(1);
  const character = await readCharacter(unaligned, { readFile: () => ktx2 });
  assert.match(character.warnings[0].message, /voice\.mp3/);
  const glb = Buffer.from(writeCharacter(character, []));
  const written = unpackGlb(glb);
  assert.deepEqual(glb.subarray(-chunk.length), chunk);
  assert.deepEqual(written.json.textures, file.json.textures);
  assert.equal(written.json.images[1].mimeType, "image/ktx2");
  assert.deepEqual(viewOf(written, written.json.images[1].bufferView), ktx2);
});

test("a VRM's table is used, with old thumbs renamed, and the user's map goes over it", async () => {
  const file = generatedCharacter({ vrm: 0 });
  file.json.extensions.VRM.humanoid.humanBones.push(
    { bone: "leftThumbProximal", node: 2 },
    { bone: "leftThumbIntermediate", node: 1 },
    { bone: "rightToes", node: -1 },
  );
  const boneMap = { leftToes: 3, rightShoulder: null, head: file.json.nodes[5].name };
  const character = await readCharacter(packGlb(file), { boneMap });
  const nodeOf = (role) => character.boneNodes[character.boneMap[role]];
  assert.equal(character.vrmVersion, "0.x");
  assert.deepEqual(
    ["leftThumbMetacarpal", "leftThumbProximal", "leftToes", "head"].map(nodeOf),
    [2, 1, 3, 5],
  );
  assert.deepEqual([character.boneMap.rightToes, character.boneMap.rightShoulder], [null, null]);
  const misnamed = readCharacter(packGlb(file), { boneMap: { head: "Hed" } });
  await assertRejected(misnamed, "bad-bone-map", /head.*"Hed"/);
});

test("a damaged file is refused with the cause", async () => {
  const edited = (edit) => {
    const file = generatedCharacter();
    edit(file.json);
    return packGlb(file);
  };
  for (const [bytes, pattern] of [
    [new Uint8Array(), /not glTF/],
    ["Kaydara FBX Binary", /not glTF/],
    ["[]", /asset\.version/],
    ["null", /not valid glTF/],
    [edited(() => {}).subarray(0, -9), /cut off/],
    [edited((json) => (json.asset.version = "1.0")), /glTF 1\.0/],
    [edited((json) => (json.buffers[0].byteLength += 8)), /buffers\[0\] is cut off/],
    [edited((json) => (json.bufferViews[1].byteOffset = 1e6)), /bufferViews\[1\]/],
    [edited((json) => (json.accessors[0].count += 1)), /accessors\[0\]/],
    [edited((json) => (json.accessors[0].count = -1)), /accessors\[0\]/],
    [edited((json) => json.skins[0].joints.push(999)), /nodes\[999\]/],
    [edited((json) => (json.nodes[0].children = [1])), /two parents/],
    [edited((json) => (json.nodes[0].children = [json.scenes[0].nodes[0]])), /loop/],
    [edited((json) => (json.nodes[2].scale = [1, null, 1])), /nodes\[2\]\.scale/],
    [edited((json) => (json.animations = [null])), /animations must be a list/],
    [edited((json) => (json.accessors[0].count = null)), /accessors\[0\]/],
    [edited((json) => (json.accessors[0].count -= 1)), /weights of meshes\[0\]/],
    [edited((json) => (json.skins = 7)), /not valid glTF/],
  ]) {
    await assertRejected(readCharacter(bytes), "gltf-malformed", pattern);
  }
});
