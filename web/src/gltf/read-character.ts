import type { GLTF } from "@gltf-transform/core";

import type { BoneMap } from "../core/bone-map.js";
import * as check from "../core/checks.js";
import { MarrowError, messageOf, type Warning } from "../core/error.js";
import { checkLimit, MAX_JOINTS } from "../core/limits.js";
import { known } from "../core/options.js";
import type { RetargetTarget } from "../core/retarget.js";
import type { Container } from "./container.js";
import { malformed } from "./malformed.js";
import { matrixOf } from "./matrices.js";
import { nodeTree, withAncestors } from "./node-tree.js";
import { type FileReader, readContainer } from "./read-container.js";
import { soleHeight } from "./sole-height.js";
import { readVrmBones, vrmRoles, type VrmVersion } from "./vrm-bones.js";

export interface CharacterOptions {
  /** Supplies the buffers and images that the file keeps outside itself. Nothing is fetched. */
  readFile?: FileReader | undefined;
  /** Overrides a VRM's table and detection. A bone is a node's name or its index in the file. */
  boneMap?: BoneMap | undefined;
}

/** A target for `retarget`, with the file that it came from. A nameless bone is called "node 7". */
export interface GltfCharacter extends RetargetTarget {
  /** Each bone's index among the file's nodes. */
  boneNodes: Int32Array;
  vrmVersion: VrmVersion | null;
  warnings: Warning[];
  /** For this entry's writers. Its form may change. */
  container: Container;
}

type NodeMap = Record<string, number | null>;

const nameOf = (node: GLTF.INode, index: number): string => String(node.name || `node ${index}`);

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

/** Buffers and images have been taken in, so any `uri` left belongs to an extension. */
function outsideFiles({ json }: Container): Warning[] {
  const uris = new Set<string>();
  JSON.stringify(json, (key, value: unknown) => {
    if (key === "uri" && typeof value === "string" && !/^[a-z]+:/i.test(value)) uris.add(value);
    return key === "extras" ? undefined : value;
  });
  return [...uris].map((uri) => ({
    code: "gltf-outside-file",
    message: `an extension refers to "${uri}", which is not embedded; keep it beside the output.`,
  }));
}

async function characterOf(container: Container, boneMap: BoneMap): Promise<GltfCharacter> {
  const { json } = container;
  const tree = nodeTree(json);
  if (tree.nodes.length === 0) malformed("it has no nodes, so there is nothing to animate.");
  const vrm = readVrmBones(json);
  const skinned = (json.skins ?? []).flatMap((skin) => skin.joints);
  const roles = { ...(vrm && vrmRoles(vrm.bones)), ...chosenNodes(boneMap, tree.nodes, skinned) };
  const named = [...(vrm?.bones.values() ?? []), ...Object.values(roles)];
  const joints = [...(skinned.length ? skinned : tree.order), ...named].filter((n) => n !== null);

  const kept = withAncestors(tree, joints);
  checkLimit(kept.size, MAX_JOINTS, "the bone count");
  const nodes = tree.order.filter((node) => kept.has(node));
  const boneOf = new Map(nodes.map((node, bone) => [node, bone]));
  const bones = Object.entries(roles).map(([role, n]) => [role, n === null ? n : boneOf.get(n)]);
  const sole = await soleHeight(container, tree, joints);
  const warnings = outsideFiles(container);
  if (sole === undefined && json.meshes?.length) {
    const message = "its mesh could not be measured, so the soles are placed from the bones.";
    warnings.push({ code: "gltf-unmeasured-mesh", message });
  }
  return {
    boneNames: nodes.map((node) => nameOf(tree.nodes[node], node)),
    boneParents: Int32Array.from(nodes, (node) => boneOf.get(tree.parents[node]) ?? -1),
    restMatrices: Float64Array.from(nodes.flatMap((node) => matrixOf(tree.nodes[node]))),
    soleHeight: sole,
    boneMap: Object.fromEntries(bones) as BoneMap,
    boneNodes: Int32Array.from(nodes),
    vrmVersion: vrm?.version ?? null,
    warnings,
    container,
  };
}

/** Reads a glTF (as bytes or text), a GLB, or a VRM 0.x or 1.0. */
export async function readCharacter(
  file: check.Bytes | string,
  options: CharacterOptions = {},
): Promise<GltfCharacter> {
  const { readFile, boneMap = {} } = known(options, { readFile: 1, boneMap: 1 });
  check.object(boneMap, "boneMap");
  const bytes =
    typeof file === "string" ? new TextEncoder().encode(file) : check.bytes(file, "file");
  try {
    return await characterOf(await readContainer(bytes, readFile), boneMap);
  } catch (cause) {
    if (cause instanceof MarrowError) throw cause;
    // Any field may hold the wrong type, and glTF-Transform reports that with plain errors.
    return malformed(`this is not valid glTF: ${messageOf(cause)}`, cause);
  }
}

export function checkedCharacter(character: GltfCharacter): GltfCharacter {
  const { container, boneNodes, boneNames } = check.object(character, "character");
  if (container?.json) {
    check.strings(
      boneNames,
      "character.boneNames",
      check.indices(boneNodes, "character.boneNodes"),
    );
    if (boneNodes.every((node) => container.json.nodes?.[node])) return character;
  }
  return check.refuse("character", "what readCharacter gives", character);
}
