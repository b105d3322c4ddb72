import type { GLTF } from "@gltf-transform/core";

import type { PlainSkeleton } from "./plain-skeleton.js";

export function adopt(nodes: GLTF.INode[], parent: number, child: number): void {
  (nodes[parent].children ??= []).push(child);
}

/** A node for each joint, at the joint's own index. */
export function jointNodes(skeleton: PlainSkeleton): GLTF.INode[] {
  const nodes = skeleton.jointNames.map((name, joint) => ({
    name,
    translation: Array.from(skeleton.offsets.slice(joint * 3, joint * 3 + 3)),
  }));
  skeleton.parents.forEach((parent, joint) => parent >= 0 && adopt(nodes, parent, joint));
  return nodes;
}
