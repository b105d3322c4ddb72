import { analyseClip } from "../core/analysis.js";
import { MarrowError } from "../core/error.js";
import type { Character, Clip } from "../core/model.js";
import { GENERATOR } from "../core/signature.js";
import { asGltfCharacter } from "../gltf/from-plain.js";
import { readAnimations } from "../gltf/read-animations.js";
import { checkedCharacter, type GltfCharacter, isGltfCharacter } from "../gltf/read-character.js";
import { checkHasImages } from "../gltf/read-container.js";
import { readScene } from "../gltf/scene.js";
import { skeletonGlb } from "../gltf/skeleton-glb.js";
import { clipToVrma } from "../gltf/vrma.js";
import { animatedCharacter } from "../gltf/write-character.js";
import { describeClip, fitClip } from "./fit-clip.js";
import { clipsOf } from "./pick-clip.js";
import type { Saved, SaveOptions } from "./types.js";

const vrmOf = (character: Character | undefined): GltfCharacter | undefined =>
  character && isGltfCharacter(character) && character.vrmVersion ? character : undefined;

function tracksOf({
  frameTime,
  rotations,
  translations,
  scales,
  morphTracks = [],
}: Clip): ArrayLike<number>[] {
  return [
    [frameTime],
    rotations,
    translations,
    scales ?? [],
    ...morphTracks.map(({ weights }) => weights),
  ];
}

function isSameMotion(a: Clip, b: Clip): boolean {
  const [own, theirs] = [tracksOf(a), tracksOf(b)];
  const equal = (values: ArrayLike<number>, track: number): boolean =>
    values.length === theirs[track].length &&
    Array.prototype.every.call(values, (value, at) => value === theirs[track][at]);
  return own.length === theirs.length && own.every(equal);
}

/** For each clip, the index of the file's own animation that it was read from and still equals. */
async function ownIndices(
  character: GltfCharacter,
  clips: Clip[],
): Promise<(number | undefined)[]> {
  const { container } = character;
  const { animations = [] } = container.json;
  const mayBeOwn = (clip: Clip): boolean =>
    (clip.origin ?? "capture") !== "capture" &&
    animations.some(({ name }) => !name || name === clip.name);
  if (!clips.some(mayBeOwn)) return [];
  const own = await readAnimations(await readScene(container), character);
  const isNamedAs = (index: number, clip: Clip): boolean =>
    !animations[index].name || animations[index].name === clip.name;
  return clips.map((clip) =>
    own.indices.find((index, at) => isNamedAs(index, clip) && isSameMotion(own.clips[at], clip)),
  );
}

async function saveOnCharacter(
  given: Character,
  clips: Clip[],
  { cleanup, keepOwnClips = true }: SaveOptions,
): Promise<Saved> {
  const character = isGltfCharacter(given) ? checkedCharacter(given) : asGltfCharacter(given);
  const { container } = character;
  checkHasImages(container);
  const fitted = clips.map((clip) => fitClip(clip, character, cleanup));
  const own = (await ownIndices(character, clips)).map((index, at) =>
    fitted[at].source ? undefined : index,
  );
  const takes = clipsOf({ clips: keepOwnClips ? given.ownClips : [] }).filter(
    (take) => !clips.some((clip) => clip.name === take.name && isSameMotion(clip, take)),
  );
  const added = [
    ...takes.map((take) => fitClip(take, character, "none")),
    ...fitted.filter((_, at) => own[at] === undefined),
  ];

  const { json } = container;
  const animations = (json.animations ?? []).filter(
    (_, index) => keepOwnClips || own.includes(index),
  );
  // With no animation added to carry the mark, the asset does.
  const extras = {
    ...json.asset.extras,
    generator: GENERATOR,
    byteLength: container.binary.length,
  };
  const asset = added.length > 0 ? json.asset : { ...json.asset, extras };
  const kept = { ...container, json: { ...json, asset, animations } };
  if (animations.length === 0) delete (kept.json as typeof json).animations;
  const { bytes, warnings } = animatedCharacter({ ...character, container: kept }, added);
  return {
    bytes,
    clips: fitted.map((result) => describeClip(result.clip, result)),
    warnings: [...fitted.flatMap((result) => result.warnings), ...warnings],
  };
}

export async function saveGlb(
  character: Character | undefined,
  clips: Clip[],
  options: SaveOptions,
): Promise<Saved> {
  if (character) return saveOnCharacter(character, clips, options);
  const sources = clips.map((clip) => analyseClip(clip));
  const { toWorld, metresPerUnit: m, warnings } = sources[0];
  const { isPlaced } = clips[0];
  return {
    bytes: skeletonGlb(
      clips,
      isPlaced ? [m, 0, 0, 0, 0, m, 0, 0, 0, 0, m, 0, 0, 0, 0, 1] : toWorld,
    ),
    clips: clips.map((clip, at) => describeClip(clip, { source: sources[at] })),
    warnings: isPlaced ? [] : warnings,
  };
}

export function saveVrm(
  character: Character | undefined,
  clips: Clip[],
  options: SaveOptions,
): Promise<Saved> {
  if (vrmOf(character)) return saveOnCharacter(character!, clips, options);
  throw new MarrowError(
    "not-vrm",
    "a .vrm needs a character that is a VRM. Write a .glb, or a .vrma for an animation alone.",
  );
}

export function saveVrma(
  character: Character | undefined,
  clip: Clip,
  { cleanup }: SaveOptions,
): Saved {
  const { bytes, warnings, ...findings } = clipToVrma(clip, {
    cleanup,
    character: vrmOf(character),
  });
  return { bytes, clips: [describeClip(clip, findings)], warnings };
}
