import {
  type AnimationClip,
  Box3,
  type BufferAttribute,
  type Matrix4,
  type Object3D,
  type SkinnedMesh,
} from "three";

import type { BoneMap } from "../core/bone-map.js";
import { known } from "../core/options.js";
import {
  CONVERSION_OPTIONS,
  type ConversionOptions,
  retarget,
  type RetargetTarget,
} from "../core/retarget.js";
import type { Clip } from "../core/types.js";
import { clipToThree } from "./animation-clip.js";
import { characterNodes, checkObject3D } from "./hierarchy.js";
import { isBone, notedBindPose, restMatrices } from "./rest-pose.js";
import { restWorlds } from "./rest-worlds.js";

export interface ThreeRetargetOptions extends ConversionOptions {
  /** The character's roles, by bone name, where detection is wrong. `boneMap` is the clip's. */
  characterBoneMap?: BoneMap | undefined;
  name?: string;
}

// By the second clip a mixer has usually moved the bones, so the first sight of them is kept.
const firstSeen = new WeakMap<Object3D, { nodes: Object3D[]; target: RetargetTarget }>();

function lowestPoint(root: Object3D, nodes: Object3D[], worlds: Matrix4[]): number | undefined {
  const all = new Box3();
  root.traverse((object) => {
    const { isSkinnedMesh, skeleton, geometry, bindMatrix } = object as SkinnedMesh;
    const world = isSkinnedMesh && worlds[nodes.indexOf(skeleton?.bones[0])];
    if (!world || !geometry.hasAttribute("position")) return;
    const box = new Box3().setFromBufferAttribute(geometry.attributes.position as BufferAttribute);
    all.union(
      box.applyMatrix4(world.clone().multiply(skeleton.boneInverses[0]).multiply(bindMatrix)),
    );
  });
  return Number.isFinite(all.min.y) ? all.min.y : undefined;
}

function targetOf(root: Object3D): RetargetTarget {
  const { nodes, parents } = characterNodes(root, isBone);
  const seen = firstSeen.get(root);
  const boneNames = nodes.map((node) => node.name);
  if (seen?.nodes.length === nodes.length && seen.nodes.every((node, i) => node === nodes[i])) {
    return { ...seen.target, boneNames };
  }
  const rest = restMatrices(nodes, notedBindPose(root));
  const soleHeight = lowestPoint(root, nodes, restWorlds(parents, rest));
  const target = {
    boneNames,
    boneParents: Int32Array.from(parents),
    restMatrices: rest,
    soleHeight,
  };
  firstSeen.set(root, { nodes, target });
  return target;
}

/**
 * Any humanoid clip as an `AnimationClip` for the character below `root`, which must be at rest the
 * first time. The result's `userData` has the `warnings`, and the `source` and `target` as detected.
 */
export function retargetToThree(
  clip: Clip,
  root: Object3D,
  options: ThreeRetargetOptions = {},
): AnimationClip {
  checkObject3D(root, "root");
  const {
    characterBoneMap,
    name = "retargeted",
    ...conversion
  } = known(options, { ...CONVERSION_OPTIONS, characterBoneMap: 1, name: 1 });
  const result = retarget(clip, { ...targetOf(root), boneMap: characterBoneMap }, conversion);
  const { warnings, source, target } = result;
  return Object.assign(clipToThree(result.clip, { root, name }), {
    userData: { warnings, source, target },
  });
}
