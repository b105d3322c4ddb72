import { type GLTF, type mat4, MathUtils } from "@gltf-transform/core";

import { Skin } from "../core/skin.js";
import type { SkinnedMesh } from "../core/types.js";
import { readAccessor } from "./accessors.js";
import { checkVertexCount, vertexSets } from "./claimed-size.js";
import type { Container } from "./container.js";
import { itemAt, malformed } from "./malformed.js";
import { multiply } from "./world-matrices.js";
import { type NodeTree, withDescendants } from "./node-tree.js";

/** Bones that agree this closely, against their scale, hold the mesh as it was bound. */
const BIND_POSE_TOLERANCE = 0.01;

function rigid(positions: Float32Array): SkinnedMesh {
  const count = positions.length / 3;
  const skinWeights = new Float32Array(count).fill(1);
  return { positions, influences: 1, skinIndices: new Uint8Array(count), skinWeights };
}

function lowest(mesh: SkinnedMesh, matrices: mat4[]): number {
  const skin = new Skin(mesh, matrices.length);
  try {
    const vertices = skin.apply(matrices.flat());
    return vertices.reduce(
      (low, value, at) => (at % 3 === 1 && value < low ? value : low),
      Infinity,
    );
  } finally {
    skin.dispose();
  }
}

/** For a mesh that only a decoder such as Draco's could open: the corners of its stated bounds. */
function lowestCorner(accessor: GLTF.IAccessor, matrices: mat4[]): number | undefined {
  const { min, max, normalized, componentType } = accessor;
  const tolerance = BIND_POSE_TOLERANCE * Math.hypot(...matrices[0].slice(0, 3));
  if (!min || !max || !matrices.every((m) => MathUtils.eq(m, matrices[0], tolerance))) return;
  const corners = Float32Array.from({ length: 24 }, (_, at) => {
    const [corner, axis] = [Math.floor(at / 3), at % 3];
    const value = ((corner >> axis) & 1 ? max : min)[axis];
    return normalized ? MathUtils.decodeNormalizedInt(value, componentType) : value;
  });
  return lowest(rigid(corners), matrices.slice(0, 1));
}

async function skinMatrices(container: Container, tree: NodeTree, index: number): Promise<mat4[]> {
  const { joints, inverseBindMatrices } = itemAt(container.json.skins, index, "skins");
  if (inverseBindMatrices === undefined) return joints.map((joint) => tree.worlds[joint]);
  const inverses = await readAccessor(container, inverseBindMatrices);
  return joints.map((joint, at) => multiply(tree.worlds[joint], inverses.subarray(at * 16)));
}

/** Joins the sets of four that glTF stores influences in. */
async function influencesOf(
  container: Container,
  attributes: GLTF.IMeshPrimitive["attributes"],
  name: "JOINTS" | "WEIGHTS",
): Promise<Float32Array> {
  const sets: Float32Array[] = [];
  for (let index; (index = attributes[`${name}_${sets.length}`]) !== undefined;) {
    sets.push(await readAccessor(container, index));
  }
  const joined = new Float32Array(sets[0].length * sets.length);
  sets.forEach((set, s) =>
    set.forEach((value, at) => (joined[((at >> 2) * sets.length + s) * 4 + (at & 3)] = value)),
  );
  return joined;
}

/** As viewers do: weights sum to one, and the joint of an unused slot may be anything. */
function mendWeights({ influences, skinIndices, skinWeights }: SkinnedMesh): void {
  for (let first = 0; first < skinWeights.length; first += influences) {
    let total = 0;
    for (let at = first; at < first + influences; at++) total += skinWeights[at];
    for (let at = first; at < first + influences; at++) {
      skinWeights[at] = total > 0 ? skinWeights[at] / total : Number(at === first);
      if (skinWeights[at] === 0) skinIndices[at] = 0;
    }
  }
}

async function lowestOfNode(
  container: Container,
  tree: NodeTree,
  index: number,
): Promise<(number | undefined)[]> {
  const { mesh, skin } = tree.nodes[index];
  const bones = skin === undefined ? undefined : await skinMatrices(container, tree, skin);
  const distinct = vertexSets(itemAt(container.json.meshes, mesh, "meshes"));
  const heights = [];
  for (const [position, attributes] of distinct) {
    if (position === undefined) continue;
    const isSkinned = bones && "JOINTS_0" in attributes && "WEIGHTS_0" in attributes;
    const matrices = isSkinned ? bones : [tree.worlds[index]];
    const accessor = itemAt(container.json.accessors, position, "accessors");
    if (accessor.count === 0) continue;
    if (accessor.bufferView === undefined && !accessor.sparse) {
      heights.push(lowestCorner(accessor, matrices));
      continue;
    }
    const vertices = rigid(await readAccessor(container, position));
    if (isSkinned) {
      vertices.skinIndices = new Uint16Array(await influencesOf(container, attributes, "JOINTS"));
      vertices.skinWeights = await influencesOf(container, attributes, "WEIGHTS");
      vertices.influences = vertices.skinWeights.length / accessor.count;
      if (vertices.influences % 4 !== 0 || vertices.influences === 0) {
        malformed(`the weights of meshes[${mesh}] do not match its vertices.`);
      }
      mendWeights(vertices);
    }
    heights.push(lowest(vertices, matrices));
  }
  return heights;
}

/**
 * The lowest y of the body at rest: of the skinned meshes and of those that hang from `joints`,
 * so not of a stand or a floor. Undefined when there is no mesh, or one cannot be measured.
 */
export async function soleHeight(
  container: Container,
  tree: NodeTree,
  joints: number[],
): Promise<number | undefined> {
  const carried = withDescendants(tree, joints);
  checkVertexCount(container.json, tree.nodes);
  let height: number | undefined;
  for (const [index, { mesh, skin }] of tree.nodes.entries()) {
    if (mesh === undefined || (skin === undefined && !carried.has(index))) continue;
    for (const low of await lowestOfNode(container, tree, index)) {
      if (low === undefined) return undefined;
      height = Math.min(low, height ?? low);
    }
  }
  return height;
}
