import type { GLTF } from "@gltf-transform/core";

import type { Skeleton } from "../core/model.js";
import { transformAt } from "./node-tree.js";

export function adopt(nodes: GLTF.INode[], parent: number, child: number): void {
  (nodes[parent].children ??= []).push(child);
}

/** A node for each joint, at the joint's own index. */
export function jointNodes(skeleton: Skeleton): GLTF.INode[] {
  const nodes = skeleton.jointNames.map((name, joint): GLTF.INode => {
    const { translation, rotation, scale } = transformAt(skeleton, joint);
    return {
      name,
      translation,
      ...(skeleton.restRotations && { rotation }),
      ...(skeleton.restScales && { scale }),
    };
  });
  skeleton.parents.forEach((parent, joint) => parent >= 0 && adopt(nodes, parent, joint));
  return nodes;
}

export const rootsOf = ({ parents }: Skeleton): number[] =>
  [...parents.keys()].filter((joint) => parents[joint] < 0);
