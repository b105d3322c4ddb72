import * as check from "./checks.js";
import type { Warning } from "./error.js";
import { core } from "./native.js";
import { known, type OptionNames } from "./options.js";
import { decodeText } from "./text.js";
import type { Clip } from "./types.js";

const POSITION_RULES = ["replace", "add"] as const;

/** What a BVH position channel does to its joint's OFFSET. */
export type PositionRule = (typeof POSITION_RULES)[number];

export interface BvhOptions {
  /** Detected by default, and "replace" where the file gives no evidence. */
  positionRule?: PositionRule | undefined;
  /** Fill values that are not finite, and keep the whole frames of a file that was cut off. */
  repair?: boolean | undefined;
  /** Of a file given as bytes: any name that `TextDecoder` takes. UTF-8 by default. */
  encoding?: string | undefined;
}

export interface BvhClip extends Clip {
  positionRule: PositionRule;
  warnings: Warning[];
}

export const BVH_OPTIONS: OptionNames<BvhOptions> = { positionRule: 1, repair: 1, encoding: 1 };

const NAME_THE_ENCODING =
  "Name the file's encoding, such as latin1 or shift_jis, with --encoding or the option encoding.";

/** Reads a BVH file, given as bytes or as text. */
export function readBvh(file: check.Bytes | string, options: BvhOptions = {}): BvhClip {
  const { positionRule, repair, encoding } = known(options, BVH_OPTIONS);
  const given = typeof file === "string" ? file : check.bytes(file, "file");
  const text = (): string =>
    typeof given === "string" ? given : decodeText(given, encoding, NAME_THE_ENCODING);
  const rule =
    positionRule === undefined ? -1 : check.choice(positionRule, "positionRule", POSITION_RULES);
  // Decoding takes longer than parsing, so UTF-8 is checked only on a sign of trouble.
  try {
    const result = core.api.readBvh(encoding === undefined ? given : text(), Boolean(repair), rule);
    if (result.clip.jointNames.join().includes("\uFFFD")) text();
    const found = POSITION_RULES[Number(result.positionRule)];
    return { ...result.clip, positionRule: found, warnings: result.warnings };
  } catch (error) {
    // Half of a Shift JIS letter can be a brace. A file that fails at once is no BVH at all.
    const { code, message } = error as Warning;
    if (code === "bvh-malformed" && !message.startsWith("line 1:")) text();
    throw error;
  }
}

export function checkedClip(clip: Clip): Clip {
  const { parents, translatedJoints, endSiteParents } = check.object(clip, "clip");
  const joints = check.indices(parents, "clip.parents");
  const tracks = check.indices(translatedJoints, "clip.translatedJoints");
  const sites = check.indices(endSiteParents, "clip.endSiteParents");
  const frameCount = check.integer(clip.frameCount, "clip.frameCount", 1);
  return {
    jointNames: check.strings(clip.jointNames, "clip.jointNames", joints),
    parents,
    offsets: check.numbers(clip.offsets, "clip.offsets", joints * 3),
    endSiteParents,
    endSiteOffsets: check.numbers(clip.endSiteOffsets, "clip.endSiteOffsets", sites * 3),
    frameCount,
    frameTime: check.positive(clip.frameTime, "clip.frameTime"),
    rotations: check.numbers(clip.rotations, "clip.rotations", frameCount * joints * 4),
    translatedJoints,
    translations: check.numbers(clip.translations, "clip.translations", frameCount * tracks * 3),
  };
}

/** World positions, frames × joints × 3, in the clip's own units and axes. */
export function jointPositions(clip: Clip): Float64Array {
  return core.api.jointPositions(checkedClip(clip));
}

/** The same motion and duration at another rate. */
export function retimeClip<C extends Clip>(clip: C, fps: number): C {
  return { ...clip, ...core.api.retimeClip(checkedClip(clip), check.positive(fps, "fps")) };
}

/** A copy of the frames from `startFrame` up to, but not including, `endFrame`. */
export function sliceClip<C extends Clip>(clip: C, startFrame: number, endFrame: number): C {
  const { frameCount, rotations, translations } = checkedClip(clip);
  check.integer(startFrame, "startFrame", 0, frameCount - 1);
  check.integer(endFrame, "endFrame", startFrame + 1, frameCount);
  const part = (values: Float64Array): Float64Array =>
    values.slice(
      (values.length / frameCount) * startFrame,
      (values.length / frameCount) * endFrame,
    );
  return {
    ...clip,
    frameCount: endFrame - startFrame,
    rotations: part(rotations),
    translations: part(translations),
  };
}
