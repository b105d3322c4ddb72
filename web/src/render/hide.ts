import { toRawCharacter } from "../core/checked.js";
import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import type { Character, MeshPart } from "../core/model.js";

// A loader may have taken the punctuation out of a name.
const bare = (name: string): string => name.toLowerCase().replace(/[\s_.:/[\]]/g, "");

/** `*` stands for any letters. */
export function namesMesh(pattern: string, { name }: Pick<MeshPart, "name">): boolean {
  const [first, ...later] = bare(pattern).split("*");
  const [text, last] = [bare(name), later.pop()];
  if (last === undefined) return text === first;
  let at = first.length;
  for (const piece of later) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && text.length - last.length >= at;
}

type Values = Float32Array | Uint8Array | Uint16Array | Uint32Array | Int32Array;

/** The rows of `values` that are kept. */
function rowsOf<T extends Values | undefined>(values: T, isKept: Uint8Array): T {
  const width = (values?.length ?? 0) / isKept.length;
  return values?.filter((_: number, at: number) => isKept[Math.floor(at / width)]) as T;
}

/** Each one's place among those that are kept. */
function placesOf(isKept: Uint8Array): Uint32Array {
  const places = new Uint32Array(isKept.length + 1);
  isKept.forEach((kept, at) => (places[at + 1] = places[at] + kept));
  return places;
}

/** A copy for drawing, without the meshes of these names. `*` stands for any letters, and case does not count. */
export function withoutMeshes(character: Character, names: string[]): Character {
  const { parts } = toRawCharacter(character);
  check.strings(names, "names", names?.length);
  const { mesh, morphs, faceMaterials } = character;
  const keptParts = Uint8Array.from(parts, (part) =>
    Number(!names.some((name) => namesMesh(name, part))),
  );
  if (keptParts.every(Boolean)) return character;
  if (!keptParts.some(Boolean))
    throw new MarrowError("bad-argument", "that would hide every mesh.");
  const keptVertices = new Uint8Array(mesh.positions.length / 3).fill(1);
  const keptFaces = new Uint8Array((mesh.faces?.length ?? 0) / 3).fill(1);
  for (const part of parts.filter((_, index) => !keptParts[index])) {
    keptVertices.fill(0, part.firstVertex, part.firstVertex + part.vertexCount);
    keptFaces.fill(0, part.firstFace, part.firstFace + part.faceCount);
  }
  const [partAt, vertexAt, faceAt] = [keptParts, keptVertices, keptFaces].map(placesOf);
  return {
    ...character,
    mesh: {
      influences: mesh.influences,
      positions: rowsOf(mesh.positions, keptVertices),
      normals: rowsOf(mesh.normals, keptVertices),
      uvs: rowsOf(mesh.uvs, keptVertices),
      colours: rowsOf(mesh.colours, keptVertices),
      skinIndices: rowsOf(mesh.skinIndices, keptVertices),
      skinWeights: rowsOf(mesh.skinWeights, keptVertices),
      faces: rowsOf(mesh.faces, keptFaces)?.map((vertex) => vertexAt[vertex]),
    },
    faceMaterials: rowsOf(faceMaterials, keptFaces),
    parts: parts
      .filter((_, index) => keptParts[index])
      .map((part) => ({
        ...part,
        firstVertex: vertexAt[part.firstVertex],
        firstFace: faceAt[part.firstFace],
      })),
    // A hidden mesh's morphs stay, moving nothing, so that the others keep their numbers.
    morphs: morphs?.map((morph) =>
      keptParts[morph.part]
        ? {
            ...morph,
            part: partAt[morph.part],
            vertices: morph.vertices.map((vertex) => vertexAt[vertex]),
          }
        : { ...morph, part: 0, vertices: new Uint32Array(), offsets: new Float32Array() },
    ),
  };
}
