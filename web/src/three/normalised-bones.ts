// three-vrm's normalised rig, for playback. Clips always play on the raw bones, whichever they were
// made for, and the normalised ones follow, so that `vrm.update()` changes nothing.
import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";

import { core } from "../core/native.js";
import { skeletonOf } from "../core/scene.js";
import type { RawNormalisedBone } from "../play/native.js";
import { localOf } from "./skeleton.js";
import { bareTargetOf } from "./target.js";
import { RIG } from "./vrm.js";

export type NormalisedBone = RawNormalisedBone & { standInNode: Object3D };

/** `index` has the nodes that are played. */
export function normalisedBones(root: Object3D, index: Map<unknown, number>): NormalisedBone[] {
  const rig = root.getObjectByName(RIG);
  if (!rig) return [];
  const { nodes, target, normalised = [] } = bareTargetOf(root);
  const { worlds, locals } = core.api.restMatrices(skeletonOf(target));
  const toRig = new Matrix4();
  for (let node = rig; node !== root; node = node.parent!) toRig.premultiply(localOf(node));
  toRig.invert();
  return [...normalised]
    .filter(([bone]) => index.has(nodes[bone]))
    .map(([bone, standInNode]) => {
      const above = target.boneParents[bone];
      const parent = above < 0 ? new Matrix4() : new Matrix4().fromArray(worlds, above * 16);
      const rest = new Quaternion();
      new Matrix4().fromArray(locals, bone * 16).decompose(new Vector3(), rest, new Vector3());
      return {
        bone: index.get(nodes[bone])!,
        standIn: index.get(standInNode) ?? -1,
        standInNode,
        parent: parent.premultiply(toRig).elements,
        rest: rest.toArray(),
        isHips: standInNode.parent === rig,
      };
    });
}
