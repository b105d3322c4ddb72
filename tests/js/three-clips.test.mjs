import assert from "node:assert/strict";
import { before, test } from "node:test";

import { jointPositions, readBvh } from "marrow-motion";
import { clipFromThree, clipToThree, init, Player } from "marrow-motion/three";
import * as THREE from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { assertClose, assertRefused } from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { loadBot } from "../support/oracle.mjs";
import {
  loadSharedCharacter,
  mixerPlaying,
  SHARED_CHARACTERS,
  swayClip,
  worldMatrices,
} from "../support/three-scenes.mjs";

before(() => init());

/** To a Marrow clip and back, by way of both the mixer and the player. */
function assertRoundTrip(root) {
  const copies = [clone(root), clone(root)];
  const original = swayClip(root, 1, { pathOf: (bone) => bone.uuid });
  const clip = clipFromThree(original, root);
  assert.deepEqual([clip.frameCount, clip.warnings], [31, []]);
  const player = new Player(copies[0]);
  assert.deepEqual(player.play(clip), []);
  const back = clipToThree(clip, { root: copies[1] });
  const movers = [player, mixerPlaying(copies[1], back), mixerPlaying(root, original)];
  for (let step = 0; step < 5; step++) {
    for (const mover of movers) mover.update(0.19);
    for (const copy of copies) assertClose(worldMatrices(copy), worldMatrices(root), 2e-5);
  }
}

/** A hub with two chains, whose bones differ only in place. */
function fork(names) {
  const root = new THREE.Group();
  const bones = names.map((name) => Object.assign(new THREE.Bone(), { name }));
  bones.forEach((bone, i) => {
    bone.position.set(i < 3 ? 0.2 : -0.2, 0.1 * (i + 1), 0);
    (bones[[-1, 0, 1, 0, 3][i]] ?? root).add(bone);
  });
  return root;
}

const AWKWARD = ["rig:Hips", "arm.L", "Left Hand", "a/b[0]", "bein.ü.bones"];
const NAMINGS = {
  "with colons, dots and spaces": AWKWARD,
  "that repeat": ["bone", "bone", "tip", "bone", "tip"],
  "that differ only in punctuation": ["a.b", "ab", "a:b", "a b", "a_b"],
  "that are empty": ["", "", "", "", ""],
};
for (const [kind, names] of Object.entries(NAMINGS)) {
  test(`names ${kind} bind`, () => assertRoundTrip(fork(names)));
}

test("a file's names bind to nodes that a loader sanitised, and the other way round", () => {
  const raw = fork(AWKWARD);
  const loaded = fork(AWKWARD.map(THREE.PropertyBinding.sanitizeNodeName));
  const clip = clipFromThree(swayClip(raw, 1), raw);
  assert.deepEqual(clip.jointNames, AWKWARD);
  mixerPlaying(loaded, clipToThree(clip)).update(0.4);
  const player = new Player(raw);
  player.play(clipToThree(clip));
  player.update(0.4);
  assertClose(worldMatrices(raw), worldMatrices(loaded), 1e-5);
  assert.notDeepEqual(worldMatrices(raw), worldMatrices(fork(AWKWARD)));
});

test("Y Bot's twin bones bind", () => assertRoundTrip(loadBot("y")));

for (const file of SHARED_CHARACTERS) {
  test(`${file} binds`, needsShared(), async () => {
    assertRoundTrip((await loadSharedCharacter(file)).scene);
  });
}

test("BVHLoader's clip gives the joint positions that readBvh does", needsShared(), () => {
  const text = readShared("bvh", "style100.bvh").toString();
  const { skeleton, clip } = new BVHLoader().parse(text);
  const own = readBvh(text, { positionRule: "add" });
  const converted = clipFromThree(clip, skeleton.bones[0]);
  assert.equal(converted.frameCount, own.frameCount);
  const [expected, actual] = [jointPositions(own), jointPositions(converted)];
  const at = (source, positions, name) => {
    const first =
      ((own.frameCount - 7) * source.jointNames.length + source.jointNames.indexOf(name)) * 3;
    return positions.subarray(first, first + 3);
  };
  for (const name of own.jointNames) {
    assertClose(at(converted, actual, name), at(own, expected, name), 1e-3, name);
  }
});

test("the rate can be chosen, and what a clip cannot hold is reported", () => {
  const root = fork(["a", "b", "c", "d", "e"]);
  const original = swayClip(root, 1);
  original.tracks.push(new THREE.VectorKeyframeTrack("b.scale", [0, 1], [1, 1, 1, 2, 2, 2]));
  original.tracks.push(new THREE.BooleanKeyframeTrack("c.visible", [0, 1], [true, false]));
  const clip = clipFromThree(original, root, { fps: 12 });
  assert.deepEqual(
    [[...clip.scaledJoints], [...clip.scales.slice(18, 21)]],
    [[1], [1.5, 1.5, 1.5]],
  );
  assert.deepEqual([clip.frameCount, clip.frameTime], [13, 1 / 12]);
  assert.match(clip.warnings[0].message, /c\.visible/);
  assert.equal(clipToThree(clip, { name: "sway" }).name, "sway");
  assert.deepEqual(clip.jointNames, ["a", "b", "c", "d", "e"]);

  assertRefused(
    () => clipToThree({ ...clip, jointNames: Array(5).fill("a") }),
    "bad-argument",
    /options\.root/,
  );
  assertRefused(() => clipFromThree(clip, root), "bad-argument", /AnimationClip/);
  assertRefused(() => clipFromThree(original, root, { fps: 1e9 }), "limit-exceeded");
});
