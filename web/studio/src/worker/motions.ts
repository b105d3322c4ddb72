import { type Clip, correctClip, type PositionRule, type Warning } from "marrow-motion";
import { open, type Opened } from "marrow-motion/io";
import { sampleWalkBvh, withRestFrame } from "marrow-motion/tools";

import type { Corrections, Motion } from "../model.js";
import { locating } from "./files.js";
import { latest } from "./latest.js";

/** A motion, with the user's corrections. */
export interface Source {
  clip: Clip;
  isCorrected: boolean;
  positionRule: PositionRule | undefined;
  warnings: Warning[];
}

const lastOpened = latest<Opened>();

export function openedOf(
  { id, files, repair }: Pick<Motion, "id" | "files" | "repair">,
  positionRule?: PositionRule,
): Promise<Opened> {
  return lastOpened([id, positionRule], () =>
    files.length === 0
      ? open(sampleWalkBvh(), { positionRule, fileName: "walk.bvh" })
      : open(files[0].blob, { ...locating(files), positionRule, repair }),
  );
}

export async function sourceOf(motion: Motion, corrections: Corrections): Promise<Source> {
  const { positionRule, restFrame, ...stated } = corrections;
  const opened = await openedOf(motion, positionRule);
  const read = opened.clips[motion.animation ?? 0];
  const clip = correctClip(restFrame === undefined ? read : withRestFrame(read, restFrame), stated);
  // What a file lacks for its character is said of the character.
  const warnings = opened.warnings.filter(
    ({ code }) => code !== "missing-texture" && code !== "gltf-outside-file",
  );
  return { clip, isCorrected: clip !== read, positionRule: opened.positionRule, warnings };
}
