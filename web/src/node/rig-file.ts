import { once } from "node:events";
import { Worker } from "node:worker_threads";

import type { BoneMap } from "../core/bone-map.js";
import type { Character } from "../core/character.js";
import { MarrowError, messageOf, type Warning } from "../core/error.js";
import { listNpz } from "../core/numpy.js";
import { known } from "../core/options.js";
import type { GltfCharacter } from "../gltf/index.js";
import { checkFbxSize } from "../three/fbx-size.js";
import * as tools from "../tools/index.js";
import { kindOf, namedError, readInput } from "./files.js";
import type { ThreeReply, ThreeRequest } from "./three-worker.js";

export interface RigFile {
  character: Character;
  /** A VRM's own table of roles, and those that were given. */
  boneMap?: BoneMap | undefined;
  warnings: Warning[];
}

const DRACO = "KHR_draco_mesh_compression";

function isFbx(bytes: Uint8Array): boolean {
  return /^(Kaydara FBX Binary|\s*; FBX )/.test(new TextDecoder().decode(bytes.subarray(0, 64)));
}

/** Whether the bytes are of a character, as against a motion. */
export function isCharacterFile(bytes: Uint8Array): boolean {
  const kind = kindOf("", bytes);
  if (kind !== "npz") return kind === "gltf" || isFbx(bytes);
  return listNpz(bytes).some(({ name }) => name === "bone_parent");
}

async function readWithThree(request: ThreeRequest): Promise<Character> {
  const script = new URL("./three-worker.js", import.meta.url);
  const worker = new Worker(script, { workerData: request, execArgv: [] });
  try {
    const [reply] = (await once(worker, "message")) as [ThreeReply];
    if ("character" in reply) return reply.character;
    throw new MarrowError(reply.error.code, reply.error.message);
  } finally {
    await worker.terminate();
  }
}

/** The file with nothing that needs a browser to load. */
async function shapesOnly({ container }: GltfCharacter): Promise<Uint8Array> {
  const { packGlb } = await import("../gltf/container.js");
  const json = structuredClone(container.json);
  if (json.extensionsRequired?.includes(DRACO)) {
    throw new MarrowError("bad-rig", "its meshes are compressed with Draco. Export it without.");
  }
  for (const { primitives } of json.meshes ?? []) {
    for (const primitive of primitives) {
      delete primitive.material;
      delete primitive.targets;
      delete primitive.extensions;
    }
  }
  json.extensionsUsed = json.extensionsUsed?.filter((name) => name !== DRACO) ?? [];
  json.scenes ??= [{ nodes: rootNodes(json.nodes ?? []) }];
  return packGlb({ ...container, json: { ...json, animations: [] } });
}

function rootNodes(nodes: { children?: number[] }[]): number[] {
  const children = new Set(nodes.flatMap((node) => node.children ?? []));
  return [...nodes.keys()].filter((node) => !children.has(node));
}

async function fromGltf(file: GltfCharacter): Promise<RigFile> {
  const character = await readWithThree({ format: "glb", bytes: await shapesOnly(file) });
  const nameOf = (node: string): string =>
    String(file.container.json.nodes?.[Number(node)]?.name || `node ${node}`);
  const roles = Object.entries(file.boneMap ?? {}).map(([role, bone]) => {
    const index = character.boneNames.indexOf(String(file.boneNodes[(bone as number) ?? -1]));
    return [role, index < 0 ? null : index];
  });
  return {
    character: {
      ...character,
      boneNames: character.boneNames.map(nameOf),
      parts: character.parts.map((part) => ({ ...part, name: nameOf(part.name) })),
    },
    boneMap: roles.length > 0 ? (Object.fromEntries(roles) as BoneMap) : undefined,
    warnings: file.warnings.filter(({ code }) => code !== "gltf-outside-file"),
  };
}

async function fromOther(path: string, bytes: Uint8Array): Promise<Character> {
  if (isFbx(bytes)) {
    checkFbxSize(bytes);
    const character = await readWithThree({ format: "fbx", bytes });
    const garbled = character.boneNames.find((name) => name.includes("\uFFFD"));
    if (garbled === undefined) return character;
    throw new MarrowError(
      "bad-encoding",
      `the bone name ${garbled} is not UTF-8. Export it again.`,
    );
  }
  if (kindOf(path, bytes) === "npz") return tools.readRigArchive(bytes);
  throw new MarrowError("bad-rig", "this is not a rig archive, FBX, glTF, GLB or VRM.");
}

/** Reads a character with its mesh from a rig archive, FBX, glTF, GLB or VRM. It needs no `init`. */
export async function readRigFile(
  path: string,
  options: { boneMap?: BoneMap | undefined } = {},
): Promise<RigFile> {
  const { boneMap } = known(options, { boneMap: 1 });
  await tools.init();
  return rigOf(path, readInput(path), boneMap);
}

/** The character whose `bytes` came from `path`. */
export async function rigOf(path: string, bytes: Uint8Array, boneMap?: BoneMap): Promise<RigFile> {
  const gltf =
    kindOf(path, bytes) === "gltf"
      ? await (await import("./character-file.js")).readCharacterFile(path, bytes, boneMap)
      : undefined;
  try {
    const rig = gltf
      ? await fromGltf(gltf)
      : { character: await fromOther(path, bytes), boneMap, warnings: [] };
    if (rig.character.mesh.faces?.length) return rig;
    throw new MarrowError(
      "bad-rig",
      "it has bones but no mesh. Export the character with its skin.",
    );
  } catch (cause) {
    if (cause instanceof MarrowError) throw namedError(path, cause);
    throw new MarrowError("bad-rig", `${path}: it could not be read: ${messageOf(cause)}`, {
      cause,
    });
  }
}
