import type { GLTF } from "@gltf-transform/core";

import { NO_END_SITES } from "../core/checked.js";
import type { Skeleton } from "../core/model.js";
import { skeletonOf } from "../core/scene.js";
import { itemAt, malformed } from "./malformed.js";

/** A file's nodes, by their indices there. */
export interface NodeTree {
  nodes: GLTF.INode[];
  /** Or -1. */
  parents: Int32Array;
  /** Every node, depth first. */
  order: number[];
}

const TRANSFORM_LENGTHS = { matrix: 16, translation: 3, rotation: 4, scale: 3 } as const;

function checkTransform(node: GLTF.INode, index: number): void {
  for (const [key, length] of Object.entries(TRANSFORM_LENGTHS)) {
    const value = node[key as keyof typeof TRANSFORM_LENGTHS];
    if (value === undefined) continue;
    if (!Array.isArray(value) || value.length !== length || !value.every(Number.isFinite)) {
      malformed(`nodes[${index}].${key} must be ${length} numbers.`);
    }
  }
  if (node.rotation?.every((value) => value === 0)) malformed(`nodes[${index}].rotation is zero.`);
}

export function nodeTree({ nodes = [] }: GLTF.IGLTF): NodeTree {
  const parents = new Int32Array(nodes.length).fill(-1);
  nodes.forEach((node, index) => {
    checkTransform(node, index);
    for (const child of node.children ?? []) {
      itemAt(nodes, child, "nodes");
      if (parents[child] >= 0) malformed(`nodes[${child}] has two parents.`);
      parents[child] = index;
    }
  });

  const order: number[] = [];
  const pending = [...nodes.keys()].filter((index) => parents[index] < 0).reverse();
  for (let index; (index = pending.pop()) !== undefined;) {
    order.push(index);
    for (const child of nodes[index].children?.toReversed() ?? []) pending.push(child);
  }
  const reached = new Set(order);
  const looped = nodes.findIndex((_, index) => !reached.has(index));
  if (looped >= 0) malformed(`the parents of nodes[${looped}] form a loop.`);
  return { nodes, parents, order };
}

/** Depth first. */
export function withAncestors({ nodes, parents, order }: NodeTree, chosen: number[]): number[] {
  const all = new Set<number>();
  for (const index of chosen) {
    itemAt(nodes, index, "nodes");
    for (let at = index; at >= 0 && !all.has(at); at = parents[at]) all.add(at);
  }
  return order.filter((index) => all.has(index));
}

export function withDescendants({ order, parents }: NodeTree, chosen: number[]): Set<number> {
  const all = new Set(chosen);
  for (const index of order) if (all.has(parents[index])) all.add(index);
  return all;
}

export const nameOf = (node: GLTF.INode, index: number): string =>
  String(node.name || `node ${index}`);

export type Transform = Required<Pick<GLTF.INode, "translation" | "rotation" | "scale">>;

/** A joint's rest, as a node's fields. */
export function transformAt(
  { offsets, restRotations, restScales }: Skeleton,
  joint: number,
): Transform {
  const row = (values: ArrayLike<number>, width: number): number[] =>
    Array.from({ length: width }, (_, k) => values[joint * width + k]);
  return {
    translation: row(offsets, 3),
    rotation: restRotations ? row(restRotations, 4) : [0, 0, 0, 1],
    scale: restScales ? row(restScales, 3) : [1, 1, 1],
  };
}

export function transformOf({
  matrix,
  translation = [0, 0, 0],
  rotation = [0, 0, 0, 1],
  scale = [1, 1, 1],
}: GLTF.INode): Transform {
  if (!matrix) return { translation, rotation, scale };
  return transformAt(
    skeletonOf({
      boneNames: [""],
      boneParents: Int32Array.of(-1),
      restMatrices: Float64Array.from(matrix),
    }),
    0,
  );
}

/** Some nodes as they stand, parents first. One whose parent is not among them is a root. */
export function skeletonOfNodes(
  { nodes, parents }: NodeTree,
  chosen: number[],
): Skeleton & { restRotations: Float64Array; restScales: Float64Array } {
  const jointOf = new Map(chosen.map((node, joint) => [node, joint]));
  const transforms = chosen.map((node) => transformOf(nodes[node]));
  const all = (key: keyof Transform): Float64Array =>
    Float64Array.from(transforms.flatMap((own) => own[key]));
  return {
    ...NO_END_SITES,
    jointNames: chosen.map((node) => nameOf(nodes[node], node)),
    parents: Int32Array.from(chosen, (node) => jointOf.get(parents[node]) ?? -1),
    offsets: all("translation"),
    restRotations: all("rotation"),
    restScales: all("scale"),
  };
}
