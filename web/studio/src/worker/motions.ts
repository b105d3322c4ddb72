import { type Clip, correctClip, type PositionRule, trimClip, type Warning } from "marrow-motion";
import { open, type Opened, type OpenOptions } from "marrow-motion/io";
import { sampleWalkBvh, withRestFrame } from "marrow-motion/tools";

import { type ListedClip, type Motion, readingOf, statedOf } from "../model.js";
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
  options: OpenOptions = { ...reading },
): Promise<Opened> {
  return lastOpened([id, options], () =>
    files.length === 0
      ? open(sampleWalkBvh(), options)
      : open(files[0].blob, { ...locating(files), ...options }),
  );
}

export async function sourceOf(listed: ListedClip): Promise<Source> {
  const {
    name,
    motion,
    corrections: { restFrame },
    trim,
  } = listed;
  const opened = await openedOf(motion, readingOf(listed));
  const read = opened.clips[motion.animation];
  const whole = correctClip(
    restFrame === undefined ? read : withRestFrame(read, restFrame),
    statedOf(listed),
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
