import type { Object3D } from "three";

import { MarrowError } from "../core/error.js";
import type { RetargetTarget } from "../core/model.js";
import { outlineOn } from "../core/outline.js";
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

const NO_BOX = [1, 1, 1, -1, -1, -1];

// Measuring the mesh takes time, and bones with no skin show their rest only before they first move.
const measured = new WeakMap<Object3D, NodeTarget & { vrm: Vrm | undefined }>();

/** A mesh that cannot be measured leaves the body's shape to be told from its bones. */
function fromMesh<T>(
  root: Object3D,
  measure: (found: ReturnType<typeof characterWithNodes>) => T,
): T | undefined {
  try {
    return measure(characterWithNodes(root, { keepsTwins: true }));
  } catch (error) {
    if (error instanceof MarrowError && error.code !== "out-of-memory") return;
    throw error;
  }
}

function meshFacts(
  root: Object3D,
  bones: Object3D[],
): Pick<RetargetTarget, "soleHeight" | "rootScale" | "boneBoxes"> | undefined {
  return fromMesh(root, ({ character, nodes }) => {
    const { soleHeight, rootScale, boneBoxes: boxes } = character;
    const boxOf = (node: Object3D): number[] => {
      const at = nodes.indexOf(node) * 6;
      return at < 0 ? NO_BOX : [...boxes!.subarray(at, at + 6)];
    };
    // A robot's bone moves a mesh that hangs from it, in a frame of its own, so only that is known.
    const carries = (bone: Object3D): boolean =>
      bone.children.some(
        (child) =>
          "isMesh" in child || (!isBone(child) && !bones.includes(child) && carries(child)),
      );
    const boneBoxes =
      boxes &&
      Float64Array.from(
        bones.flatMap((bone) => {
          const box = boxOf(bone);
          return box[0] > box[3] && isBone(bone) && carries(bone) ? [0, 0, 0, 0, 0, 0] : box;
        }),
      );
    return { soleHeight, rootScale, boneBoxes };
  });
}

/** All but the outline, which only clean-up needs. */
export function bareTargetOf(root: Object3D, vrm?: Vrm): NodeTarget {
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
    const target = { ...bonesOf(restSkeleton(root, nodes)), ...meshFacts(root, nodes) };
    found = { nodes, vrm, target, ...vrmTarget(root, nodes, target, vrm) };
    measured.set(root, found);
  }
  return {
    ...found,
    target: { ...found.target, boneNames: nodes.map(({ name }) => String(name)) },
  };
}

const outlines = new WeakMap<Object3D[], RetargetTarget["outline"]>();

export function nodeTargetOf(root: Object3D, vrm?: Vrm): NodeTarget {
  const bare = bareTargetOf(root, vrm);
  const bones = bare.nodes;
  if (!outlines.has(bones)) {
    const listed = (nodes: Object3D[]): number[] => bones.map((bone) => nodes.indexOf(bone));
    outlines.set(
      bones,
      fromMesh(root, ({ character, nodes }) => outlineOn(character, listed(nodes))),
    );
  }
  return { ...bare, target: { ...bare.target, outline: outlines.get(bones) } };
}
