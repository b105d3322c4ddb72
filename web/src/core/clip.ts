import { checkedClip, checkedMorphTracks } from "./checked.js";
import * as check from "./checks.js";
import type { Warning } from "./error.js";
import { core } from "./native.js";
import { known, type OptionNames } from "./options.js";
import { decodeText } from "./text.js";
import type { Clip, Skeleton } from "./model.js";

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

/** World positions, frames × joints × 3, in the clip's own units and axes. */
export function jointPositions(clip: Clip): Float64Array {
  return core.api.jointPositions(checkedClip(clip));
}

/** The tracks that are not of joints, each passed through `change`. */
export function otherTracks(
  clip: Clip,
  change: (rows: Float64Array) => Float64Array,
): Partial<Clip> {
  const { morphTracks, gaze, body, frameCount } = clip;
  if (body?.expressions) check.rows(body.expressions, "clip.body.expressions", frameCount);
  return {
    ...(morphTracks && {
      morphTracks: checkedMorphTracks(clip).map((track) => ({
        ...track,
        weights: change(track.weights),
      })),
    }),
    ...(gaze && { gaze: change(check.numbers(gaze, "clip.gaze", frameCount * 2)) }),
    ...(body?.expressions && { body: { ...body, expressions: change(body.expressions) } }),
  };
}

/** The same motion and duration at another rate. */
export function retimeClip<C extends Clip>(clip: C, fps: number): C {
  const checked = checkedClip(clip);
  const retimed = core.api.retimeClip(checked, check.positive(fps, "fps"));
  const resampled = (rows: Float64Array): Float64Array =>
    rows.length
      ? core.api.retimeRows(rows, rows.length / checked.frameCount, fps * checked.frameTime)
      : rows;
  return { ...clip, ...retimed, ...otherTracks(clip, resampled) };
}

/** A copy of the frames from `startFrame` up to, but not including, `endFrame`. */
export function sliceClip<C extends Clip>(clip: C, startFrame: number, endFrame: number): C {
  const { frameCount, frameTime, rotations, translations, scales } = checkedClip(clip);
  check.integer(startFrame, "startFrame", 0, frameCount - 1);
  check.integer(endFrame, "endFrame", startFrame + 1, frameCount);
  const part = (rows: Float64Array): Float64Array =>
    rows.slice((rows.length / frameCount) * startFrame, (rows.length / frameCount) * endFrame);
  const [start, end] = [startFrame * frameTime, endFrame * frameTime];
  const markers =
    Array.isArray(clip.markers) && clip.markers.filter(({ time }) => time >= start && time < end);
  return {
    ...clip,
    frameCount: endFrame - startFrame,
    rotations: part(rotations),
    translations: part(translations),
    ...(scales && { scales: part(scales) }),
    ...otherTracks(clip, part),
    ...(markers && {
      markers: markers.map((marker) => ({ ...marker, time: marker.time - start })),
    }),
  };
}

// So many frames times joints cross into wasm at once, of a clip that is too long to cross whole.
const PIECE_SAMPLES = 2_000_000;

export const pieceFrames = ({ parents }: Skeleton): number =>
  Math.ceil(PIECE_SAMPLES / parents.length);

/** The clip, or the start of a very long one: enough to tell its skeleton by. */
export function firstPiece(clip: Clip): Clip {
  return clip.frameCount > pieceFrames(clip) ? sliceClip(clip, 0, pieceFrames(clip)) : clip;
}

/** `clip`, with the skeleton and the joints' tracks of `joints`, which has the world's axes. */
export function inWorldAxes<C extends Clip>(clip: C, joints: Clip): C {
  const result = { ...clip, ...joints };
  for (const key of ["restRotations", "restScales", "scaledJoints", "scales"] as const)
    delete result[key];
  return result;
}

/** A skeleton at rest, as a clip of one frame. */
export function restClip(skeleton: Skeleton): Clip {
  const unturned = (): Float64Array =>
    Float64Array.from({ length: skeleton.parents.length * 4 }, (_, i) => Number(i % 4 === 3));
  return {
    ...skeleton,
    frameCount: 1,
    frameTime: 1,
    rotations: skeleton.restRotations ?? unturned(),
    translatedJoints: new Int32Array(),
    translations: new Float64Array(),
  };
}
