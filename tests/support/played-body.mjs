// A character's exported motion as three.js plays it, with every vertex skinned in plain loops.
import { saveWithReport } from "marrow-motion/io";
import { Vector3 } from "three";
import { ConvexHull } from "three/addons/math/ConvexHull.js";

import { playedGlb } from "./played-scene.mjs";

export const BODY_METRES = 1.8;
const ARM_SAMPLES = 120;

/** Each distinct vertex: its place, and the slots and weights of the matrices that move it. */
function verticesOf(meshes) {
  const slots = [];
  const vertices = new Map();
  for (const mesh of meshes) {
    const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
    const first = slots.length;
    mesh.skeleton.bones.forEach((node, i) =>
      slots.push({ node, bind: mesh.skeleton.boneInverses[i].clone().multiply(mesh.bindMatrix) }),
    );
    for (let v = 0; v < position.count; v++) {
      const shares = [0, 1, 2, 3].map((k) => [
        first + skinIndex.getComponent(v, k),
        skinWeight.getComponent(v, k),
      ]);
      const place = new Vector3().fromBufferAttribute(position, v);
      vertices.set(`${first} ${place.x} ${place.y} ${place.z} ${shares[0]}`, {
        place,
        shares: shares.filter(([, weight]) => weight > 0).sort((a, b) => b[1] - a[1]),
      });
    }
  }
  return { slots, vertices: [...vertices.values()] };
}

/** The flesh of a character, which is the same in every export of it. */
class Flesh {
  constructor(scene, nodes) {
    const { slots, vertices } = verticesOf(scene.meshes.filter((mesh) => mesh.isSkinnedMesh));
    const roleOf = (node) =>
      node && (Object.keys(nodes).find((role) => nodes[role] === node) ?? roleOf(node.parent));
    const roles = slots.map(({ node }) => roleOf(node));
    this.slots = slots.map(({ node, bind }) => ({
      bind,
      index: scene.nodes.findIndex(([, each]) => each === node),
    }));
    this.parts = {};
    for (const vertex of vertices)
      (this.parts[roles[vertex.shares[0][0]] ?? "other"] ??= []).push(vertex);
    this.rows = Object.entries(this.parts).map(([role, own]) => [
      role,
      Float64Array.from(
        own.flatMap(({ place, shares }) => [...place, shares.length, ...shares.flat()]),
      ),
    ]);
    this.pose(scene);
    const heights = vertices.map((vertex) => this.placeOf(vertex).y);
    this.scale =
      BODY_METRES /
      (heights.reduce((a, b) => Math.max(a, b)) - heights.reduce((a, b) => Math.min(a, b)));
    // The bones from the hips up to the arms, and the head.
    const trunk = new Set([nodes.head]);
    const holds = (node, below) => below && (below === node || holds(node, below.parent));
    for (let node = nodes.leftUpperArm; node !== nodes.hips.parent; node = node.parent)
      if (holds(node, nodes.rightUpperArm)) trunk.add(node);
    this.hulls = [...trunk].flatMap((bone) =>
      this.hullOf(vertices.filter(({ shares }) => slots[shares[0][0]].node === bone)),
    );
    this.arms = ["leftLowerArm", "leftHand", "rightLowerArm", "rightHand"].flatMap((role) => {
      const own = this.parts[role];
      return own.filter((_, i) => i % Math.ceil(own.length / ARM_SAMPLES) === 0);
    });
  }

  /** Convex, and rigid on its bone. */
  hullOf(vertices) {
    if (vertices.length < 8) return [];
    const slot = vertices[0].shares[0][0];
    const points = vertices.map((vertex) => this.placeOf(vertex));
    const { faces } = new ConvexHull().setFromPoints(points);
    return [{ slot, faces, rest: this.matrices[slot].clone() }];
  }

  pose({ nodes }) {
    this.matrices = this.slots.map(({ index, bind }) =>
      nodes[index][1].matrixWorld.clone().multiply(bind),
    );
  }

  placeOf({ place, shares }) {
    const [sum, each] = [new Vector3(), new Vector3()];
    for (const [slot, weight] of shares)
      sum.addScaledVector(each.copy(place).applyMatrix4(this.matrices[slot]), weight);
    return sum;
  }

  /** The lowest vertex of each role's bones. */
  lows() {
    const ys = Float64Array.from(
      this.matrices.flatMap(({ elements: e }) => [e[1], e[5], e[9], e[13]]),
    );
    const lowOf = (row) => {
      let low = Infinity;
      for (let i = 0; i < row.length; i += 4 + 2 * row[i + 3]) {
        let y = 0;
        for (let k = i + 4; k < i + 4 + 2 * row[i + 3]; k += 2) {
          const m = 4 * row[k];
          y +=
            row[k + 1] *
            (ys[m] * row[i] + ys[m + 1] * row[i + 1] + ys[m + 2] * row[i + 2] + ys[m + 3]);
        }
        if (y < low) low = y;
      }
      return low * this.scale;
    };
    return Object.fromEntries(this.rows.map(([role, row]) => [role, lowOf(row)]));
  }

  /** Whether a hand or a forearm is more than `depth` inside the trunk or the head. */
  isArmInside(depth) {
    const points = this.arms.map((vertex) => this.placeOf(vertex));
    const atRest = new Vector3();
    return this.hulls.some(({ slot, faces, rest }) => {
      const toRest = this.matrices[slot].clone().invert().premultiply(rest);
      return points.some((point) => {
        atRest.copy(point).applyMatrix4(toRest);
        return faces.every((face) => face.distanceToPoint(atRest) * this.scale < -depth);
      });
    });
  }
}

const fleshes = new WeakMap();

/** For each frame, at a height of 1.8 m: the joints `at` their roles, the `lows`, and `isArmInside`. */
export async function playedBody({ character, roles }, clip, cleanup) {
  const { bytes, clips } = await saveWithReport({ character, clips: [clip] }, "glb", {
    cleanup,
    keepOwnClips: false,
  });
  const scene = await playedGlb(bytes);
  const nodes = Object.fromEntries(
    Object.entries(roles).map(([role, name]) => [
      role,
      scene.nodes.find(([own]) => own === name)[1],
    ]),
  );
  if (!fleshes.has(character)) fleshes.set(character, new Flesh(scene, nodes));
  const flesh = fleshes.get(character);
  const toes = ["left", "right"].map((side) => [
    `${side}Toes`,
    nodes[`${side}Foot`].children[0] ?? nodes[`${side}Foot`],
  ]);
  const frames = Array.from({ length: clip.frameCount }, (_, frame) => {
    flesh.pose(scene.seek(scene.animations[0], frame * clip.frameTime));
    const places = [...Object.entries(nodes), ...toes].map(([role, node]) => [
      role,
      new Vector3().setFromMatrixPosition(node.matrixWorld).multiplyScalar(flesh.scale),
    ]);
    return {
      at: Object.fromEntries(places),
      lows: flesh.lows(),
      isArmInside: flesh.isArmInside(0.02),
    };
  });
  return Object.assign(frames, { report: clips[0].report, scale: flesh.scale });
}
