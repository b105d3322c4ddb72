import type { Object3D } from "three";

import { MarrowError } from "../core/error.js";
import type { RetargetTarget } from "../core/model.js";
import { bonesOf } from "../core/scene.js";
import { characterWithNodes } from "./character-from-three.js";
import { characterNodes } from "./hierarchy.js";
import { isBone } from "./rest-pose.js";
import { restSkeleton } from "./skeleton.js";
import { type Vrm, vrmTarget } from "./vrm.js";

/** A three.js character as something to retarget onto. */
export interface NodeTarget {
  /** One for each bone. */
  nodes: Object3D[];
  target: RetargetTarget;
  /** Of a three-vrm avatar: the normalised node of each bone that has one. */
  normalised?: Map<number, Object3D>;
}

// Measuring the mesh takes time, and bones with no skin show their rest only before they first move.
const measured = new WeakMap<Object3D, NodeTarget & { vrm: Vrm | undefined }>();

function meshFacts(root: Object3D): Pick<RetargetTarget, "soleHeight" | "rootScale"> {
  try {
    const { soleHeight, rootScale } = characterWithNodes(root, {}).character;
    return { soleHeight, rootScale };
  } catch (error) {
    // A mesh that cannot be measured leaves the soles to be placed from the bones.
    if (error instanceof MarrowError && error.code !== "out-of-memory") return {};
    throw error;
  }
}

export function nodeTargetOf(root: Object3D, vrm?: Vrm): NodeTarget {
  // A robot's parts may hang from plain nodes.
  const { nodes } = characterNodes(
    root,
    root.getObjectByProperty("isBone", true) ? isBone : (node) => "isMesh" in node,
  );
  let found = measured.get(root);
  if (
    found?.nodes.length !== nodes.length ||
    found.nodes.some((node, i) => node !== nodes[i]) ||
    (vrm && !found.vrm)
  ) {
    const target = { ...bonesOf(restSkeleton(root, nodes)), ...meshFacts(root) };
    found = { nodes, vrm, target, ...vrmTarget(root, nodes, target, vrm) };
    measured.set(root, found);
  }
  return {
    ...found,
    target: { ...found.target, boneNames: nodes.map(({ name }) => String(name)) },
  };
}
