// The model's types as a caller gave them, checked for wasm. Nothing here needs wasm itself.
import * as check from "./checks.js";
import { MAX_JOINTS } from "./limits.js";
import type {
  Character,
  Clip,
  ClipSource,
  MeshPart,
  Morph,
  MorphTrack,
  RetargetTarget,
  Skeleton,
} from "./model.js";
import { fromRawArray, rawMembers } from "./raw-array.js";
import type { RawCharacter } from "./raw-types.js";
import type { SkinnedMesh } from "./types.js";

export const NO_END_SITES = {
  endSiteParents: new Int32Array(),
  endSiteOffsets: new Float64Array(),
};
export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export function clipOf(source: ClipSource): Clip {
  const given = check.object(source, "clip");
  return "clip" in given && !("rotations" in given)
    ? check.object(given.clip, "clip")
    : (given as Clip);
}

export function checkedSkeleton(skeleton: Skeleton, name: string): Skeleton {
  const { parents, endSiteParents, restRotations, restScales } = check.object(skeleton, name);
  const joints = check.indices(parents, `${name}.parents`);
  const sites = check.indices(endSiteParents, `${name}.endSiteParents`);
  return {
    jointNames: check.strings(skeleton.jointNames, `${name}.jointNames`, joints),
    parents,
    offsets: check.numbers(skeleton.offsets, `${name}.offsets`, joints * 3),
    endSiteParents,
    endSiteOffsets: check.numbers(skeleton.endSiteOffsets, `${name}.endSiteOffsets`, sites * 3),
    ...(restRotations !== undefined && {
      restRotations: check.numbers(restRotations, `${name}.restRotations`, joints * 4),
    }),
    ...(restScales !== undefined && {
      restScales: check.numbers(restScales, `${name}.restScales`, joints * 3),
    }),
  };
}

/** The skeleton, and its rotation, translation and scale tracks. */
export function checkedClip(source: ClipSource): Clip {
  const clip = clipOf(source);
  const skeleton = checkedSkeleton(clip, "clip");
  const { translatedJoints, scaledJoints } = clip;
  const frameCount = check.integer(clip.frameCount, "clip.frameCount", 1);
  const rowsFor = (joints: unknown, name: string): number =>
    frameCount * check.indices(joints, `clip.${name}`);
  return {
    ...skeleton,
    frameCount,
    frameTime: check.positive(clip.frameTime, "clip.frameTime"),
    rotations: check.numbers(
      clip.rotations,
      "clip.rotations",
      frameCount * skeleton.parents.length * 4,
    ),
    translatedJoints,
    translations: check.numbers(
      clip.translations,
      "clip.translations",
      rowsFor(translatedJoints, "translatedJoints") * 3,
    ),
    ...(scaledJoints !== undefined && {
      scaledJoints,
      scales: check.numbers(clip.scales, "clip.scales", rowsFor(scaledJoints, "scaledJoints") * 3),
    }),
  };
}

export function checkedMorphTracks({ morphTracks = [], frameCount }: Clip): MorphTrack[] {
  if (!Array.isArray(morphTracks)) check.refuse("clip.morphTracks", "an array", morphTracks);
  return Array.from(morphTracks, (track) => {
    const { mesh = "", name, weights } = check.object(track, "each of clip.morphTracks");
    check.strings([mesh, name], "a morph track's mesh and name", 2);
    check.numbers(weights, `the weights of ${name}`, frameCount);
    return track;
  });
}

export function checkedBones(bones: RetargetTarget, name: string): RetargetTarget {
  const { boneParents, soleHeight, boneBoxes } = check.object(bones, name);
  const count = check.indices(boneParents, `${name}.boneParents`);
  return {
    boneNames: check.strings(bones.boneNames, `${name}.boneNames`, count),
    boneParents,
    restMatrices: check.numbers(bones.restMatrices, `${name}.restMatrices`, count * 16),
    boneBoxes:
      boneBoxes === undefined
        ? undefined
        : check.numbers(boneBoxes, `${name}.boneBoxes`, count * 6),
    soleHeight:
      soleHeight === undefined ? undefined : check.finite(soleHeight, `${name}.soleHeight`),
  };
}

export function checkedMesh(mesh: SkinnedMesh): SkinnedMesh {
  const { positions, normals, faces, uvs, colours } = check.object(mesh, "mesh");
  const vertices = check.rows(positions, "mesh.positions", 3);
  const influences = check.integer(mesh.influences, "mesh.influences", 1, MAX_JOINTS);
  if (normals !== undefined) check.numbers(normals, "mesh.normals", vertices * 3);
  if (faces !== undefined) check.rows(faces, "mesh.faces", 3);
  if (uvs !== undefined) check.numbers(uvs, "mesh.uvs", vertices * 2);
  if (colours !== undefined) check.numbers(colours, "mesh.colours", vertices * 3);
  return {
    positions,
    normals,
    faces,
    uvs,
    colours,
    influences,
    skinIndices: check.numbers(mesh.skinIndices, "mesh.skinIndices", vertices * influences),
    skinWeights: check.numbers(mesh.skinWeights, "mesh.skinWeights", vertices * influences),
  };
}

function checkedMorph(morph: Morph): Morph {
  const { name, vertices } = check.object(morph, "each of character.morphs");
  return {
    part: check.integer(morph.part, "a morph's part", 0),
    name: String(name),
    restWeight: check.finite(morph.restWeight, "a morph's restWeight"),
    vertices,
    offsets: check.numbers(
      morph.offsets,
      "a morph's offsets",
      check.rows(vertices, "a morph's vertices", 1) * 3,
    ),
  };
}

function checkedPart(part: MeshPart): MeshPart {
  const field = (key: keyof MeshPart): number => check.integer(part[key], `a part's ${key}`, 0);
  return {
    name: String(check.object(part, "each of character.parts").name),
    firstVertex: field("firstVertex"),
    vertexCount: field("vertexCount"),
    firstFace: field("firstFace"),
    faceCount: field("faceCount"),
    bone: part.bone === undefined ? undefined : field("bone"),
  };
}

export function toRawCharacter(character: Character): RawCharacter {
  const skeleton = checkedBones(character, "character");
  const { parts, morphs = [], faceMaterials, posing } = character;
  const bones = skeleton.boneNames.length;
  if (!Array.isArray(morphs)) check.refuse("character.morphs", "an array", morphs);
  if (!Array.isArray(parts)) check.refuse("character.parts", "an array", parts);
  if (faceMaterials !== undefined) check.rows(faceMaterials, "character.faceMaterials", 1);
  return {
    ...skeleton,
    rootScale: check.positive(character.rootScale, "character.rootScale"),
    bindInverses: check.numbers(character.bindInverses, "character.bindInverses", bones * 16),
    mesh: checkedMesh(character.mesh),
    parts: Array.from(parts, checkedPart),
    morphs: Array.from(morphs, checkedMorph),
    faceMaterials,
    posing: rawMembers(posing ?? {}),
  };
}

export function fromRawCharacter({ posing, ...character }: RawCharacter): Character {
  if (posing.length === 0) return character;
  const tables = posing.map(({ name, array }) => [name, fromRawArray(array)] as const);
  return { ...character, posing: Object.fromEntries(tables) };
}
