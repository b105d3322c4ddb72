import assert from "node:assert/strict";
import { before, test } from "node:test";

import { Crowd, init, Player } from "marrow-motion/three";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { assertBelow, assertClose, assertRefused } from "../support/assertions.mjs";
import { needsShared } from "../support/environment.mjs";
import { loadBot } from "../support/oracle.mjs";
import {
  bonesOf,
  distanceFromMember,
  loadSharedCharacter,
  mixerPlaying,
  SHARED_CHARACTERS,
  swayClip,
} from "../support/three-scenes.mjs";

let bot;
before(async () => {
  await init();
  bot = loadBot("y");
});

function assertFollowsMixers(character) {
  const crowd = new Crowd(character, 5);
  const pathOf = (bone) => bone.uuid;
  const peers = crowd.members.map((member, i) => {
    const holder = new THREE.Group().add(clone(character));
    holder.position.set(i, 0.1 * i, -2 * i);
    holder.rotation.set(0.1, i, 0);
    holder.scale.setScalar(1 + i / 10);
    holder.updateMatrix();
    crowd.setMatrixAt(i, holder.matrix);
    if (i === 0) return { holder };
    member.play(swayClip(character, i, { pathOf }), { time: i / 7 });
    return { holder, mixer: mixerPlaying(holder, swayClip(holder, i, { pathOf })).update(i / 7) };
  });
  for (let step = 0; step < 3; step++) {
    crowd.update(0.31);
    peers.forEach(({ holder, mixer }, i) => {
      mixer?.update(0.31);
      assertBelow(distanceFromMember(crowd, i, holder), 2e-5);
    });
  }
  const hand = crowd.getBoneMatrixAt(3, bonesOf(character)[9]);
  assertClose(hand.elements, bonesOf(peers[3].holder)[9].matrixWorld.elements, 2e-5);
}

test("Y Bots with a prop in hand are posed as three.js poses them", () => {
  const armed = clone(bot);
  const prop = new THREE.Mesh(new THREE.BoxGeometry(3, 40, 3));
  prop.position.y = 10;
  armed.getObjectByName("mixamorigRightHand").add(prop);
  assertFollowsMixers(armed);
});

for (const file of SHARED_CHARACTERS) {
  test(`a crowd of ${file} is posed as three.js poses it`, needsShared(), async () => {
    assertFollowsMixers((await loadSharedCharacter(file)).scene);
  });
}

test("a member fades and travels as a player does", () => {
  const [crowd, player] = [new Crowd(bot, 2), new Player(clone(bot))];
  for (const clip of [swayClip(bot, 1), swayClip(bot, 2)]) {
    for (const layer of [crowd.members[1], player.base]) {
      layer.play(clip, { fade: 0.5, rootMotion: "travel-and-turn" });
    }
    for (let step = 0; step < 8; step++) {
      crowd.update(0.2);
      player.update(0.2);
      assertBelow(distanceFromMember(crowd, 1, player.root), 2e-5);
    }
  }
  assertClose(crowd.getMatrixAt(1).elements.slice(12, 15), [...player.root.position], 1e-6);
});

test("only the first `count` members play, and bad input is refused", () => {
  const crowd = new Crowd(bot, 3);
  const clip = swayClip(bot, 1);
  for (const member of crowd.members) member.play(clip);
  crowd.count = 2;
  crowd.update(0.5);
  assert.deepEqual(
    crowd.members.map((member) => member.time),
    [0.5, 0.5, 0],
  );
  assert.deepEqual(
    crowd.object.children.map((mesh) => mesh.count),
    [2, 2],
  );

  assertRefused(() => (crowd.count = 4), "bad-argument", /count/);
  assertRefused(() => crowd.setMatrixAt(3, new THREE.Matrix4()), "bad-argument", /member/);
  assertRefused(() => crowd.getBoneMatrixAt(0, "Tail"), "bad-argument", /Tail/);
  assertRefused(() => new Crowd(new THREE.Group(), 1), "bad-rig", /root/);
  assertRefused(() => new Crowd(bot.getObjectByProperty("isMesh", true), 1), "bad-rig", /root/);
  assertRefused(() => new Crowd(bot, 1e9), "limit-exceeded");

  const scene = new THREE.Scene().add(crowd.object);
  crowd.dispose();
  assert.equal(scene.children.length, 0);
  assertRefused(() => crowd.update(0), "disposed");
  assertRefused(() => crowd.getMatrixAt(0), "disposed");
});
