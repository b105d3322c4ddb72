import type { BvhOptions } from "marrow-motion";

import { oneOf, UsageError } from "./terminal.js";

/** The flags of every command that reads a motion. */
export const READING_FLAGS = {
  clip: { type: "string" },
  repair: { type: "boolean" },
  "position-rule": { type: "string" },
  encoding: { type: "string" },
  layout: { type: "string" },
} as const;

export const READING_HELP = `  --clip NAME                  one of a file's clips, by name or number
  --repair                     bridge glitches and NaN gaps, and keep the whole frames of a cut-off file
  --position-rule replace|add  what position channels do to OFFSET (default: detected)
  --encoding NAME              of a text file, such as latin1 or shift_jis (default: utf-8)
  --layout NAME                the order of unnamed keypoints (default: detected): humanml3d, smpl,
                               smplh, smplx, h36m, h36m32, coco, halpe, body25, openpose18, mediapipe`;

export function encodingFlag(name: string | undefined): string | undefined {
  try {
    new TextDecoder(name);
    return name;
  } catch {
    throw new UsageError(`--encoding must be one such as latin1 or shift_jis, not "${name}".`);
  }
}

export function readingOptions(flags: {
  repair?: boolean;
  "position-rule"?: string;
  encoding?: string;
  layout?: string;
}): BvhOptions & { layout?: string | undefined } {
  return {
    layout: flags.layout,
    repair: flags.repair,
    positionRule: oneOf("position-rule", flags["position-rule"], ["replace", "add"]),
    encoding: encodingFlag(flags.encoding),
  };
}
