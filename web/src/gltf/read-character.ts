import * as check from "../core/checks.js";
import type { Warning } from "../core/error.js";
import type { Character } from "../core/model.js";
import { known } from "../core/options.js";
import type { BoneMap } from "../core/roles.js";
import { assembleCharacter } from "../core/scene.js";
import type { FileReader } from "../core/file-reader.js";
import type { VrmVersion } from "../core/vrm-bones.js";
import type { Container } from "./container.js";
import { readingGltf } from "./malformed.js";
import { withAncestors } from "./node-tree.js";
import { checkHasImages, readContainer } from "./read-container.js";
import { meshNodesOf, readMeshes } from "./read-meshes.js";
import {
  animatedNodes,
  bonesFor,
  readScene,
  restSkeleton,
  rolesAmong,
  type Scene,
} from "./scene.js";
import { readExpressions } from "./vrm-face.js";

export interface CharacterOptions {
  /** Supplies the buffers and images that the file keeps outside itself. Nothing is fetched. */
  readFile?: FileReader | undefined;
  /** Overrides a VRM's table and detection. A bone is a node's name or its index in the file. */
  boneMap?: BoneMap | undefined;
}

/** A character with the file that it came from. A nameless bone is called "node 7". */
export interface GltfCharacter extends Character {
  /** Each bone's index among the file's nodes. */
  boneNodes: Int32Array;
  /** Each part's. */
  partNodes: Int32Array;
  vrmVersion: VrmVersion | null;
  warnings: Warning[];
  /** For the writers. Its form may change. */
  container: Container;
}

export const isGltfCharacter = (character: object): character is GltfCharacter =>
  "container" in character;

/** Buffers and images have been taken in, so any other `uri` belongs to an extension. */
function outsideFiles({ json, missingImages = [] }: Container): Warning[] {
  const uris = new Set<string>();
  JSON.stringify({ ...json, images: undefined }, (key, value: unknown) => {
    if (key === "uri" && typeof value === "string" && !/^[a-z]+:/i.test(value)) uris.add(value);
    return key === "extras" ? undefined : value;
  });
  return [
    ...missingImages.map((message) => ({ code: "missing-texture", message })),
    ...[...uris].map((uri) => ({
      code: "gltf-outside-file",
      message: `an extension refers to "${uri}", which is not embedded; keep it beside the output.`,
    })),
  ];
}

/** A mesh with no skin rides on a bone, so what moves it, or else its root, must be one. */
function carriersOf({ container, tree }: Scene, meshNodes: number[]): number[] {
  const animated = new Set((container.json.animations ?? []).flatMap(animatedNodes));
  const isRigid = (node: number): boolean =>
    tree.nodes[node].skin === undefined ||
    container.json.meshes![tree.nodes[node].mesh!].primitives.some(
      ({ attributes }) => !("JOINTS_0" in attributes && "WEIGHTS_0" in attributes),
    );
  return withAncestors(tree, meshNodes.filter(isRigid)).filter(
    (node) => animated.has(node) || tree.parents[node] < 0,
  );
}

function expressionsOf(
  { container }: Scene,
  { morphs = [] }: Character,
  partNodes: number[],
): Character["expressions"] {
  const firstMorphs = new Map(
    partNodes.map((node, part) => [node, morphs.findIndex((morph) => morph.part === part)]),
  );
  const expressions = readExpressions(container.json).map(([name, binds]) => {
    const found = binds.flatMap(({ node, index, weight }) => {
      const morph = (firstMorphs.get(node) ?? NaN) + index;
      return partNodes[morphs[morph]?.part] === node && Number.isFinite(weight)
        ? { morph, weight }
        : [];
    });
    return [name, found] as const;
  });
  return expressions.length > 0 ? Object.fromEntries(expressions) : undefined;
}

export async function characterOf(scene: Scene, withSurface = false): Promise<GltfCharacter> {
  const partNodes = meshNodesOf(scene);
  const nodes = bonesFor(scene, carriersOf(scene, partNodes));
  const rest = restSkeleton(scene, nodes);
  const options = { rootScale: 1, guessesCentimetres: true, mergesTwins: false };
  const character = assembleCharacter(
    rest,
    await readMeshes(scene, partNodes, nodes, withSurface),
    options,
  );
  const boneMap = rolesAmong(scene, nodes);
  // The further bones, of meshes that were bound differently, sit on their parents.
  for (const parent of character.boneParents.slice(nodes.length)) nodes.push(nodes[parent]);
  return {
    ...character,
    expressions: expressionsOf(scene, character, partNodes),
    boneMap,
    boneNodes: Int32Array.from(nodes),
    partNodes: Int32Array.from(partNodes),
    vrmVersion: scene.vrmVersion,
    warnings: outsideFiles(scene.container),
    container: scene.container,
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
  return readingGltf(async () => {
    const container = await readContainer(bytes, readFile);
    checkHasImages(container);
    return characterOf(await readScene(container, boneMap));
  });
}

export function checkedCharacter(character: GltfCharacter): GltfCharacter {
  const { container, boneNodes, boneNames, partNodes = [] } = check.object(character, "character");
  if (container?.json) {
    check.strings(
      boneNames,
      "character.boneNames",
      check.indices(boneNodes, "character.boneNodes"),
    );
    check.indices(partNodes, "character.partNodes");
    if ([...boneNodes, ...partNodes].every((node) => container.json.nodes?.[node]))
      return character;
  }
  return check.refuse("character", "what readCharacter gives", character);
}
