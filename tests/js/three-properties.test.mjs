// Tracks that are not transforms, and clips with weights of their own, beside three.js's mixer.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Player } from "marrow-motion/three";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { assertClose, assertRefused } from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { body, clips, newPlayer, placeOf } from "../support/gaits.mjs";
import { nodesOf, parseGltf, swayClip, worldMatrices } from "../support/three-scenes.mjs";

function lantern() {
  const geometry = new THREE.BoxGeometry();
  geometry.morphAttributes.position = ["wide", "tall"].map((name) =>
    Object.assign(geometry.attributes.position.clone(), { name }),
  );
  const material = new THREE.MeshStandardMaterial({ color: 0x336699, opacity: 0.8 });
  const glass = Object.assign(new THREE.Mesh(geometry, material), { name: "glass" });
  glass.morphTargetInfluences[1] = 0.25;
  return new THREE.Group().add(glass, Object.assign(new THREE.PointLight(), { name: "flame" }));
}

const stateOf = ({ children: [glass, flame] }) => [
  ...[...glass.morphTargetInfluences, ...glass.material.color, glass.material.opacity],
  ...[flame.intensity, Number(flame.visible), flame.position.x],
];

const flicker = new THREE.AnimationClip("flicker", 1, [
  new THREE.NumberKeyframeTrack("glass.morphTargetInfluences[wide]", [0, 0.4, 1], [0, 1, 0.2]),
  new THREE.ColorKeyframeTrack("glass.material.color", [0, 1], [1, 0, 0, 0, 0.5, 1]),
  new THREE.NumberKeyframeTrack("flame.intensity", [0, 0.5], [2, 9], THREE.InterpolateDiscrete),
  new THREE.BooleanKeyframeTrack("flame.visible", [0, 0.3, 0.8], [true, false, true]),
  new THREE.NumberKeyframeTrack("flame.position[x]", [0, 1], [1, 3]),
]);
const fadeOut = new THREE.AnimationClip("fade out", 2, [
  new THREE.NumberKeyframeTrack("glass.morphTargetInfluences[wide]", [0, 2], [0.5, 0]),
  new THREE.NumberKeyframeTrack("glass.morphTargetInfluences[tall]", [0, 2], [1, 0]),
  new THREE.NumberKeyframeTrack("glass.material.opacity", [0, 2], [1, 0]),
]);

function follow(player, mixer, read, steps) {
  for (let step = 0; step < steps; step++) {
    for (const each of [player, mixer]) each.update(0.071);
    assertClose(read(player.root), read(mixer.getRoot()), 2e-5, `step ${step}`);
  }
}

test("morphs, materials and other properties play and fade as the mixer's do, and are put back", () => {
  const [player, mixer] = [new Player(lantern()), new THREE.AnimationMixer(lantern())];
  assert.deepEqual(player.play(flicker), []);
  mixer.clipAction(flicker).play();
  follow(player, mixer, stateOf, 17);
  player.play(fadeOut, { fade: 0.6 });
  mixer.clipAction(flicker).crossFadeTo(mixer.clipAction(fadeOut).play(), 0.6);
  follow(player, mixer, stateOf, 12);
  player.dispose();
  assert.deepEqual(stateOf(player.root), stateOf(lantern()));
});

test("a real character's face and body cross-fade as the mixer's do", needsShared(), async () => {
  const bytes = new Uint8Array(readShared("rigs", "robot_expressive.glb"));
  const { scene, animations } = await parseGltf(bytes.buffer);
  const [player, mixer] = [newPlayer(scene), new THREE.AnimationMixer(clone(scene))];
  const read = (root) => [
    ...worldMatrices(root).map((value) => value / 100),
    ...nodesOf(root).flatMap((node) => node.morphTargetInfluences ?? []),
  ];
  animations.forEach((clip, i) => {
    assert.deepEqual(player.play(clip, { fade: i && 0.3, sync: false }), []);
    const action = mixer.clipAction(clip).play();
    if (i > 0) action.crossFadeFrom(mixer.clipAction(animations[i - 1]), 0.3);
    follow(player, mixer, read, 6);
  });
  assert.ok(animations.some(({ tracks }) => tracks.some(({ name }) => name.includes("morph"))));
});

test("clips with their own weights mix as the mixer's actions do", () => {
  const sways = [31, 20, 44].map((keys) => swayClip(body, keys, { keys }));
  sways[1].tracks.splice(5, 20);
  const [player, mixer] = [newPlayer(), new THREE.AnimationMixer(clone(body))];
  const mix = player.mix(sways);
  for (const weights of [
    [1, 1, 1],
    [0.2, 0.5, 0.3],
    [0.1, 0.3, 0],
    [0, 2, 1],
  ]) {
    weights.forEach((weight, i) => {
      mix.setWeight(sways[i], weight);
      mixer.clipAction(sways[i]).play().setEffectiveWeight(weight);
    });
    follow(player, mixer, worldMatrices, 7);
  }
  assert.equal(mix.getWeight(1), 2);
  assertRefused(() => mix.setWeight(clips.run, 1), "bad-argument", /mix/);
});

test("a track cannot reach a prototype", () => {
  const track = new THREE.NumberKeyframeTrack("glass.userData[__proto__]", [0], [1]);
  const clip = new THREE.AnimationClip("", 1, [track, flicker.tracks[0]]);
  assert.equal(new Player(lantern()).play(clip)[0].code, "ignored-tracks");
});

test("a mask takes roles, and a layer can be removed", () => {
  const [byRole, byName, bare] = [newPlayer(), newPlayer(), newPlayer()];
  const layer = byRole.addLayer({ mask: { spine: 1, leftUpperArm: 0 } });
  layer.play(clips.run);
  byName.addLayer({ mask: { mixamorigSpine: 1, mixamorigLeftArm: 0 } }).play(clips.run);
  for (const each of [byRole, byName]) each.update(0.1);
  assert.deepEqual(worldMatrices(byRole.root), worldMatrices(byName.root));
  assert.ok(placeOf(byRole.root, "RightHand").distanceTo(placeOf(bare.root, "RightHand")) > 0.2);
  layer.remove();
  byRole.update(0.1);
  assertClose(worldMatrices(byRole.root), worldMatrices(bare.root), 1e-6);
  assertRefused(() => layer.play(clips.run), "disposed", /remove/);
});
