import { MarrowError } from "../core/error.js";
import { type Clip, sliceClip } from "../core/index.js";
import { numberFlag, UsageError } from "./terminal.js";

/** Seconds. The end is left out. */
export interface Span {
  start: number;
  end: number;
}

export function spanOf(flags: { start?: string; end?: string }): Span {
  const start = numberFlag("start", flags.start) ?? 0;
  const end = numberFlag("end", flags.end) ?? Infinity;
  if (start < 0) throw new UsageError("--start must not be negative.");
  if (end <= start) throw new UsageError("--end must be after --start.");
  return { start, end };
}

/** Cuts at the nearest frames, because files round their frame time. */
export function framesOf(
  { frameCount, frameTime }: Pick<Clip, "frameCount" | "frameTime">,
  { start, end }: Span,
): [first: number, end: number] {
  const first = Math.round(start / frameTime);
  if (first >= frameCount) {
    const seconds = Number((frameCount * frameTime).toFixed(3));
    throw new MarrowError("bad-argument", `--start is ${start}, but it lasts ${seconds} seconds.`);
  }
  return [first, Math.min(frameCount, Math.max(first + 1, Math.round(end / frameTime)))];
}

export function trimmed(clip: Clip, span: Span): Clip {
  const [first, last] = framesOf(clip, span);
  return last - first === clip.frameCount ? clip : sliceClip(clip, first, last);
}
