import assert from "node:assert/strict";
import { before, test } from "node:test";

import { AnimatedBounds, characterToThree, init } from "marrow-motion/three";
import { init as initTools, mannequin } from "marrow-motion/tools";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { assertClose, assertRefused, seededRandom } from "../support/assertions.mjs";
import { needsShared } from "../support/environment.mjs";
import { loadBot, meshesOf } from "../support/oracle.mjs";
import {
  bonesOf,
  loadSharedCharacter,
  mixerPlaying,
  SHARED_CHARACTERS,
  swayClip,
} from "../support/three-scenes.mjs";

before(() => Promise.all([init(), initTools()]));

const corners = ({ min, max }) => [...min, ...max];

/** Each mesh of a tracked character, with its twin in a plain clone. */
function withPeers(root, original = root) {
  const plain = clone(original);
  for (const each of [root, plain]) each.updateMatrixWorld(true);
  return meshesOf(root).map((mesh, m) => [mesh, meshesOf(plain)[m]]);
}

const vertexOf = (mesh, i) => mesh.getVertexPosition(i, new THREE.Vector3());

function assertBounds(pairs) {
  for (const [mesh, peer] of pairs) {
    peer.computeBoundingBox();
    const tolerance = 1e-6 * Math.max(...corners(peer.boundingBox).map(Math.abs));
    assertClose(corners(mesh.boundingBox), corners(peer.boundingBox), tolerance);
    const { center, radius } = mesh.boundingSphere;
    let farthest = 0;
    for (let i = 0; i < mesh.geometry.attributes.position.count; i++) {
      farthest = Math.max(farthest, vertexOf(peer, i).distanceTo(center));
    }
    assertClose(radius, farthest, tolerance);
  }
}

function assertHits(pairs, rays) {
  const random = seededRandom(7);
  let hitCount = 0;
  for (const [mesh, peer] of pairs) {
    peer.boundingBox = null;
    peer.boundingSphere = new THREE.Sphere(new THREE.Vector3(), Infinity);
    for (let ray = 0; ray < rays; ray++) {
      // Through a vertex, rounding decides which triangles are hit.
      const vertex = Math.floor(random() * mesh.geometry.attributes.position.count);
      const target = peer.localToWorld(vertexOf(peer, vertex)).addScalar(ray % 2 ? 0.003 : 0);
      const direction = new THREE.Vector3(random(), random(), random()).subScalar(0.5).normalize();
      const raycaster = new THREE.Raycaster(target.addScaledVector(direction, -3), direction);
      const hits = (object) =>
        raycaster
          .intersectObject(object, false)
          .map((hit) => ({ ...hit, object: hit.object === object }));
      const expected = hits(peer);
      assert.deepEqual(hits(mesh), expected);
      hitCount += expected.length;
    }
  }
  assert.ok(hitCount > 0);
}

function assertAsThree(root, rays = 6) {
  const pairs = withPeers(root);
  assertBounds(pairs);
  assertHits(pairs, rays);
}

function assertFollowsPoses(root, rays) {
  const mixer = mixerPlaying(root, swayClip(root, 1, { pathOf: (bone) => bone.uuid }));
  new AnimatedBounds(root);
  mixer.update(0.3);
  assertAsThree(root, rays);

  // Bounds are in the mesh's frame, so they stay as at the origin, where three.js's are exact.
  mixer.update(0.4);
  const atOrigin = clone(root);
  root.position.set(4000, 3, -900);
  root.rotation.y = 2;
  assertBounds(withPeers(root, atOrigin));
  assertHits(withPeers(root), rays);
}

test("Y Bot's bounds and hits are three.js's", () => assertFollowsPoses(loadBot("y"), 4));

for (const file of SHARED_CHARACTERS) {
  test(`the bounds and hits of ${file} are three.js's`, needsShared(), async () => {
    assertFollowsPoses((await loadSharedCharacter(file)).scene, 40);
  });
}

function trackedMannequin() {
  const root = characterToThree(mannequin());
  mixerPlaying(root, swayClip(root, 2)).update(0.5);
  return { root, mesh: meshesOf(root)[0], bounds: new AnimatedBounds(root) };
}

for (const relative of [true, false]) {
  test(`${relative ? "relative" : "absolute"} morph targets count, also on split vertices`, () => {
    const { root, mesh } = trackedMannequin();
    const geometry = (mesh.geometry = mesh.geometry.toNonIndexed());
    const { array } = geometry.attributes.position;
    const target = (offset) =>
      new THREE.BufferAttribute(
        array.map((value, i) => offset(value, i) + (relative ? 0 : value)),
        3,
      );
    geometry.morphTargetsRelative = relative;
    geometry.morphAttributes.position = [
      target((value, i) => (i % 3 === 1 && value > 1.5 ? 0.4 : 0)),
      target((_, i) => (i % 999 === 0 ? 0.8 : 0)),
    ];
    mesh.updateMorphTargets();
    for (const weights of [
      [1, 0],
      [0.3, -1.2],
      [0, 0],
    ]) {
      mesh.morphTargetInfluences = weights;
      assertAsThree(root, 4);
    }
  });
}

test("sides, groups, draw ranges, edits and detached binding are respected", () => {
  const { root, mesh } = trackedMannequin();
  const { geometry } = mesh;
  assertAsThree(root);
  mesh.material = [THREE.BackSide, THREE.DoubleSide].map(
    (side) => new THREE.MeshBasicMaterial({ side }),
  );
  geometry.addGroup(0, 9000, 0);
  geometry.addGroup(9000, Infinity, 1);
  geometry.setDrawRange(3000, geometry.index.count - 9000);
  geometry.scale(1.2, 1, 1);
  mesh.bindMode = THREE.DetachedBindMode;
  assertAsThree(root, 20);
  assert.equal(geometry.drawRange.start, 3000);
});

test("a character that walks away is still seen, until its bounds are disposed of", () => {
  const { root, mesh, bounds } = trackedMannequin();
  const camera = new THREE.PerspectiveCamera(40, 1, 0.1, 10);
  camera.position.set(50, 1, 4);
  camera.updateMatrixWorld();
  const view = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
  const seenAt = (x) => {
    bonesOf(root)[0].position.x = x / root.scale.x;
    root.updateMatrixWorld();
    return new THREE.Frustum().setFromProjectionMatrix(view).intersectsObject(mesh);
  };
  assert.deepEqual([0, 50].map(seenAt), [false, true]);
  assertRefused(() => new AnimatedBounds(root), "bad-argument", /already/);
  bounds.dispose();
  assert.deepEqual([0, 50].map(seenAt), [false, false]);
  assert.equal(mesh.raycast, THREE.SkinnedMesh.prototype.raycast);
  assertRefused(() => new AnimatedBounds(new THREE.Group()), "bad-rig", /SkinnedMesh/);
});
