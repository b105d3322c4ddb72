import { checkedClip, clipOf } from "../core/checked.js";
import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import type { Clip } from "../core/model.js";
import type { Contents, Opened } from "./types.js";

// Exporters leave a frame or two of the rest pose in a character.
const SHORTEST_MOTION_SECONDS = 0.1;
const MOST_LISTED = 40;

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
