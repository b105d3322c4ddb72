// A crowd's culling, levels of detail, queries and changing members.
import assert from "node:assert/strict";
import { test } from "node:test";

import { createVRMAnimationClip } from "@pixiv/three-vrm-animation";
import { Crowd } from "marrow-motion/three";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { assertBelow, assertClose, assertRefused, seededRandom } from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { body, clips, FRAME, newPlayer } from "../support/gaits.mjs";
import { load } from "../support/gltf-playback.mjs";
import { meshesOf } from "../support/oracle.mjs";
import { distanceFromMember, mixerPlaying } from "../support/three-scenes.mjs";

const at = (x, z) => new THREE.Matrix4().setPosition(x, 0, z);

function crowdAt(places, character = body) {
  const crowd = new Crowd(character, 0);
  places.forEach(([x, z], i) => {
    const member = crowd.add(at(x, z));
    member.play(clips.walk, { time: (i * 0.37) % 1 });
    crowd.setColorAt(member, new THREE.Color(i, 0, 0));
  });
  return crowd;
}

/** The members that a mesh draws, told by the red that `crowdAt` gave them. */
const drawnBy = (mesh) => Array.from({ length: mesh.count }, (_, i) => mesh.instanceColor.getX(i));

/** It looks along -Z. */
function cameraAt(x = 0) {
  const camera = new THREE.PerspectiveCamera(40, 1, 0.1, 1000);
  camera.position.set(x, 1, 0);
  return camera;
}

function twinsOf(crowd) {
  return crowd.members.map((member) => {
    const twin = clone(body);
    mixerPlaying(twin, clips.walk).update(member.time);
    twin.position.setFromMatrixPosition(crowd.getMatrixAt(member));
    twin.updateMatrixWorld(true);
    return twin;
  });
}

test("no member with a vertex in view is culled, and most others are", () => {
  const random = seededRandom(2);
  const crowd = crowdAt(Array.from({ length: 60 }, () => [random() * 30 - 15, random() * 30 - 15]));
  const camera = cameraAt();
  crowd.detail = Infinity;
  crowd.update(0.2, camera);
  const frustum = new THREE.Frustum().setFromProjectionMatrix(
    camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse),
  );
  const seen = twinsOf(crowd).flatMap((twin, i) =>
    frustum.intersectsBox(new THREE.Box3().setFromObject(twin)) ? i : [],
  );
  const drawn = drawnBy(crowd.object.children[0]);
  assert.ok(seen.length >= 3 && drawn.length < 30, `${seen.length} seen, ${drawn.length} drawn`);
  assert.deepEqual(
    seen.filter((i) => !drawn.includes(i)),
    [],
  );
});

test("a member out of view is drawn for its shadow alone, and plays on when hidden", () => {
  const crowd = crowdAt([
    [0, -10],
    [9, -10],
    [-12, -10],
  ]);
  const [mesh] = crowd.object.children;
  const sun = Object.assign(new THREE.DirectionalLight(), { castShadow: true });
  sun.position.set(40, 5, 0);
  Object.assign(sun.shadow.camera, { left: -30, right: 30 }).updateProjectionMatrix();
  new THREE.Scene().add(sun, crowd.object);
  mesh.castShadow = true;
  crowd.update(0.2, cameraAt());
  assert.deepEqual(drawnBy(mesh), [0]);
  mesh.onBeforeShadow({}, mesh, cameraAt(), sun.shadow.camera);
  assert.deepEqual(drawnBy(mesh), [0, 1]);
  mesh.onAfterShadow();

  crowd.update(FRAME, cameraAt(-12));
  assert.deepEqual(drawnBy(mesh), [2]);
  assertBelow(distanceFromMember(crowd, 0, twinsOf(crowd)[2]), 2e-5);
});

test("far members are drawn with fewer triangles, and posed less often", async () => {
  const crowd = crowdAt([
    [0, -3],
    [0, -300],
  ]);
  const camera = cameraAt();
  await crowd.prepare();
  const heads = [new Set(), new Set()];
  for (let frame = 0; frame < 12; frame++) {
    crowd.update(FRAME, camera);
    heads.forEach((places, i) =>
      places.add(crowd.getBoneMatrixAt(i, "mixamorigHead").elements[14]),
    );
  }
  assert.equal(heads[0].size, 12);
  assert.ok(heads[1].size >= 3 && heads[1].size <= 4, `${heads[1].size} poses`);

  const [full] = crowd.object.children;
  const simplest = full.children.at(-1);
  assert.deepEqual([drawnBy(full), drawnBy(simplest)], [[0], [1]]);
  assertBelow(simplest.geometry.index.count, full.geometry.index.count / 10, "the corners");
  const used = Array.from(simplest.geometry.index.array, (i) =>
    new THREE.Vector3().fromBufferAttribute(simplest.geometry.attributes.position, i),
  );
  const [simple, whole] = [
    new THREE.Box3().setFromPoints(used),
    new THREE.Box3().setFromBufferAttribute(full.geometry.attributes.position),
  ];
  assertBelow(simple.max.distanceTo(whole.max), 0.03 * whole.max.y, "the change of outline");
});

test("rays and boxes find what they would on separate characters, culled or not", () => {
  const crowd = crowdAt([0, 1, 2, 3, 4].map((i) => [i * 0.3, i * 2 - 5]));
  for (const camera of [undefined, cameraAt(500)]) {
    crowd.update(0.2, camera);
    crowd.object.updateMatrixWorld();
    const twins = twinsOf(crowd);
    const [own, peer] = [crowd.object, new THREE.Group().add(...twins)].map((object) => {
      const { min, max } = new THREE.Box3().setFromObject(object);
      const hits = [0, 0.3, 0.6, 0.9, 5].flatMap((x) =>
        new THREE.Raycaster(new THREE.Vector3(x + 0.02, 1.2, 9), new THREE.Vector3(0, 0, -1))
          .intersectObject(object)
          .map((hit) => [
            hit.instanceId ?? twins.indexOf(hit.object.parent),
            hit.faceIndex,
            hit.distance,
          ]),
      );
      return { box: [...min, ...max], hits };
    });
    assert.ok(peer.hits.length >= 4);
    assertClose(own.hits, peer.hits, 2e-5);
    assertClose(own.box, peer.box, 2e-5);
  }
});

test("a member blends and layers as a player does", () => {
  const [crowd, player] = [new Crowd(body, 2), newPlayer()];
  for (const each of [crowd.members[1], player]) {
    each.blend([clips.idle, clips.walk, clips.run]).speed = 2.2;
    each.addLayer({ mask: ["rightUpperArm"] }).play(clips.wave);
  }
  for (let step = 0; step < 5; step++) {
    for (const each of [crowd, player]) each.update(0.21);
    assertBelow(distanceFromMember(crowd, 1, player.root), 2e-5);
  }
});

test("members come and go, and the others keep their places", () => {
  const crowd = crowdAt([0, 1, 2].map((x) => [x, 0]));
  const [mesh] = crowd.object.children;
  const [, second] = crowd.members;
  second.addLayer().play(clips.wave);
  crowd.remove(second);
  crowd.update(0.1);
  assert.deepEqual([drawnBy(mesh), second.removed], [[0, 2], true]);
  assert.equal(crowd.add().index, 1);
  for (let i = 0; i < 20; i++) crowd.add(at(i, 5));
  crowd.update(0.1);
  assert.equal(mesh.count, 23);
  assertBelow(distanceFromMember(crowd, 1, clone(body)), 2e-5, "from the rest pose");
  assertBelow(distanceFromMember(crowd, 2, twinsOf(crowd)[2]), 2e-5);
  assertRefused(() => crowd.remove(new Crowd(body, 1).members[0]), "bad-argument", /member/);
});

test("three-vrm's clip of a VRMA poses a crowd as it does the avatar", needsShared(), async () => {
  const bytes = readShared("rigs", "hyperfy_f.vrm");
  const [own, peer] = await Promise.all(
    [0, 1].map(async () => (await load(bytes, { vrm: true })).userData.vrm),
  );
  const [animation] = (await load(readShared("motions", "threevrm_idle.vrma"))).userData
    .vrmAnimations;
  const crowd = new Crowd(own.scene, 1);
  crowd.members[0].play(createVRMAnimationClip(animation, own));
  crowd.update(0.7);
  assert.ok(distanceFromMember(crowd, 0, peer.scene) > 0.2, "it should have left the T-pose");
  mixerPlaying(peer.scene, createVRMAnimationClip(animation, peer)).update(0.7);
  peer.humanoid.update();
  assert.equal(meshesOf(peer.scene).length, crowd.object.children.length);
  assertBelow(distanceFromMember(crowd, 0, peer.scene), 2e-5);
});
