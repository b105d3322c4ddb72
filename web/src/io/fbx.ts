import { fromRawCharacter } from "../core/checked.js";
import { type Notes, sceneClip } from "../core/clip-notes.js";
import type { Character, Clip } from "../core/model.js";
import { rolesForClips } from "../core/retarget.js";
import type { BoneMap } from "../core/roles.js";
import type { RawFbxTake } from "../core/raw-types.js";
import { decodeText, strictDecoder } from "../core/text.js";
import { readMaterials } from "../fbx/materials.js";
import { fbx, init, type RawFbxScene } from "../fbx/fbx-reader.js";
import { moves } from "./pick-clip.js";
import type { CharacterFileOptions, Opened } from "./types.js";

const MIXAMO_TAKE = "mixamo.com";

function readScene(bytes: Uint8Array, encoding: string | undefined): RawFbxScene {
  // Names are decoded one by one, so that a stray byte in some path does not refuse the file. Only
  // UTF-16, in which even the syntax is not ASCII, is decoded whole.
  const named = strictDecoder(encoding);
  const isWide = named.encoding.startsWith("utf-16") || bytes.subarray(0, 4).includes(0);
  const decoder = isWide ? strictDecoder() : named;
  const file = isWide
    ? new TextEncoder().encode(
        decodeText(bytes, encoding, "Name its encoding with --encoding, such as utf-16le."),
      )
    : bytes;
  const decode = (name: Uint8Array): string | undefined => {
    try {
      return decoder.decode(name);
    } catch {
      return undefined;
    }
  };
  return fbx.api.readFbx(file, decode);
}

function parsedNotes(text: string): Notes | undefined {
  try {
    return JSON.parse(text) as Notes;
  } catch {
    return undefined;
  }
}

function clipOf(
  { name, notes, clip, morphs }: RawFbxTake,
  character: Character,
  characterRoles: BoneMap,
): Clip {
  const { parts, boneMap, rootScale } = character;
  const morphTracks = morphs.map(({ morph, weights }) => {
    const own = character.morphs![morph];
    return { mesh: parts[own.part].name, name: own.name, weights };
  });
  const { space, ...placed } = sceneClip(
    { ...clip, name, ...(morphs.length > 0 && { morphTracks }) },
    {
      characterRoles,
      notes: parsedNotes(notes),
      statedRoles: boneMap,
      hasCharacter: parts.length > 0,
    },
  );
  return { ...placed, space: { ...space, units: rootScale } };
}

/** `stem` is the file's name without its ending. */
export async function openFbx(
  bytes: Uint8Array,
  { readFile, boneMap, encoding }: CharacterFileOptions,
  stem: string | undefined,
): Promise<Opened> {
  await init();
  const scene = readScene(bytes, encoding);
  const { materials, warnings } = await readMaterials(bytes, scene, readFile, stem);
  const character = {
    ...fromRawCharacter(scene.character),
    materials,
    savedPose: scene.saved,
    ...(boneMap && { boneMap }),
  };
  const hasRoles = scene.takes.length > 0 && character.parts.length > 0;
  const roles = hasRoles ? rolesForClips(character) : {};
  const clips = scene.takes.map((take) =>
    // Mixamo gives every take one name, and the motion's to the file.
    clipOf(
      take.name === MIXAMO_TAKE ? { ...take, name: stem ?? take.name } : take,
      character,
      roles,
    ),
  );
  const ownClips = clips.filter(moves);
  return {
    format: "fbx",
    character: { ...character, ownClips },
    clips,
    warnings: [...scene.warnings, ...warnings],
  };
}
