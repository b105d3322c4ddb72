import { Matrix4, Quaternion, Vector3 } from "three";

/** Linear-blend skinning as a careful JavaScript author would write it. */
export function plainSkin({ positions, influences, skinIndices, skinWeights }, m, out) {
  for (let v = 0, slot = 0; v < positions.length; v += 3) {
    const x = positions[v];
    const y = positions[v + 1];
    const z = positions[v + 2];
    let outX = 0;
    let outY = 0;
    let outZ = 0;
    for (const end = slot + influences; slot < end; slot++) {
      const weight = skinWeights[slot];
      if (weight === 0) continue;
      const at = skinIndices[slot] * 16;
      outX += weight * (m[at] * x + m[at + 4] * y + m[at + 8] * z + m[at + 12]);
      outY += weight * (m[at + 1] * x + m[at + 5] * y + m[at + 9] * z + m[at + 13]);
      outZ += weight * (m[at + 2] * x + m[at + 6] * y + m[at + 10] * z + m[at + 14]);
    }
    out[v] = outX;
    out[v + 1] = outY;
    out[v + 2] = outZ;
  }
  return out;
}

/** No two vertices are alike, and their bones are unrelated: nothing to weld or to group. */
export function randomMesh(random, vertices, influences, bones) {
  const skinWeights = new Float32Array(vertices * influences).map(() => 0.05 + random());
  for (let at = 0; at < skinWeights.length; at += influences) {
    const own = skinWeights.subarray(at, at + influences);
    const total = own.reduce((a, b) => a + b);
    own.set(own.map((weight) => weight / total));
  }
  return {
    positions: new Float32Array(vertices * 3).map(() => random() * 2 - 1),
    influences,
    skinIndices: new Uint16Array(vertices * influences).map(() => random() * bones),
    skinWeights,
  };
}

export function randomRotation(random) {
  return new Quaternion(random() - 0.5, random() - 0.5, random() - 0.5, random() - 0.5).normalize();
}

export function randomMatrices(random, bones) {
  const matrices = new Float32Array(bones * 16);
  for (let b = 0; b < bones; b++) {
    const position = new Vector3(random(), random(), random());
    new Matrix4()
      .compose(position, randomRotation(random), new Vector3(1, 1, 1))
      .toArray(matrices, b * 16);
  }
  return matrices;
}

/** Each bone's world matrix times its bind inverse. */
export function skinningMatrices(bones, bindInverses) {
  const matrices = new Float32Array(bones.length);
  for (let at = 0; at < bones.length; at += 16) {
    new Matrix4()
      .fromArray(bones, at)
      .multiply(new Matrix4().fromArray(bindInverses, at))
      .toArray(matrices, at);
  }
  return matrices;
}
