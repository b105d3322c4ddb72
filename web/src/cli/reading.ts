import type { BvhOptions } from "../core/clip.js";
import { oneOf } from "./terminal.js";

/** The flags of every command that reads a BVH file. */
export const READING_FLAGS = {
  repair: { type: "boolean" },
  "position-rule": { type: "string" },
} as const;

export const READING_HELP = `  --repair                     fill NaN gaps, and keep the whole frames of a cut-off file
  --position-rule replace|add  what position channels do to OFFSET (default: detected)`;

export function readingOptions(flags: { repair?: boolean; "position-rule"?: string }): BvhOptions {
  return {
    repair: flags.repair,
    positionRule: oneOf("position-rule", flags["position-rule"], ["replace", "add"]),
  };
}
