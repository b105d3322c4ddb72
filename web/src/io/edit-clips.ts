// The edits of `save`. Their wasm is loaded only if one is asked for.
import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import type { Clip } from "../core/model.js";
import { known, picked, withoutUndefined } from "../core/options.js";
import { type Cleanup, CLEANUPS } from "../core/retarget.js";
import { clipsOf } from "./pick-clip.js";
import { type Contents, EDITS, type Edits, type SavedClip, type SaveOptions } from "./types.js";

export interface Entry {
  clip: Clip;
  edits: Edits;
  cleanup?: Cleanup | undefined;
}

export type EditFacts = Pick<SavedClip, "speed" | "cycle">;

export const hasEdits = (edits: Edits): boolean =>
  Object.values(picked(edits, EDITS)).some(Boolean);

export function checkedEdits(edits: Edits): Edits {
  const { rate, ...switches } = edits;
  if (rate !== undefined) check.positive(rate, "rate");
  for (const [name, value] of Object.entries(switches))
    if (value !== undefined && typeof value !== "boolean")
      check.refuse(name, "true or false", value);
  if (!edits.inPlace || !edits.rootMotion) return edits;
  const message =
    "a clip's travel is either taken out (--in-place) or put on its root (--root-motion).";
  throw new MarrowError("bad-usage", message);
}

/** A clip's own choice of what becomes of its travel replaces the common one. */
export function mergedEdits(common: Edits, own: Edits): Edits {
  const travel =
    (own.inPlace ?? false) || own.rootMotion ? { inPlace: false, rootMotion: false } : {};
  return checkedEdits({ ...picked(common, EDITS), ...travel, ...withoutUndefined(own) });
}

export function entriesOf(contents: Contents, common: SaveOptions): Entry[] {
  return clipsOf(contents).map((clip, at) => {
    const { edits = {}, cleanup = common.cleanup } = contents.clips![at] as Partial<Entry>;
    if (cleanup !== undefined) check.choice(cleanup, "cleanup", CLEANUPS);
    return { clip, cleanup, edits: mergedEdits(common, known(edits, EDITS, "edits")) };
  });
}

async function loadEdits(): Promise<typeof import("../tools/edits.js")> {
  await (await import("../tools/native.js")).init();
  return import("../tools/edits.js");
}

/** Those that come before retargeting, so that clean-up sees their result. */
export async function editedSource({ clip, edits: { rate, mirror } }: Entry): Promise<Clip> {
  if (rate === undefined && !mirror) return clip;
  const { mirrorClip, resampleClip } = await loadEdits();
  const resampled = rate === undefined ? clip : resampleClip(clip, rate);
  return mirror ? mirrorClip(resampled) : resampled;
}

/** Those that go by the feet and the size of the body that plays the clip. Root motion is the caller's. */
export async function editedResult({ clip, edits }: Entry): Promise<EditFacts & { clip: Clip }> {
  if (!edits.loop && !edits.inPlace && !edits.rootMotion) return { clip };
  const { clipInPlace, loopClip } = await loadEdits();
  const looped = edits.loop ? loopClip(clip) : undefined;
  const still = edits.inPlace ? clipInPlace(looped ?? clip) : undefined;
  return {
    clip: (still ?? looped)?.clip ?? clip,
    ...(looped && { cycle: { start: looped.start, end: looped.end } }),
    ...(still && { speed: still.speed }),
  };
}

/** All the edits, for a clip that stays on its own skeleton or is retargeted last. */
export async function editedWhole(
  entry: Entry,
  between = (clip: Clip): Clip => clip,
): Promise<EditFacts & { clip: Clip }> {
  const result = await editedResult({ ...entry, clip: between(await editedSource(entry)) });
  return entry.edits.rootMotion
    ? { ...result, clip: (await loadEdits()).withRootMotion(result.clip) }
    : result;
}
