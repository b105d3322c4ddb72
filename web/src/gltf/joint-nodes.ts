import type { GLTF } from "@gltf-transform/core";

import type { Skeleton } from "../core/model.js";
import { unusedName } from "../core/names.js";
import { GENERATOR } from "../core/signature.js";
import { type Transform, transformAt } from "./node-tree.js";

export function adopt(nodes: GLTF.INode[], parent: number, child: number): void {
  (nodes[parent].children ??= []).push(child);
}

/** More digits than a reader's floats hold, but not the last, in which JavaScript engines differ. */
const settled = (values: number[]): number[] =>
  values.map((value) => (Math.abs(value) < 1e-12 ? 0 : Number(value.toPrecision(10))));

export function settledTransform(skeleton: Skeleton, joint: number): Partial<Transform> {
  const { translation, rotation, scale } = transformAt(skeleton, joint);
  return {
    translation: settled(translation),
    ...(skeleton.restRotations && { rotation: settled(rotation) }),
    ...(skeleton.restScales && { scale: settled(scale) }),
  };
}

/** A node for each joint, at the joint's own index. */
export function jointNodes(skeleton: Skeleton): GLTF.INode[] {
  const nodes = skeleton.jointNames.map((name, joint): GLTF.INode => ({
    name,
    ...settledTransform(skeleton, joint),
  }));
  skeleton.parents.forEach((parent, joint) => parent >= 0 && adopt(nodes, parent, joint));
  return nodes;
}

export const rootsOf = ({ parents }: Skeleton): number[] =>
  [...parents.keys()].filter((joint) => parents[joint] < 0);

/** Adds the node that places a skeleton's roots, marked as Marrow's and not the skeleton's own. */
export function addHolder(
  nodes: GLTF.INode[],
  skeleton: Skeleton,
  name: string,
  transform: Partial<Transform>,
): number {
  const children = rootsOf(skeleton);
  const extras = { generator: GENERATOR };
  return nodes.push({ name: unusedName(name, nodes), ...transform, children, extras }) - 1;
}

export const isHolder = ({ extras }: GLTF.INode): boolean => extras?.generator === GENERATOR;
