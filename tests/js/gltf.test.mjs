import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import { clipToGlb, clipToVrma, readCharacter, writeCharacter } from "marrow-motion/gltf";
import * as tools from "marrow-motion/tools";
import { Matrix4, Quaternion, Vector3 } from "three";

import { assertBelow, assertClose, assertRefused, maxDistance } from "../support/assertions.mjs";
import { needsShared, readShared, sharedPath } from "../support/environment.mjs";
import { generatedCharacter, packGlb, unpackGlb } from "../support/generated-character.mjs";
import {
  assertNoNewErrors,
  LIMB_ROLES,
  limbDegrees,
  limbPositions,
  load,
  playedNodes,
  playedVrma,
  worldPositions,
} from "../support/gltf-playback.mjs";

await tools.init();
const walk = marrow.readBvh(tools.sampleWalkBvh());
const FAITHFUL = { cleanup: "none" };
const FAITHFUL_DEGREES = 2;
/** Keys are 32-bit floats. */
const SAME_METRES = 1e-4;

const TAIL = `HIERARCHY
ROOT base { OFFSET 0 1 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT tail.1 { OFFSET 0 0 2 CHANNELS 3 Zrotation Xrotation Yrotation End Site { OFFSET 0 0 1 } } }
ROOT 球 { OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition End Site { OFFSET 0 1 0 } }
MOTION
Frames: 3
Frame Time: 0.5
0 1 0 0 0 170 0 0 0 3 0 0
1 1 0 0 0 -170 0 40 0 3 1 0
2 1 0 0 0 -100 0 80 0 3 2 0
`;

/** The first two seconds of each real file. */
function realClips() {
  const names = readdirSync(sharedPath("bvh")).filter((name) => name.endsWith(".bvh"));
  return names.map((name) => {
    const clip = marrow.readBvh(readShared("bvh", name));
    return [name, marrow.sliceClip(clip, 0, Math.min(clip.frameCount, 60))];
  });
}

/** A retargeted clip's joints in the world, with the scales that the character's bones have. */
function retargetedPositions(character, { clip, bones }) {
  const positions = [];
  for (let frame = 0; frame < clip.frameCount; frame++) {
    const worlds = [];
    bones.forEach((bone, joint) => {
      const track = clip.translatedJoints.indexOf(joint);
      const place = new Vector3().fromArray(
        track < 0 ? clip.offsets : clip.translations,
        3 * (track < 0 ? joint : frame * clip.translatedJoints.length + track),
      );
      const turn = new Quaternion().fromArray(clip.rotations, (frame * bones.length + joint) * 4);
      const scale = new Vector3().setFromMatrixScale(
        new Matrix4().fromArray(character.restMatrices, bone * 16),
      );
      const world = new Matrix4().compose(place, turn, scale);
      worlds.push(world.premultiply(worlds[clip.parents[joint]] ?? new Matrix4()));
      positions.push(...world.elements.slice(12, 15));
    });
  }
  return positions;
}

function limbNodes(character) {
  const { boneMap } = marrow.analyseTarget(character).humanoid;
  return LIMB_ROLES.map((role) => character.boneNodes[boneMap[role]]);
}

async function assertPlaysAsRetargeted(glb, character, result, what) {
  const nodes = Array.from(result.bones, (bone) => character.boneNodes[bone]);
  const played = await playedNodes(glb, nodes, result.clip);
  assertBelow(maxDistance(played, retargetedPositions(character, result)), SAME_METRES, what);
}

for (const options of [
  {},
  { matrices: true },
  { meshopt: true },
  { draco: true },
  { vrm: 0 },
  { vrm: 1 },
]) {
  test(`adding an animation changes nothing else: ${JSON.stringify(options)}`, async () => {
    const before = generatedCharacter(options);
    const input = packGlb(before);
    const character = await readCharacter(input);
    const untouched = structuredClone(character);
    const result = marrow.retarget(walk, character);
    const output = writeCharacter(character, [result, { ...result, name: "歩く" }]);
    assert.deepEqual(character, untouched);
    assert.deepEqual(input, packGlb(before));
    await assertNoNewErrors(output, input);

    const { json, binary } = unpackGlb(output);
    assert.deepEqual(binary.subarray(0, before.binary.length), before.binary);
    assert.deepEqual(
      json.animations.map(({ name }) => name),
      ["motion", "motion 2", "歩く"],
    );
    for (const list of ["accessors", "bufferViews", "animations"])
      json[list].length = before.json[list].length;
    json.buffers[0].byteLength = before.binary.length;
    json.nodes.forEach((node, index) => {
      const { matrix } = before.json.nodes[index];
      if (!matrix || node.matrix) return;
      const { translation, rotation, scale, ...rest } = node;
      const composed = new Matrix4().compose(
        new Vector3(...translation),
        new Quaternion(...rotation),
        new Vector3(...scale),
      );
      assertClose(composed.elements, matrix, 1e-6);
      json.nodes[index] = { ...rest, matrix };
    });
    assert.deepEqual(json, JSON.parse(JSON.stringify(before.json)));
    if (!options.draco) await assertPlaysAsRetargeted(output, character, result);
  });
}

test("a mirrored bone plays the same however its scale is spelt", async () => {
  const play = async (options) => {
    const character = await readCharacter(packGlb(generatedCharacter(options)));
    const glb = writeCharacter(character, [marrow.retarget(walk, character, FAITHFUL)]);
    return playedNodes(glb, character.boneNodes, walk);
  };
  const asMatrices = await play({ mirror: [-1, 1, 1], matrices: true });
  for (const mirror of [
    [-1, 1, 1],
    [1, -1, 1],
    [1, 1, -1],
    [-1, -1, -1],
  ]) {
    assertBelow(maxDistance(await play({ mirror }), asMatrices), SAME_METRES);
  }
});

test("three-vrm still finds a written VRM's bones and expressions", async () => {
  const character = await readCharacter(packGlb(generatedCharacter({ vrm: 1 })));
  const vrm = writeCharacter(character, [marrow.retarget(walk, character)]);
  const { humanoid, expressionManager, scene } = (await load(vrm, { vrm: true })).userData.vrm;
  assert.match(humanoid.getRawBoneNode("leftLowerLeg").name, /LeftLeg$/);
  expressionManager.setValue("happy", 0.5);
  expressionManager.update();
  assert.deepEqual(scene.getObjectByName("Body").morphTargetInfluences, [0.5]);
});

test("a clip that is not humanoid is written as itself, but not as a VRMA", async () => {
  for (const clip of [marrow.readBvh(TAIL), marrow.sliceClip(marrow.readBvh(TAIL), 1, 2)]) {
    const { bytes } = clipToGlb(clip);
    await assertNoNewErrors(bytes);
    const played = await playedNodes(bytes, clip.parents.keys(), clip);
    assertBelow(maxDistance(played, worldPositions(clip)), SAME_METRES);
    assertRefused(() => clipToVrma(clip), "not-humanoid");
  }
  const { scene, animations } = await load(
    clipToGlb(marrow.readBvh(TAIL), { fps: 10, name: "wag" }).bytes,
  );
  assert.ok(scene.getObjectByName("球").isBone);
  assert.equal(animations[0].name, "wag");
  assertClose(animations[0].duration, 0.2, 1e-6);
});

test("a VRMA plays on VRMs of both versions, and one fitted to a VRM keeps its feet", async () => {
  const { bytes } = clipToVrma(walk, FAITHFUL);
  await assertNoNewErrors(bytes);
  for (const vrm of [0, 1]) {
    const file = packGlb(generatedCharacter({ vrm }));
    assertBelow(
      limbDegrees(await playedVrma(bytes, file, walk), limbPositions(walk)),
      FAITHFUL_DEGREES,
    );

    const character = await readCharacter(file);
    const glb = writeCharacter(character, [marrow.retarget(walk, character)]);
    const feet = (positions) =>
      positions.filter((_, at) => /Foot/.test(LIMB_ROLES[Math.floor(at / 3) % LIMB_ROLES.length]));
    const fitted = await playedVrma(clipToVrma(walk, { character }).bytes, file, walk);
    assertBelow(
      maxDistance(feet(fitted), feet(await playedNodes(glb, limbNodes(character), walk))),
      0.001,
    );
  }
});

test("what does not belong to the character is refused", async () => {
  const character = await readCharacter(packGlb(generatedCharacter()));
  const result = marrow.retarget(walk, character);
  const broken = { ...result.clip, rotations: result.clip.rotations.with(9, NaN) };
  assertRefused(() => writeCharacter({}, []), "bad-argument", /readCharacter/);
  assertRefused(() => writeCharacter(character, result), "bad-argument", /an array/);
  assertRefused(
    () => writeCharacter(character, [{ ...result, bones: result.bones.toReversed() }]),
    "bad-argument",
    /this character/,
  );
  assertRefused(
    () => writeCharacter(character, [{ ...result, clip: broken }]),
    "bad-argument",
    /frame 0/,
  );
  assertRefused(() => clipToVrma(walk, { character }), "not-vrm");
});

test("every real clip is a valid GLB and BVH that plays the same", needsShared(), async () => {
  for (const [name, clip] of realClips()) {
    const { bytes, source } = clipToGlb(clip);
    await assertNoNewErrors(bytes);
    const played = await playedNodes(bytes, clip.parents.keys(), clip);
    assertBelow(maxDistance(played, worldPositions(clip)), SAME_METRES, name);

    const again = marrow.readBvh(tools.writeBvh(clip));
    assert.deepEqual(again.jointNames, clip.jointNames, name);
    assert.equal(again.frameTime, clip.frameTime, name);
    const moved = maxDistance(marrow.jointPositions(again), marrow.jointPositions(clip));
    assertBelow(moved * source.metresPerUnit, SAME_METRES, name);
  }
});

test(
  "every real clip on every real character is valid and plays the same",
  needsShared(),
  async () => {
    const clips = realClips();
    for (const { file } of JSON.parse(readShared("characters", "MANIFEST.json")).files) {
      const input = readShared("characters", file);
      const character = await readCharacter(input);
      const results = clips.map(([, clip]) => marrow.retarget(clip, character));
      await assertNoNewErrors(writeCharacter(character, results), input);
      for (const [at, result] of results.entries()) {
        await assertPlaysAsRetargeted(
          writeCharacter(character, [result]),
          character,
          result,
          `${clips[at][0]} on ${file}`,
        );
      }
    }
  },
);

test(
  "every real clip is a valid VRMA that points real VRMs' limbs as it does",
  needsShared(),
  async () => {
    for (const [name, clip] of realClips()) {
      const { bytes } = clipToVrma(clip, FAITHFUL);
      await assertNoNewErrors(bytes);
      for (const file of ["vrm0-cryptovoxels.vrm", "vrm1-human-male.vrm"]) {
        const vrm = readShared("characters", file);
        const fitted = clipToVrma(clip, { ...FAITHFUL, character: await readCharacter(vrm) });
        const played = await playedVrma(fitted.bytes, vrm, clip);
        assertBelow(
          limbDegrees(played, limbPositions(clip)),
          FAITHFUL_DEGREES,
          `${name} on ${file}`,
        );
      }
    }
  },
);
