import type { GLTF, mat4 } from "@gltf-transform/core";

import { itemAt, malformed } from "./malformed.js";
import { matrixOf } from "./matrices.js";
import { multiply } from "./world-matrices.js";

/** A file's nodes, by their indices there. */
export interface NodeTree {
  nodes: GLTF.INode[];
  /** Or -1. */
  parents: Int32Array;
  /** Every node, depth first. */
  order: number[];
  worlds: mat4[];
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
  const worlds = new Array<mat4>(nodes.length);
  const pending = [...nodes.keys()].filter((index) => parents[index] < 0).reverse();
  for (let index; (index = pending.pop()) !== undefined;) {
    const local = matrixOf(nodes[index]);
    worlds[index] = parents[index] < 0 ? local : multiply(worlds[parents[index]], local);
    order.push(index);
    for (const child of nodes[index].children?.toReversed() ?? []) pending.push(child);
  }
  const looped = worlds.findIndex((world) => !world);
  if (looped >= 0) malformed(`the parents of nodes[${looped}] form a loop.`);
  return { nodes, parents, order, worlds };
}

export function withAncestors({ nodes, parents }: NodeTree, chosen: number[]): Set<number> {
  const all = new Set<number>();
  for (const index of chosen) {
    itemAt(nodes, index, "nodes");
    for (let at = index; at >= 0 && !all.has(at); at = parents[at]) all.add(at);
  }
  return all;
}

export function withDescendants({ order, parents }: NodeTree, chosen: number[]): Set<number> {
  const all = new Set(chosen);
  for (const index of order) if (all.has(parents[index])) all.add(index);
  return all;
}
