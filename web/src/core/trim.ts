import { analyseClip } from "./analysis.js";
import * as check from "./checks.js";
import { sliceClip } from "./clip.js";
import { MarrowError } from "./error.js";
import type { Clip } from "./model.js";
import { known } from "./options.js";

/** Seconds. The end is left out. */
export interface Span {
  start?: number | undefined;
  end?: number | undefined;
}

/** Cuts at the nearest frames, because files round their frame time. */
export function framesOf(
  { frameCount, frameTime }: Pick<Clip, "frameCount" | "frameTime">,
  { start = 0, end }: Span,
): [first: number, end: number] {
  const first = Math.round(check.within(start, "start", 0, Number.MAX_SAFE_INTEGER) / frameTime);
  if (end !== undefined && check.finite(end, "end") <= start)
    check.refuse("end", "after start", end);
  if (first >= frameCount) {
    const seconds = Number((frameCount * frameTime).toFixed(3));
    throw new MarrowError(
      "bad-argument",
      `the start is ${start}, but it lasts ${seconds} seconds.`,
    );
  }
  return [
    first,
    Math.min(frameCount, Math.max(first + 1, Math.round((end ?? Infinity) / frameTime))),
  ];
}

/** A part of a clip. It keeps the up axis and floor of the whole, which a jump or a fall would not show. */
export function trimClip<C extends Clip>(clip: C, span: Span): C {
  const { upAxis, floorHeight } = analyseClip(clip);
  const [first, end] = framesOf(clip, known(span, { start: 1, end: 1 }, "span"));
  if (end - first === clip.frameCount) return clip;
  return { ...sliceClip(clip, first, end), space: { ...clip.space, upAxis, floorHeight } };
}
