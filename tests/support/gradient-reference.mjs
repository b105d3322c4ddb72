// The differentiable rig's forward pass in double precision, from cozyclay and three.js alone.
import { Matrix3, Matrix4, Vector3 } from "three";

import { cozyclay, meshesOf } from "./oracle.mjs";

const { applyMotionFrame } = await cozyclay("src/ardy/playback.js");
const { forwardKinematics, globalRotations } = await cozyclay("src/ardy/convert.js");
const { CSKEL27_PARENTS } = await cozyclay("src/ardy/cskel27.js");
const { CSKEL27_NEUTRAL } = await cozyclay("src/ardy/cskel27-neutral.js");

function rowsFromSixD(values, at) {
  const x = new Vector3().fromArray(values, at).normalize();
  const z = new Vector3().crossVectors(x, new Vector3().fromArray(values, at + 3)).normalize();
  const y = new Vector3().crossVectors(z, x);
  return ["x", "y", "z"].map((axis) => [x[axis], y[axis], z[axis]]);
}

function pixelsOf(points, { worldToCameraCv, fx, fy, cx, cy }) {
  const view = new Matrix4().set(...worldToCameraCv.flat());
  const lens = new Matrix3().set(fx, 0, cx, 0, fy, cy, 0, 0, 1);
  return points.flatMap((point) => {
    const { x, y, z } = point.clone().applyMatrix4(view).applyMatrix3(lens);
    return [x / z, y / z, z];
  });
}

/** A function from one frame's pose and its options to every quantity, on a three.js character. */
export function referenceRig(root, boneNames, vertexIndices) {
  const bones = boneNames.map((name) => root.getObjectByName(name));
  const meshes = meshesOf(root);
  const places = Array.from(vertexIndices, (index) => {
    let m = 0;
    while (index >= meshes[m].geometry.attributes.position.count) {
      index -= meshes[m++].geometry.attributes.position.count;
    }
    return [meshes[m], index];
  });
  return ({ rootPos, rotations, boneScale }, { camera, anchor = [0, 0] }) => {
    const locals = CSKEL27_PARENTS.map((_, j) => rowsFromSixD(rotations, j * 6));
    const offsets = CSKEL27_NEUTRAL.map((at, j) =>
      at.map((v, i) => (v - CSKEL27_NEUTRAL[CSKEL27_PARENTS[j] ?? 0][i]) * (boneScale?.[j] ?? 1)),
    );
    const joints = forwardKinematics(locals, offsets, Array.from(rootPos));
    // The second frame holds only the anchor.
    const posedJoints = [...joints.flat(), anchor[0], 0, anchor[1]];
    const motion = { frames: 2, anchorFrame: 1, rotMats: locals.flat(2), posedJoints, boneScale };
    applyMotionFrame(root, motion, 0);
    const vertices = places.map(([mesh, index]) =>
      mesh.getVertexPosition(index, new Vector3()).applyMatrix4(mesh.matrixWorld),
    );
    const jointPoints = joints.map((joint) => new Vector3(...joint));
    return {
      joints: joints.flat(),
      globalRotations: globalRotations(locals).flat(2),
      jointPixels: pixelsOf(jointPoints, camera),
      bones: bones.flatMap((bone) => bone.matrixWorld.elements),
      vertices: vertices.flatMap((vertex) => vertex.toArray()),
      vertexPixels: pixelsOf(vertices, camera),
    };
  };
}

export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** For each quantity in `weights`, the gradient of its dot product with them, at one pose. */
export function centralDifferences(reference, pose, options, weights, step = 1e-6) {
  const names = Object.keys(weights);
  const gradients = Object.fromEntries(names.map((name) => [name, { rootPos: [], rotations: [] }]));
  for (const key of ["rootPos", "rotations"]) {
    for (let i = 0; i < pose[key].length; i++) {
      const [ahead, behind] = [step, -step].map((move) =>
        reference({ ...pose, [key]: pose[key].with(i, pose[key][i] + move) }, options),
      );
      for (const name of names) {
        const rise = dot(ahead[name], weights[name]) - dot(behind[name], weights[name]);
        gradients[name][key].push(rise / (2 * step));
      }
    }
  }
  return gradients;
}

/** The norm of the difference over the norm of `expected`; the plain norm where that is zero. */
export function relativeError(actual, expected) {
  const difference = expected.map((value, i) => actual[i] - value);
  return Math.sqrt(dot(difference, difference) / (dot(expected, expected) || 1));
}

/** Frame `f` of a batch's arrays. */
export function frameOf(arrays, f, frames) {
  const cut = (values) =>
    values.slice((values.length / frames) * f, (values.length / frames) * (f + 1));
  return Object.fromEntries(
    Object.entries(arrays).map(([key, values]) => [
      key,
      key.endsWith("Scale") ? values : cut(values),
    ]),
  );
}
