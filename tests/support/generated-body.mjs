// A made-up model in the SMPL family's layout, and the plain way to pose it.
import { seededRandom } from "./assertions.mjs";

const BODY_PARENTS = [-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19];
// prettier-ignore
const BODY_OFFSETS = [
  [0, -0.3, 0], [0.08, -0.09, 0], [-0.08, -0.09, 0], [0, 0.11, -0.02], [0.02, -0.4, 0],
  [-0.02, -0.4, 0], [0, 0.14, 0], [0, -0.42, -0.03], [0, -0.42, -0.03], [0, 0.06, 0.02],
  [0.02, -0.06, 0.12], [-0.02, -0.06, 0.12], [0, 0.18, -0.03], [0.05, 0.09, 0], [-0.05, 0.09, 0],
  [0, 0.15, 0.02], [0.12, 0.05, 0], [-0.12, 0.05, 0], [0.27, 0, -0.02], [-0.27, 0, -0.02],
  [0.26, 0, 0], [-0.26, 0, 0],
];

function smplxJoints() {
  const [parents, offsets] = [[...BODY_PARENTS, 15, 15, 15], [...BODY_OFFSETS]];
  offsets.push([0, -0.01, 0.02], [0.03, 0.05, 0.06], [-0.03, 0.05, 0.06]);
  for (const [wrist, side] of [
    [20, 1],
    [21, -1],
  ]) {
    for (const across of [0.02, 0, -0.04, -0.02, 0.04]) {
      parents.push(wrist, parents.length, parents.length + 1);
      offsets.push([side * 0.1, 0, across], [side * 0.03, 0, 0], [side * 0.02, 0, 0]);
    }
  }
  const rest = [];
  offsets.forEach((offset, j) => rest.push(offset.map((x, c) => x + (rest[parents[j]]?.[c] ?? 0))));
  return { parents, rest };
}

/** The members of an SMPL-X npz: a cloud of triangles around each of a person's 55 joints. */
export function generatedSmplx(vertices, { directions = 400, Floats = Float32Array } = {}) {
  const random = seededRandom(vertices);
  const noise = (length, reach) => new Floats(length).map(() => (random() * 2 - 1) * reach);
  const { parents, rest } = smplxJoints();
  const joints = parents.length;
  const template = noise(vertices * 3, 0.02);
  const [weights, regressor] = [0, 1].map(() => new Floats(vertices * joints));
  for (let v = 0; v < vertices; v++) {
    const joint = v % joints;
    for (let c = 0; c < 3; c++) template[v * 3 + c] += rest[joint][c];
    // As in the real model: up to four joints a vertex, and a few dozen vertices a joint.
    for (let k = 0, j = joint; k < 4 && j >= 0; k++, j = parents[j]) {
      weights[v * joints + j] = k === 0 ? 1 : random() / 2;
    }
    const voters = Math.min(30, Math.floor(vertices / joints));
    if (v < voters * joints) regressor[joint * vertices + v] = 1 / voters;
  }
  const faces = new Uint32Array(vertices * 6).map(
    (_, i) => (Math.floor(i / 6) + [0, 1, 2, 0, 2, 3][i % 6] * joints) % vertices,
  );
  return {
    v_template: { data: template, shape: [vertices, 3] },
    f: { data: faces, shape: [vertices * 2, 3] },
    shapedirs: { data: noise(vertices * 3 * directions, 1e-3), shape: [vertices, 3, directions] },
    posedirs: { data: noise(vertices * 3 * 486, 1e-3), shape: [vertices, 3, 486] },
    J_regressor: { data: regressor, shape: [joints, vertices] },
    weights: { data: weights, shape: [vertices, joints] },
    kintree_table: { data: Uint32Array.from([...parents, ...parents.keys()]), shape: [2, joints] },
  };
}

/** `out` = `base` + `directions` · `weights`. Weights of zero at the end are skipped. */
export function addDirections(base, directions, weights, out) {
  const width = weights.length;
  const count = weights.findLastIndex((weight) => weight !== 0) + 1;
  for (let row = 0; row < base.length; row++) {
    let sum = 0;
    for (let k = 0, at = row * width; k < count; k++) sum += directions[at + k] * weights[k];
    out[row] = base[row] + sum;
  }
  return out;
}

/** Row-major 3×4 skinning matrices from each joint's local 3×3. */
function skinningMatrices(parents, rest, locals, root, out) {
  for (let j = 0; j < parents.length; j++) {
    const p = parents[j];
    for (let r = 0; r < 3; r++) {
      const [at, above] = [j * 12 + r * 4, p * 12 + r * 4];
      // The joint's place, which its parent's matrix gives.
      let place = p < 0 ? root[r] : out[above + 3];
      for (let c = 0; c < 3; c++) {
        let entry = p < 0 ? locals[r * 3 + c] : 0;
        for (let k = 0; k < 3 && p >= 0; k++) entry += out[above + k] * locals[j * 9 + k * 3 + c];
        out[at + c] = entry;
        place += ((p < 0 ? 0 : out[above + c]) - entry) * rest[j * 3 + c];
      }
      out[at + 3] = place;
    }
  }
}

/**
 * Poses a model on its regressed joints in typed-array loops that allocate nothing, given 22 or 55
 * local 3×3 matrices and the pelvis's place. Weights of zero are skipped.
 */
export function plainSmplx(members, betas = []) {
  const [vertices, joints] = members.weights.shape;
  const parents = Int32Array.from(members.kintree_table.data.subarray(0, joints));
  const coefficients = new Float64Array(members.shapedirs.shape[2]);
  coefficients.set(betas);
  const [shaped, corrected] = [0, 1].map(() => new Float64Array(vertices * 3));
  addDirections(members.v_template.data, members.shapedirs.data, coefficients, shaped);
  const rest = new Float64Array(joints * 3);
  members.J_regressor.data.forEach((weight, i) => {
    const [j, v] = [Math.floor(i / vertices), i % vertices];
    for (let c = 0; c < 3; c++) rest[j * 3 + c] += weight * shaped[v * 3 + c];
  });
  const identities = new Float64Array(joints * 9).map((_, i) => ((i % 9) % 4 === 0 ? 1 : 0));
  const [locals, features] = [identities.slice(), new Float64Array((joints - 1) * 9)];
  const m = new Float64Array(joints * 12);
  const weights = members.weights.data;

  return (rotations, root, out = new Float64Array(vertices * 3)) => {
    locals.set(rotations);
    for (let i = 0; i < features.length; i++) features[i] = locals[i + 9] - identities[i];
    addDirections(shaped, members.posedirs.data, features, corrected);
    skinningMatrices(parents, rest, locals, root, m);
    for (let v = 0; v < vertices; v++) {
      const x = corrected[v * 3];
      const y = corrected[v * 3 + 1];
      const z = corrected[v * 3 + 2];
      let sumX = 0;
      let sumY = 0;
      let sumZ = 0;
      let total = 0;
      for (let j = 0, at = 0; j < joints; j++, at += 12) {
        const weight = weights[v * joints + j];
        if (weight === 0) continue;
        sumX += weight * (m[at] * x + m[at + 1] * y + m[at + 2] * z + m[at + 3]);
        sumY += weight * (m[at + 4] * x + m[at + 5] * y + m[at + 6] * z + m[at + 7]);
        sumZ += weight * (m[at + 8] * x + m[at + 9] * y + m[at + 10] * z + m[at + 11]);
        total += weight;
      }
      out[v * 3] = sumX / total;
      out[v * 3 + 1] = sumY / total;
      out[v * 3 + 2] = sumZ / total;
    }
    return out;
  };
}
