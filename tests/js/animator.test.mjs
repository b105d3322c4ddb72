import assert from "node:assert/strict";
import { test } from "node:test";

import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { readBvh, retarget, Rig } from "marrow-motion";
import { readCharacter } from "marrow-motion/gltf";
import { open, save } from "marrow-motion/io";
import { Animator, init } from "marrow-motion/play";
import { characterToThree, Player } from "marrow-motion/three";
import { init as initTools, mannequin, sampleWalkBvh } from "marrow-motion/tools";

import { addCharacter } from "../../examples/babylon-character.js";
import { assertBelow, assertClose, assertRefused, maxDistance } from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { generatedCharacter, packGlb } from "../support/generated-character.mjs";
import { drawnVertices, fileSeeker } from "../support/played-character.mjs";

await Promise.all([init(), initTools()]);
const walk = readBvh(sampleWalkBvh());

async function assertDrawsAsThree(character, clip) {
  const seek = await fileSeeker(
    await save({ character, clips: [{ ...clip, name: "judged" }] }, "glb"),
  );
  const animator = new Animator(character);
  assert.deepEqual(animator.play(clip, { loop: "once" }), []);
  for (let step = 1; step <= 6; step++) {
    animator.update(0.13);
    assertBelow(maxDistance(animator.vertices(), drawnVertices(seek(step * 0.13))), 2e-4);
  }
  animator.dispose();
}

test("its vertices are three.js's, with morphs, on any kind of character", async () => {
  const smile = {
    name: "smile é 顔",
    weights: new Float64Array(walk.frameCount).map((_, frame) => frame / 30),
  };
  for (const options of [{}, { matrices: true }, { mirror: [1, 1, -1] }, { vrm: 0 }]) {
    const { character } = await open(packGlb(generatedCharacter(options)));
    await assertDrawsAsThree(character, {
      ...retarget(walk, character).clip,
      morphTracks: [smile],
    });
  }
});

test("so are they for real characters' own clips", needsShared(), async () => {
  for (const path of ["characters/cesium-man.gltf", "rigs/michelle.glb", "rigs/xbot.glb"]) {
    const { character, clips } = await open(readShared(path));
    await assertDrawsAsThree(character, clips[0]);
  }
});

test("its layers and root motion are the player's", () => {
  const body = mannequin();
  const root = characterToThree(body);
  const { clip } = retarget(walk, body);
  const [animator, player] = [new Animator(body), new Player(root)];
  for (const each of [animator, player]) {
    each.play(clip, { rootMotion: "travel-and-turn" });
    each.addLayer({ mask: ["mixamorig:LeftArm"], weight: 0.6 }).play(clip, { time: 0.5, fade: 3 });
    for (let step = 0; step < 50; step++) each.update(0.1);
  }
  root.updateMatrixWorld(true);
  const bones = root.getObjectsByProperty("isBone", true);
  const indexOf = (bone) =>
    animator.boneNames.findIndex((name) => name.replace(":", "") === bone.name);
  const [worlds, { rotations }] = [animator.worldMatrices(), animator.pose()];
  assert.ok(root.position.length() > 4 && bones.length > 50);
  assertClose(animator.getPlacement().slice(12, 15), root.position.toArray(), 1e-4);
  for (const bone of bones) {
    const at = indexOf(bone);
    assertClose(worlds.subarray(at * 16, at * 16 + 16), bone.matrixWorld.elements, 1e-4, bone.name);
    assertClose(rotations.subarray(at * 4, at * 4 + 4), bone.quaternion.toArray(), 1e-6, bone.name);
  }
});

test("it plays a clip on the clip's own skeleton, and refuses one for another", async () => {
  const animator = new Animator(walk);
  animator.play(walk);
  animator.update(walk.frameTime * 7);
  const at = walk.translatedJoints.length * 3 * 7;
  assertClose(
    animator.worldMatrices().subarray(12, 15),
    walk.translations.subarray(at, at + 3),
    1e-4,
  );
  const { character } = await open(packGlb(generatedCharacter()));
  assertRefused(
    () => new Animator(character).play(retarget(walk, mannequin())),
    "other-skeleton",
    /retarget/,
  );
});

test("a glTF character is a rig too", async () => {
  const character = await readCharacter(packGlb(generatedCharacter()));
  const animator = new Animator(character);
  assertClose(new Rig(character).skin(animator.worldMatrices()), character.mesh.positions, 1e-5);
});

test("the example's Babylon.js skeleton puts the vertices where the animator does", () => {
  const scene = Object.assign(new Scene(new NullEngine()), { useRightHandedSystem: true });
  const character = mannequin();
  const { animator, mesh, update } = addCharacter(scene, character);
  animator.play(retarget(walk, character), { rootMotion: "travel" });
  update(1.3);
  mesh.skeleton.prepare(true);
  const [local, world] = [mesh.getPositionData(true), mesh.computeWorldMatrix(true)];
  const drawn = Array.from({ length: local.length / 3 }, (_, vertex) =>
    Vector3.TransformCoordinates(Vector3.FromArray(local, vertex * 3), world).asArray(),
  );
  assert.ok(mesh.position.z > 1);
  assertBelow(maxDistance(drawn.flat(), animator.vertices()), 1e-4);
  scene.getEngine().dispose();
});
