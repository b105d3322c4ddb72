import { type Clip, correctClip, type PositionRule, trimClip, type Warning } from "marrow-motion";
import { open, type Opened } from "marrow-motion/io";
import { sampleWalkBvh, withRestFrame } from "marrow-motion/tools";

import type { Corrections, ListedClip, Motion } from "../model.js";
import { locating } from "./files.js";
import { latest } from "./latest.js";

/** A motion, with the user's corrections, trim and name. */
export interface Source {
  clip: Clip;
  /** Before the trim. */
  frameCount: number;
  isCorrected: boolean;
  positionRule: PositionRule | undefined;
  warnings: Warning[];
}

const lastOpened = latest<Opened>();

export function openedOf(
  { id, files, reading }: Pick<Motion, "id" | "files" | "reading">,
  { positionRule, repair = reading?.repair }: Corrections = {},
): Promise<Opened> {
  const options = { ...reading, positionRule, repair };
  return lastOpened([id, options], () =>
    files.length === 0
      ? open(sampleWalkBvh(), options)
      : open(files[0].blob, { ...locating(files), ...options }),
  );
}

export async function sourceOf({ name, motion, corrections, trim }: ListedClip): Promise<Source> {
  const { positionRule, repair, restFrame, ...stated } = corrections;
  const opened = await openedOf(motion, { positionRule, repair });
  const read = opened.clips[motion.animation];
  const whole = correctClip(
    restFrame === undefined ? read : withRestFrame(read, restFrame),
    stated,
  );
  const { frameCount, frameTime } = whole;
  const part = trim
    ? trimClip(whole, { start: trim[0] * frameTime, end: trim[1] * frameTime })
    : whole;
  return {
    clip: { ...part, name },
    frameCount,
    isCorrected: whole !== read,
    positionRule: opened.positionRule,
    // What a file lacks for its character is said of the character.
    warnings: opened.warnings.filter(
      ({ code }) => code !== "missing-texture" && code !== "gltf-outside-file",
    ),
  };
}
