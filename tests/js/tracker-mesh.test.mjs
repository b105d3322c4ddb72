import assert from "node:assert/strict";
import { test } from "node:test";

import { init, trackerMesh } from "marrow-motion/grad";
import * as three from "marrow-motion/three";
import * as tools from "marrow-motion/tools";
import { Triangle, Vector3 } from "three";

import { assertBelow, assertClose, assertRefused, seededRandom } from "../support/assertions.mjs";
import { loadBot } from "../support/oracle.mjs";

await Promise.all([init(), tools.init(), three.init()]);

const row = (values, index, width) =>
  Array.from(values.subarray(index * width, (index + 1) * width));

/** The furthest that a sample of the original's vertices lies from the light mesh's surface. */
function surfaceGap(original, { positions, faces }) {
  const point = (from, index) => new Vector3().fromArray(from, index * 3);
  const triangles = Array.from(
    { length: faces.length / 3 },
    (_, f) => new Triangle(...row(faces, f, 3).map((index) => point(positions, index))),
  );
  const [random, nearest] = [seededRandom(1), new Vector3()];
  const gaps = Array.from({ length: 300 }, () => {
    const p = point(original.positions, Math.floor((random() * original.positions.length) / 3));
    return Math.min(...triangles.map((face) => face.closestPointToPoint(p, nearest).distanceTo(p)));
  });
  return Math.max(...gaps);
}

for (const [name, { mesh }] of Object.entries({
  "Y Bot": three.characterFromThree(loadBot("y")),
  "the mannequin": tools.mannequin(),
})) {
  test(`the tracker mesh of ${name} is welded, light and close, with its nearest vertices' weights`, (t) => {
    const light = trackerMesh(mesh);
    const faceCount = light.faces.length / 3;
    assert.ok(faceCount > 7900 && faceCount <= 8000, `${faceCount} faces`);
    const places = new Set();
    light.sourceVertices.forEach((source, v) => {
      places.add(row(light.positions, v, 3).join());
      assert.deepEqual(row(light.positions, v, 3), row(mesh.positions, source, 3));
      assert.deepEqual(row(light.skinIndices, v, 4), row(mesh.skinIndices, source, 4));
      assertClose(row(light.skinWeights, v, 4), row(mesh.skinWeights, source, 4), 1e-6);
    });
    assert.equal(places.size, light.positions.length / 3, "no two vertices share a place");
    assert.equal(new Set(light.faces).size, places.size, "every vertex is in a face");
    const gap = surfaceGap(mesh, light);
    t.diagnostic(
      `${mesh.faces.length / 3} to ${faceCount} faces, ${places.size} vertices, within ${gap} m`,
    );
    assertBelow(gap, 0.005);
    for (const maxFaces of [500, 40]) {
      assertBelow(trackerMesh(mesh, { maxFaces }).faces.length / 3, maxFaces, "the face count");
    }
  });
}

// Two triangles that share an edge, then one that welding leaves flat.
const square = {
  positions: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, -0, 0, 1, 1, 0, 0, 1, 0, 9, 9, 9),
  faces: Uint32Array.of(0, 1, 2, 3, 4, 5, 1, 3, 6),
  influences: 2,
  skinIndices: new Uint8Array(14).map((_, i) => i),
  skinWeights: new Float32Array(14).map((_, i) => (i % 2 ? 3 : 1)),
};

test("a small mesh is only welded, and its weights are normalised", () => {
  const light = trackerMesh(square);
  assertClose(light.faces, [0, 1, 2, 1, 3, 2], 0);
  assertClose(light.sourceVertices, [0, 1, 2, 4], 0);
  assertClose(light.skinIndices, [0, 1, 2, 3, 4, 5, 8, 9], 0);
  assertClose(light.skinWeights, Array(4).fill([0.25, 0.75]), 0);
});

test("a double-sided mesh, whose edges cannot collapse, still comes under the limit", () => {
  const { mesh } = tools.mannequin();
  const faces = Uint32Array.from([...mesh.faces, ...mesh.faces.toReversed()]);
  const light = trackerMesh({ ...mesh, faces });
  assertBelow(light.faces.length / 3, 8000, "the face count");
  assertBelow(surfaceGap(mesh, light), 0.02);
});

test("a mesh that cannot be made into a tracker mesh is refused", () => {
  const changed = (change) => () => trackerMesh({ ...square, ...change });
  assertRefused(changed({ faces: undefined }), "bad-rig", /no faces/);
  assertRefused(changed({ faces: [0, 1, 7] }), "bad-rig", /vertex 7/);
  assertRefused(changed({ positions: square.positions.with(3, NaN) }), "bad-rig", /vertex 1/);
  assertRefused(changed({ skinWeights: new Float32Array(14) }), "bad-skin-weights", /vertex 0/);
  assertRefused(() => trackerMesh(square, { maxFaces: 0 }), "bad-argument", /maxFaces/);
  assertRefused(() => trackerMesh(tools.mannequin()), "bad-argument", /mesh.positions/);
});
