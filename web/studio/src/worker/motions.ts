import type { Clip, PositionRule, SourceOptions, Warning } from "marrow-motion";
import {
  type Motion as MotionFile,
  readMotion,
  sampleWalkBvh,
  withRestFrame,
} from "marrow-motion/tools";

import type { Corrections, Motion } from "../model.js";
import { bytesOf } from "./files.js";
import { latest } from "./latest.js";

interface Read {
  clip: Clip;
  hints: SourceOptions;
  positionRule?: PositionRule | undefined;
  warnings: Warning[];
  /** The file as it was read, unless the user has corrected it. */
  motion?: MotionFile | undefined;
}

/** A motion, and the options that say what its numbers mean. */
export interface Source extends Read {
  options: SourceOptions;
}

const lastRead = latest<Read>();

async function read(motion: Motion, positionRule: PositionRule | undefined): Promise<Read> {
  if (motion.animation !== undefined) {
    const clip = await (await import("./gltf.js")).animationOf(motion, motion.animation);
    return { clip, hints: {}, warnings: clip.warnings };
  }
  const file = motion.kind === "built-in" ? sampleWalkBvh() : await bytesOf(motion.files[0]);
  const found = readMotion(file, { positionRule, repair: motion.repair });
  return { ...found, motion: found };
}

export async function sourceOf(motion: Motion, corrections: Corrections): Promise<Source> {
  const { positionRule, restFrame, ...stated } = corrections;
  const file = await lastRead([motion.id, motion.animation, positionRule], () =>
    read(motion, positionRule),
  );
  const given = Object.entries(stated).filter(([, value]) => value !== undefined);
  return {
    ...file,
    motion: given.length === 0 && restFrame === undefined ? file.motion : undefined,
    clip: restFrame === undefined ? file.clip : withRestFrame(file.clip, restFrame),
    options: { ...file.hints, ...Object.fromEntries(given) },
  };
}
