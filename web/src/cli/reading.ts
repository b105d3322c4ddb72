import type { BvhOptions } from "../core/clip.js";
import { oneOf, UsageError } from "./terminal.js";

/** The flags of every command that reads a BVH file. */
export const READING_FLAGS = {
  repair: { type: "boolean" },
  "position-rule": { type: "string" },
  encoding: { type: "string" },
} as const;

export const READING_HELP = `  --repair                     fill NaN gaps, and keep the whole frames of a cut-off file
  --position-rule replace|add  what position channels do to OFFSET (default: detected)
  --encoding NAME              a BVH file's, such as latin1 or shift_jis (default: utf-8)`;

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
}): BvhOptions {
  return {
    repair: flags.repair,
    positionRule: oneOf("position-rule", flags["position-rule"], ["replace", "add"]),
    encoding: encodingFlag(flags.encoding),
  };
}
