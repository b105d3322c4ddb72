// The edits that `save` makes after retargeting, so that the stage shows what an export holds.
import { type Clip, sliceClip } from "marrow-motion";
import type { Edits } from "marrow-motion/io";
import { clipInPlace, loopClip } from "marrow-motion/tools";

import type { Part } from "../model.js";

export interface Edited {
  clip: Clip;
  /** Before its travel was taken out, for measuring how its feet slide. */
  travelling: Clip;
  cycle: Part;
  speed: number | undefined;
}

/** A figure that stands beside another keeps in step by taking that one's `cycle`. */
export function edited(clip: Clip, { loop, inPlace }: Edits, cycle?: Part): Edited {
  let travelling = clip;
  if (loop && cycle) travelling = sliceClip(clip, ...cycle);
  else if (loop) {
    const looped = loopClip(clip);
    const first = Math.round(looped.start / clip.frameTime);
    travelling = looped.clip;
    cycle = [first, first + travelling.frameCount];
  }
  const still = inPlace ? clipInPlace(travelling) : undefined;
  return {
    clip: still?.clip ?? travelling,
    travelling,
    cycle: cycle ?? [0, clip.frameCount],
    speed: still?.speed,
  };
}
