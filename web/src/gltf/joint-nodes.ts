import type { GLTF } from "@gltf-transform/core";

import type { Skeleton } from "../core/model.js";
import { transformAt } from "./node-tree.js";

export function adopt(nodes: GLTF.INode[], parent: number, child: number): void {
  (nodes[parent].children ??= []).push(child);
}

/** More digits than a reader's floats hold, but not the last, in which JavaScript engines differ. */
const settled = (values: number[]): number[] =>
  values.map((value) => (Math.abs(value) < 1e-12 ? 0 : Number(value.toPrecision(10))));

/** A node for each joint, at the joint's own index. */
export function jointNodes(skeleton: Skeleton): GLTF.INode[] {
  const nodes = skeleton.jointNames.map((name, joint): GLTF.INode => {
    const { translation, rotation, scale } = transformAt(skeleton, joint);
    return {
      name,
      translation: settled(translation),
      ...(skeleton.restRotations && { rotation: settled(rotation) }),
      ...(skeleton.restScales && { scale: settled(scale) }),
    };
  });
  skeleton.parents.forEach((parent, joint) => parent >= 0 && adopt(nodes, parent, joint));
  return nodes;
}

export const rootsOf = ({ parents }: Skeleton): number[] =>
  [...parents.keys()].filter((joint) => parents[joint] < 0);
