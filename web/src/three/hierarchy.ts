import type { Object3D, SkinnedMesh } from "three";

import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import { isBone, nodesBelow } from "./rest-pose.js";

export function checkObject3D(root: Object3D, name: string): void {
  if (!("isObject3D" in check.object(root, name))) check.refuse(name, "a three.js Object3D", root);
}

/** `nodesBelow`, for a character: a root with none of them is refused. */
export function characterNodes(
  root: Object3D,
  wanted: (object: Object3D) => boolean,
): ReturnType<typeof nodesBelow> {
  const found = nodesBelow(root, wanted);
  if (found.nodes.length > 0) return found;
  throw new MarrowError(
    "bad-rig",
    "there are no bones below this object. Pass the character's root.",
  );
}

/** `root`, all below it, and bones that its meshes use from elsewhere. Parents come first. */
export function animatableNodes(root: Object3D): Object3D[] {
  checkObject3D(root, "root");
  const nodes = new Set<Object3D>();
  const add = (node: Object3D): unknown => nodes.add(node);
  root.traverse(add);
  for (const node of [...nodes]) {
    for (let bone of ((node as SkinnedMesh).skeleton?.bones ?? []) as (Object3D | undefined)[]) {
      if (!bone || nodes.has(bone)) continue;
      while (bone.parent && isBone(bone.parent)) bone = bone.parent;
      bone.traverse(add);
    }
  }
  return [...nodes];
}

/** Those of `nodes` that are wanted, or lead to one that is. */
export function withAncestors(nodes: Object3D[], wanted: Iterable<Object3D>): Object3D[] {
  const kept = new Set<Object3D>();
  for (let node of wanted as Iterable<Object3D | null>) {
    for (; node && !kept.has(node); node = node.parent) kept.add(node);
  }
  return nodes.filter((node) => kept.has(node));
}

export function indexOfEach(nodes: Object3D[]): Map<Object3D | null | undefined, number> {
  return new Map(nodes.map((node, i) => [node, i]));
}
