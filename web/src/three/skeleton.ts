import { Matrix4, type Object3D, Quaternion, type SkinnedMesh, Vector3 } from "three";

import { NO_END_SITES } from "../core/checked.js";
import type { Skeleton } from "../core/model.js";
import type { MatchTarget } from "../core/raw-types.js";
import { inBindPose, type SkinBinding } from "../core/scene.js";
import { indexOfEach } from "./hierarchy.js";
import { type BindEntry, isBone, notedBindPose } from "./rest-pose.js";

/** The nodes as they stand, except those that `noted` has. */
export function skeletonOfNodes(
  nodes: Object3D[],
  noted?: Map<Object3D, BindEntry>,
): Skeleton & { restRotations: Float64Array; restScales: Float64Array } {
  const index = indexOfEach(nodes);
  const [offsets, restRotations, restScales] = [3, 4, 3].map(
    (width) => new Float64Array(nodes.length * width),
  );
  const fixed = { position: new Vector3(), quaternion: new Quaternion(), scale: new Vector3() };
  nodes.forEach((node, i) => {
    if (!node.matrixAutoUpdate)
      node.matrix.decompose(fixed.position, fixed.quaternion, fixed.scale);
    const { position, quaternion, scale } = node.matrixAutoUpdate ? node : fixed;
    const entry = noted?.get(node);
    const place = entry?.position ?? position;
    const turn = entry ?? quaternion;
    offsets[i * 3] = place.x;
    offsets[i * 3 + 1] = place.y;
    offsets[i * 3 + 2] = place.z;
    restRotations[i * 4] = turn.x;
    restRotations[i * 4 + 1] = turn.y;
    restRotations[i * 4 + 2] = turn.z;
    restRotations[i * 4 + 3] = turn.w;
    scale.toArray(restScales, i * 3);
  });
  const parents = Int32Array.from(nodes, (node) => index.get(node.parent) ?? -1);
  return {
    ...NO_END_SITES,
    jointNames: nodes.map(({ name }) => String(name)),
    parents,
    offsets,
    restRotations,
    restScales,
  };
}

/** The same, with what else tells nodes apart. GLTFLoader keeps a file's own names in `userData`. */
export function matchTargetOf(nodes: Object3D[]): MatchTarget {
  return {
    ...skeletonOfNodes(nodes),
    aliases: nodes.map(({ userData }) => (typeof userData.name === "string" ? userData.name : "")),
    isBone: nodes.map((node) => Number(isBone(node))),
  };
}

export function localOf({
  matrixAutoUpdate,
  matrix,
  position,
  quaternion,
  scale,
}: Object3D): Matrix4 {
  return matrixAutoUpdate ? new Matrix4().compose(position, quaternion, scale) : matrix.clone();
}

function bindingOf(
  mesh: SkinnedMesh,
  root: Object3D,
  index: ReturnType<typeof indexOfEach>,
): SkinBinding {
  const { bones, boneInverses } = mesh.skeleton;
  const slots = [...bones.keys()].filter((slot) => index.has(bones[slot]) && boneInverses[slot]);
  const meshLocal = new Matrix4();
  let above: Object3D | null = mesh;
  for (; above && above !== root && !index.has(above); above = above.parent)
    meshLocal.premultiply(localOf(above));
  return {
    joints: slots.map((slot) => index.get(bones[slot])!),
    bindInverses: slots.flatMap((slot) => boneInverses[slot].elements),
    meshParent: index.get(above) ?? -1,
    meshLocal: meshLocal.elements,
  };
}

/** Nodes from `root` down, at rest: as CozyClay noted them, or else as their skins were bound. */
export function restSkeleton(root: Object3D, nodes: Object3D[]): Skeleton {
  const noted = notedBindPose(root);
  const standing = skeletonOfNodes(nodes, noted);
  if (noted) return standing;
  const index = indexOfEach(nodes);
  const meshes = root.getObjectsByProperty("isSkinnedMesh", true) as SkinnedMesh[];
  const skins = meshes
    .filter(({ skeleton }) => skeleton)
    .map((mesh) => bindingOf(mesh, root, index));
  // The root may be an armature out of a larger file, which was bound with the root's transform.
  return inBindPose(standing, skins, localOf(root).invert().elements);
}
