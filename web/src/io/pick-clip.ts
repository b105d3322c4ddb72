import { checkedClip, clipOf } from "../core/checked.js";
import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import type { Clip } from "../core/model.js";
import { unusedName } from "../core/names.js";
import { stemOf } from "../core/paths.js";
import type { Contents, Opened } from "./types.js";

// Exporters leave a frame or two of the rest pose in a character.
const SHORTEST_MOTION_SECONDS = 0.1;
const MOST_LISTED = 40;
// What exporters call a take that has no name of its own.
const NO_NAME = /(^|\|)(mixamo\.com|Take ?0*1|Unreal Take|Scene|Layer0|Animation( 0)?)(\||$)/i;

export function clipsOf(contents: Contents): Clip[] {
  const { clips = [] } = check.object(contents, "contents");
  const isList: boolean = Array.isArray(clips);
  if (!isList) check.refuse("clips", "an array", clips);
  return Array.from(clips, (clip) => checkedClip(clip) && clipOf(clip));
}

export const moves = ({ frameCount, frameTime }: Clip): boolean =>
  (frameCount - 1) * frameTime >= SHORTEST_MOTION_SECONDS;

/** The clips that are more than a pose, or all if none is. */
export const movingClips = (clips: Clip[]): Clip[] =>
  clips.some(moves) ? clips.filter(moves) : clips;

/** Whether a file is a motion, as against a character that has poses at most. */
export const holdsMotion = ({ character, clips }: Opened): boolean =>
  !character || clips.some(moves);

/** A file's only clip takes the file's name if its own says nothing, or is taken. */
export function nameInSet({ name = "" }: Clip, fileName: string, taken: readonly string[]): string {
  return NO_NAME.test(name) || taken.includes(name) ? stemOf(fileName) : name;
}

/** The clips that a file adds to a set, by index, with names that are not among those `taken`. */
export function clipsForSet(
  opened: Opened,
  fileName: string,
  taken: readonly string[] = [],
): { index: number; name: string }[] {
  const clips = clipsOf(opened);
  if (typeof fileName !== "string") check.refuse("fileName", "a string", fileName);
  check.strings(taken, "taken", taken?.length);
  const wanted = holdsMotion({ ...opened, clips }) ? movingClips(clips) : [];
  const names = taken.map((name) => ({ name }));
  return wanted.map((clip) => {
    const usual = wanted.length === 1 ? nameInSet(clip, fileName, taken) : clip.name;
    const name = unusedName(usual || stemOf(fileName), names);
    names.push({ name });
    return { index: clips.indexOf(clip), name };
  });
}

/** The clip of that name or, failing that, of that index. With neither, the only one. */
export function pickClip(contents: Contents, wanted?: string | number): Clip {
  const clips = clipsOf(contents);
  if (!["undefined", "string", "number"].includes(typeof wanted))
    check.refuse("the clip to pick", "a name or an index", wanted);
  if (clips.length === 0) throw new MarrowError("no-clip", "it holds no animation.");
  const byRank =
    wanted === undefined
      ? [movingClips(clips)]
      : [
          clips.filter(({ name }) => name === wanted),
          clips.filter((_, index) => String(index) === String(wanted)),
          clips.filter(({ name }) => name?.toLowerCase() === String(wanted).toLowerCase()),
          // Blender's FBX puts the object's name before the action's.
          clips.filter(({ name }) => name?.endsWith(`|${wanted}`)),
        ];
  const found = byRank.find((matches) => matches.length > 0) ?? [];
  if (found.length === 1) return found[0];
  const names = clips
    .slice(0, MOST_LISTED)
    .map(({ name }, index) => `${index} ${JSON.stringify(name ?? "")}`);
  const list = names.join(", ") + (clips.length > MOST_LISTED ? " and more" : "");
  const fault =
    wanted === undefined
      ? `it holds ${clips.length} clips`
      : `it has ${found.length || "no"} clips called ${JSON.stringify(wanted)}`;
  throw new MarrowError(
    "no-clip",
    `${fault}. Pick one by name or number, as with --clip: ${list}.`,
  );
}
