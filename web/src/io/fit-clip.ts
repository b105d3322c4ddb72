import { checkedClip } from "../core/checked.js";
import { firstPiece } from "../core/clip.js";
import { MarrowError, type Warning } from "../core/error.js";
import type { Clip, RetargetTarget } from "../core/model.js";
import { core } from "../core/native.js";
import { FIT } from "../core/raw-types.js";
import { type Cleanup, retarget } from "../core/retarget.js";
import { skeletonOf } from "../core/scene.js";
import type { FootTracks } from "../core/types.js";
import type { SavedClip } from "./types.js";

/** A clip in a character's own local values. */
export interface FittedClip extends Pick<SavedClip, "source" | "target" | "report"> {
  clip: Clip;
  /** The character's bone for each joint, or -1. */
  bones: Int32Array;
  stance?: FootTracks;
  warnings: Warning[];
}

/** The clip as it is if it was made for the character; else retargeted. */
export function fitClip(
  clip: Clip,
  character: RetargetTarget,
  cleanup: Cleanup | undefined,
): FittedClip {
  const { nodes, fit } = core.api.matchJoints(checkedClip(firstPiece(clip)), skeletonOf(character));
  // One joint has no bone to compare.
  const asItIs = (fit === FIT.same ||
    (clip.parents.length === 1 && (nodes[0] >= 0 || clip.morphTracks))) && {
    clip,
    bones: nodes,
    warnings: [],
  };
  if (asItIs && (clip.origin ?? "capture") !== "capture" && (cleanup ?? "none") === "none")
    return asItIs;
  try {
    return retarget(clip, character, { cleanup });
  } catch (error) {
    // A dog's own clip suits it, whoever made it.
    if (asItIs && error instanceof MarrowError && error.code === "not-humanoid") return asItIs;
    throw error;
  }
}

export function describeClip(
  { name = "motion", frameCount, frameTime }: Clip,
  { source, target, report }: Partial<FittedClip>,
): SavedClip {
  return { name, frameCount, fps: 1 / frameTime, source, target, report };
}
