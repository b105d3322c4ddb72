import assert from "node:assert/strict";
import { test } from "node:test";

import { AnimatedBounds, Crowd, Player } from "marrow-motion/three";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { assertBelow, assertClose, assertRefused } from "../support/assertions.mjs";
import { body, placeOf, WALKERS } from "../support/gaits.mjs";
import { meshesOf } from "../support/oracle.mjs";
import { distanceFromMember, mixerPlaying, swayClip } from "../support/three-scenes.mjs";

/** What a renderer does, and then the matrices that it would upload. */
function drawn(scene) {
  scene.updateMatrixWorld();
  return meshesOf(scene)
    .filter((mesh) => mesh.isSkinnedMesh)
    .flatMap(({ skeleton, bindMatrixInverse }) => {
      skeleton.update();
      return [...skeleton.boneMatrices, ...bindMatrixInverse.elements.map((value) => value / 100)];
    });
}

function armedScene(character) {
  const root = clone(character);
  const prop = Object.assign(new THREE.Mesh(new THREE.BoxGeometry()), { name: "prop" });
  prop.position.set(1, 2, 3);
  const scene = new THREE.Scene().add(new THREE.Group().add(root));
  return { scene, root, prop, arm: () => root.getObjectByName("mixamorigLeftHand").add(prop) };
}

for (const [name, needs, load] of WALKERS) {
  test(
    `a direct player gives ${name} the mixer's matrices, props, box and hits`,
    needs,
    async () => {
      const walker = await load();
      const [own, peer] = [armedScene(walker.body), armedScene(walker.body)];
      const player = new Player(own.root, { direct: true });
      new AnimatedBounds(own.root);
      player.play(walker.clips.run);
      const mixer = mixerPlaying(peer.root, walker.clips.run);
      for (const side of [own, peer]) side.arm();
      for (let step = 0; step < 4; step++) {
        for (const each of [player, mixer]) each.update(0.13);
        // After the update, as an app may.
        for (const { root } of [own, peer]) {
          root.position.x = step;
          root.parent.rotation.y = step / 2;
        }
        assertClose([...placeOf(own.root, "Head")], [...placeOf(peer.root, "Head")], 2e-5);
        assertClose(drawn(own.scene), drawn(peer.scene), 2e-5);
        assertClose(own.prop.matrixWorld.elements, peer.prop.matrixWorld.elements, 2e-5);

        for (const mesh of meshesOf(peer.root).filter((each) => each.isSkinnedMesh))
          mesh.boundingBox = mesh.boundingSphere = null;
        const from = placeOf(peer.root, "Spine1").add(new THREE.Vector3(0, 0, 3));
        const [ours, theirs] = [own, peer].map(({ root }) => {
          const { min, max } = new THREE.Box3().setFromObject(root);
          const ray = new THREE.Raycaster(from, new THREE.Vector3(0, 0, -1));
          return [...min, ...max, ray.intersectObjects(meshesOf(root))[0].distance];
        });
        assertClose(ours, theirs, 2e-5);
      }
      assertRefused(() => new Player(own.root, { direct: true }), "bad-argument", /Dispose/);

      player.dispose();
      mixer.stopAllAction();
      assertClose(drawn(own.scene), drawn(peer.scene), 2e-5, "the rest pose");
      const head = own.root.getObjectByName("mixamorigHead");
      assert.ok("value" in Object.getOwnPropertyDescriptor(head, "matrixWorld"));
    },
  );
}

/** The bones stand beside the mesh, which has a place of its own. */
function detached() {
  const root = clone(body);
  const [mesh] = meshesOf(root);
  mesh.bindMode = THREE.DetachedBindMode;
  mesh.position.set(30, 0, 10);
  mesh.rotation.y = 0.7;
  return root;
}

test("a detached mesh plays as under the mixer: plain, direct and in a crowd", () => {
  const clip = swayClip(body, 1);
  const peer = detached();
  mixerPlaying(peer, clip).update(0.3);
  for (const direct of [false, true]) {
    const player = new Player(detached(), { direct });
    player.play(clip);
    player.update(0.3);
    assertClose(drawn(player.root), drawn(peer), 2e-5);
  }
  const crowd = new Crowd(detached(), 1);
  crowd.members[0].play(clip);
  crowd.update(0.3);
  assertBelow(distanceFromMember(crowd, 0, peer), 2e-5);
});

test("a detached mesh whose bones are elsewhere is played from the mesh", () => {
  const clip = swayClip(body, 1);
  const [own, peer] = [detached(), detached()];
  const player = new Player(meshesOf(own)[0]);
  assert.deepEqual(player.play(clip), []);
  player.update(0.3);
  mixerPlaying(meshesOf(peer)[0], clip).update(0.3);
  assertClose(drawn(own), drawn(peer), 2e-5);
});
