import assert from "node:assert/strict";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import { Matrix3, Matrix4, Object3D, Quaternion, Vector3 } from "three";

import { assertClose, assertRefused, seededRandom } from "../support/assertions.mjs";
import { randomRotation } from "../support/plain-skinning.mjs";

await marrow.init();

const rowsOf = (matrix4) => new Matrix3().setFromMatrix4(matrix4).transpose().elements;

test("FK on a random forest matches three.js's scene graph", () => {
  const random = seededRandom(3);
  const parents = Array.from({ length: 13 }, (_, j) =>
    j === 7 ? -1 : Math.ceil(random() * j) - 1,
  );
  const offsets = Array.from({ length: 39 }, random);
  const boneScale = parents.map(() => 0.5 + random());
  const rootPositions = Array.from({ length: 15 }, random);
  const [local, global, positions] = [[], [], []];
  for (let frame = 0; frame < 5; frame++) {
    const nodes = [];
    parents.forEach((parent, j) => {
      const node = (nodes[j] = new Object3D());
      node.position.fromArray(offsets, j * 3).multiplyScalar(boneScale[j]);
      if (j === 0) node.position.fromArray(rootPositions, frame * 3);
      node.quaternion.copy(randomRotation(random));
      nodes[parent]?.add(node);
      positions.push(...node.getWorldPosition(new Vector3()));
      local.push(...rowsOf(node.matrix));
      global.push(...rowsOf(node.matrixWorld));
    });
  }
  const options = { rootPositions, boneScale, globalRotationsOut: new Float64Array(local.length) };
  assertClose(marrow.forwardKinematics({ parents, offsets }, local, options), positions, 1e-12);
  assertClose(options.globalRotationsOut, global, 1e-12);
  assertClose(marrow.toGlobalRotations(parents, local), global, 1e-12);
  const inPlace = Float32Array.from(global);
  assert.equal(marrow.toLocalRotations(parents, inPlace, inPlace), inPlace);
  assertClose(inPlace, local, 1e-6);
});

test("every rotation format converts to every other", () => {
  const random = seededRandom(4);
  const formats = { matrix: [], quaternion: [], "axis-angle": [], "6d": [] };
  for (const angle of [
    0,
    1e-9,
    Math.PI - 1e-9,
    ...Array.from({ length: 50 }, () => random() * 3.1),
  ]) {
    const axis = new Vector3(0, 0, 1).applyQuaternion(randomRotation(random));
    const quaternion = new Quaternion().setFromAxisAngle(axis, angle);
    const matrix = new Matrix4().makeRotationFromQuaternion(quaternion);
    formats.matrix.push(...rowsOf(matrix));
    formats.quaternion.push(...quaternion);
    formats["axis-angle"].push(...axis.multiplyScalar(angle));
    formats["6d"].push(...matrix.elements.slice(0, 3), ...matrix.elements.slice(4, 7));
  }
  for (const from of Object.keys(formats)) {
    for (const to of Object.keys(formats)) {
      assertClose(
        marrow.convertRotations(formats[from], from, to),
        formats[to],
        1e-12,
        `${from} to ${to}`,
      );
    }
  }
  assertClose(
    marrow.convertRotations([0, 2, 0, -3, 5, 0], "6d", "matrix"),
    [0, -1, 0, 1, 0, 0, 0, 0, 1],
    1e-12,
  );
});

test("what is no rotation or no tree is refused", () => {
  assertRefused(
    () => marrow.convertRotations([0, 0, 0, 1, 0, 0, 0, 0], "quaternion", "6d"),
    "bad-argument",
    /rotation 1/,
  );
  assertRefused(() => marrow.convertRotations([0, NaN, 0], "axis-angle", "matrix"), "bad-argument");
  assertRefused(
    () => marrow.toGlobalRotations([1, -1], new Float32Array(18)),
    "bad-argument",
    /joint 0/,
  );
  const options = { boneScale: [0] };
  assertRefused(
    () =>
      marrow.forwardKinematics({ parents: [-1], offsets: [0, 0, 0] }, new Float32Array(9), options),
    "bad-bone-scale",
  );
});
