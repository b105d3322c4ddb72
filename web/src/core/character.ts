import * as check from "./checks.js";
import { rawMembers } from "./numpy.js";
import { fromRawArray, type NdArray, type RawArray } from "./raw-array.js";
import { checkedMesh } from "./skin.js";
import type { SkinnedMesh } from "./types.js";

/** The stretch of a character's merged mesh that was once a mesh of its own. */
export interface MeshPart {
  name: string;
  firstVertex: number;
  vertexCount: number;
  firstFace: number;
  faceCount: number;
}

/** A skinned body as plain data. Matrices are column-major 4×4, as in three.js. */
export interface Character {
  boneNames: string[];
  /** Each bone's parent, which comes before it, or -1. */
  boneParents: Int32Array;
  /** Each bone at rest in its parent's frame, in rig units. */
  restMatrices: Float64Array;
  /** Metres for one rig unit. */
  rootScale: number;
  /** From the mesh's metres to each bone's frame. */
  bindInverses: Float64Array;
  /** All meshes merged, in metres. */
  mesh: SkinnedMesh;
  parts: MeshPart[];
  /** A rig archive's own posing tables. Without them, posing follows from the bones. */
  posing?: Record<string, NdArray>;
}

export interface RawCharacter extends Omit<Character, "posing"> {
  posing: { name: string; array: RawArray }[];
}

function checkedPart(part: MeshPart): MeshPart {
  const field = (key: keyof MeshPart): number => check.integer(part[key], `a part's ${key}`, 0);
  return {
    name: String(check.object(part, "each of character.parts").name),
    firstVertex: field("firstVertex"),
    vertexCount: field("vertexCount"),
    firstFace: field("firstFace"),
    faceCount: field("faceCount"),
  };
}

export function toRawCharacter(character: Character): RawCharacter {
  const { boneParents, parts, posing } = check.object(character, "character");
  const bones = check.indices(boneParents, "character.boneParents");
  if (!Array.isArray(parts)) check.refuse("character.parts", "an array", parts);
  return {
    boneNames: check.strings(character.boneNames, "character.boneNames", bones),
    boneParents,
    restMatrices: check.numbers(character.restMatrices, "character.restMatrices", bones * 16),
    rootScale: check.positive(character.rootScale, "character.rootScale"),
    bindInverses: check.numbers(character.bindInverses, "character.bindInverses", bones * 16),
    mesh: checkedMesh(character.mesh),
    parts: Array.from(parts, checkedPart),
    posing: rawMembers(posing ?? {}),
  };
}

export function fromRawCharacter({ posing, ...character }: RawCharacter): Character {
  if (posing.length === 0) return character;
  const tables = posing.map(({ name, array }) => [name, fromRawArray(array)] as const);
  return { ...character, posing: Object.fromEntries(tables) };
}
