// What becomes of the animations that a character already has.
import type { Character, Clip } from "../core/model.js";
import { readAnimations } from "../gltf/read-animations.js";
import type { GltfCharacter } from "../gltf/read-character.js";
import { readScene } from "../gltf/scene.js";
import { clipsOf } from "./pick-clip.js";
import type { SaveOptions } from "./types.js";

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
export async function ownIndices(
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

/** Whether an animation of this name, which is not among the clips, stays. */
export function staysBeside(
  clips: Clip[],
  { keepOwnClips = true, replaceClips }: SaveOptions,
  name: string | undefined,
): boolean {
  return keepOwnClips && !(replaceClips && clips.some((clip) => clip.name === name));
}

/** An FBX's own takes that stay. */
export function keptTakes({ ownClips }: Character, clips: Clip[], options: SaveOptions): Clip[] {
  return clipsOf({ clips: ownClips }).filter(
    (take) =>
      staysBeside(clips, options, take.name) &&
      !clips.some((clip) => clip.name === take.name && isSameMotion(clip, take)),
  );
}
