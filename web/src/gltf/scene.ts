// What a glTF's character and its clips have in common: which nodes are bones, and how they rest.
import type { GLTF } from "@gltf-transform/core";

import { IDENTITY } from "../core/checked.js";
import { MarrowError } from "../core/error.js";
import { checkLimit, MAX_JOINTS } from "../core/limits.js";
import type { Skeleton } from "../core/model.js";
import { core } from "../core/native.js";
import type { BoneMap } from "../core/roles.js";
import { inBindPose } from "../core/scene.js";
import {
  readVrmaTable,
  readVrmBones,
  type VrmaTable,
  vrmRoles,
  type VrmVersion,
} from "../core/vrm-bones.js";
import { readAccessors } from "./accessors.js";
import type { Container } from "./container.js";
import { itemAt, malformed } from "./malformed.js";
import {
  nameOf,
  type NodeTree,
  nodeTree,
  skeletonOfNodes,
  withAncestors,
  withDescendants,
} from "./node-tree.js";

type NodeMap = Record<string, number | null>;

export interface Scene {
  container: Container;
  tree: NodeTree;
  /** The skins' joints and the tables' bones. In a file with no skin, every node. */
  joints: number[];
  roles: NodeMap;
  skins: { joints: number[]; bindInverses: ArrayLike<number> }[];
  vrmVersion: VrmVersion | null;
  vrma: VrmaTable | null;
}

function chosenNodes(boneMap: BoneMap, nodes: GLTF.INode[], joints: number[]): NodeMap {
  const nodeOf = (bone: unknown, role: string): number | null => {
    if (bone === null) return null;
    const named = [...nodes.keys()].filter((at) => at === bone || nameOf(nodes[at], at) === bone);
    // A mesh often shares its bone's name.
    const found = named.length > 1 ? named.filter((index) => joints.includes(index)) : named;
    if (found.length === 1) return found[0];
    const fault = named.length
      ? `which nodes ${named.join(", ")} share; give an index`
      : "which is no node's name or index";
    throw new MarrowError("bad-bone-map", `${role} is given as ${JSON.stringify(bone)}, ${fault}.`);
  };
  const given = Object.entries(boneMap).filter(([, bone]) => bone !== undefined);
  return Object.fromEntries(given.map(([role, bone]) => [role, nodeOf(bone, role)]));
}

async function readSkins(container: Container): Promise<Scene["skins"]> {
  const { skins = [] } = container.json;
  const valuesOf = await readAccessors(
    container,
    skins.flatMap((skin) => skin.inverseBindMatrices ?? []),
  );
  return skins.map(({ joints, inverseBindMatrices }, index) => {
    checkLimit(joints.length, MAX_JOINTS, "the bone count");
    for (const joint of joints) itemAt(container.json.nodes, joint, "nodes");
    if (inverseBindMatrices === undefined)
      return { joints, bindInverses: joints.flatMap(() => IDENTITY) };
    const values = Float32Array.from(valuesOf(inverseBindMatrices));
    if (values.length < joints.length * 16) malformed(`skins[${index}] has too few bind matrices.`);
    return { joints, bindInverses: values.subarray(0, joints.length * 16) };
  });
}

export async function readScene(container: Container, boneMap: BoneMap = {}): Promise<Scene> {
  const { json } = container;
  const tree = nodeTree(json);
  if (tree.nodes.length === 0) malformed("it has no nodes, so there is nothing to animate.");
  const [vrm, vrma] = [readVrmBones(json), readVrmaTable(json)];
  const table = (vrm ?? vrma)?.bones;
  const skins = await readSkins(container);
  const skinned = skins.flatMap((skin) => skin.joints);
  const roles = { ...(table && vrmRoles(table)), ...chosenNodes(boneMap, tree.nodes, skinned) };
  const named = [...(table?.values() ?? []), ...Object.values(roles)].filter(
    (node) => node !== null,
  );
  // What hangs from a VRMA's bones shows the shape of its hands and feet.
  const own =
    vrma && named.length > 0
      ? [...withDescendants(tree, named)]
      : skinned.length > 0
        ? skinned
        : tree.order;
  return {
    container,
    tree,
    joints: [...own, ...named],
    roles,
    skins,
    vrmVersion: vrm?.version ?? null,
    vrma,
  };
}

/** The nearest of `bones` at or above a node, or -1, and the node's matrix in that bone's frame. */
export function holderOf(
  tree: NodeTree,
  bones: Map<number, number>,
  node: number,
): { bone: number; matrix: ArrayLike<number> } {
  const between: number[] = [];
  let above = node;
  for (; above >= 0 && !bones.has(above); above = tree.parents[above]) between.push(above);
  const matrix =
    between.length > 0
      ? core.api.restMatrices(skeletonOfNodes(tree, between.reverse())).worlds.slice(-16)
      : IDENTITY;
  return { bone: bones.get(above) ?? -1, matrix };
}

/** Nodes, parents first, at rest: as they were bound, except that a VRM says its T-pose by its nodes. */
export function restSkeleton({ tree, skins, vrmVersion, vrma }: Scene, nodes: number[]): Skeleton {
  checkLimit(nodes.length, MAX_JOINTS, "the bone count");
  const standing = skeletonOfNodes(tree, nodes);
  if (vrmVersion ?? vrma) return standing;
  const jointOf = new Map(nodes.map((node, joint) => [node, joint]));
  const users = new Map(
    tree.order
      .filter((node) => tree.nodes[node].skin !== undefined)
      .map((node) => [tree.nodes[node].skin, node]),
  );
  const bindings = [...users].map(([skin, node]) => {
    const { joints, bindInverses } = itemAt(skins, skin, "skins");
    const { bone, matrix } = holderOf(tree, jointOf, node);
    return {
      joints: joints.map((joint) => jointOf.get(joint)!),
      bindInverses,
      meshParent: bone,
      meshLocal: matrix,
    };
  });
  return inBindPose(standing, bindings);
}

/** The scene's roles, by index among `nodes`. */
export function rolesAmong({ roles }: Scene, nodes: number[]): BoneMap {
  return Object.fromEntries(
    Object.entries(roles).map(([role, node]) => [role, node === null ? null : nodes.indexOf(node)]),
  );
}

/** The nodes whose transform an animation drives. */
export function animatedNodes({ channels }: GLTF.IAnimation): number[] {
  return channels.flatMap(({ target }) =>
    target.node === undefined || target.path === "weights" ? [] : target.node,
  );
}

/** `joints` and their ancestors, and after those what else `others` need. */
export function bonesFor({ tree, joints }: Scene, others: number[]): number[] {
  return [...new Set([...withAncestors(tree, joints), ...withAncestors(tree, others)])];
}

/** A mesh's morph targets. One with no name has its index for one. */
export function morphNamesOf({ primitives, extras }: GLTF.IMesh): string[] {
  const names = (extras?.targetNames ?? primitives[0]?.extras?.targetNames) as
    unknown[] | undefined;
  return (primitives[0]?.targets ?? []).map((_, index) => {
    const name = names?.[index];
    return typeof name === "string" && name !== "" && names?.indexOf(name) === index
      ? name
      : String(index);
  });
}
