// A BVH file that is too large to read whole. Any stretch of its frames is read from disk when wanted.
import * as fs from "node:fs";

import { analyseClip, correctClip, SOURCE_OPTIONS } from "../core/analysis.js";
import { BVH_OPTIONS, type BvhClip, readBvh } from "../core/clip.js";
import { MarrowError, type Warning } from "../core/error.js";
import { checkLimit, MAX_FRAMES, MAX_LONG_BVH_BYTES, MAX_RECORD_BYTES } from "../core/limits.js";
import type { Clip } from "../core/model.js";
import { picked } from "../core/options.js";
import { identityOfBytes } from "../io/identify.js";
import type { OpenOptions } from "../io/types.js";

const LONG_BYTES = 32 << 20;
const SCAN_BYTES = 4 << 20;
// What is detected goes by this many stretches, evenly spread, of this many frames.
const [SAMPLE_STRETCHES, STRETCH_FRAMES] = [32, 240];
const NEWLINE = 0x0a;
const FRAMES_LINE = /^([ \t]*frames[ \t]*:?[ \t]*)(\d+)(?=\s+frame[ \t]*time[^\n]*\n)/im;

function readRange(
  path: string,
  start: number,
  end: number,
  into = Buffer.allocUnsafe(end - start),
): Buffer {
  const file = fs.openSync(path, "r");
  try {
    return into.subarray(0, fs.readSync(file, into, 0, end - start, start));
  } finally {
    fs.closeSync(file);
  }
}

/** Where each row starts, and its line, which counts on from `line`. Blank lines and comments are no rows. */
function findRows(
  path: string,
  from: number,
  size: number,
  line: number,
): { starts: number[]; lines: number[] } {
  const [starts, lines] = [[] as number[], [] as number[]];
  const room = Buffer.allocUnsafe(SCAN_BYTES);
  let [lineStart, isBlank] = [from, true];
  for (let offset = from; offset < size; offset += SCAN_BYTES) {
    const bytes = readRange(path, offset, Math.min(offset + SCAN_BYTES, size), room);
    for (let at = 0; at < bytes.length;) {
      if (bytes[at] === NEWLINE) {
        [lineStart, isBlank] = [offset + ++at, true];
        line++;
      } else if (isBlank && bytes[at] <= 0x20) {
        at++;
      } else {
        if (isBlank && !"#/".includes(String.fromCharCode(bytes[at]))) {
          checkLimit(starts.push(lineStart), MAX_FRAMES, "the frame count");
          lines.push(line);
        }
        isBlank = false;
        at = bytes.indexOf(NEWLINE, at) >>> 0;
      }
    }
  }
  return { starts, lines };
}

/** Whether a file is worth reading in pieces, by its size and its first bytes. */
export function isLongBvh(path: string): boolean {
  try {
    const stats = fs.statSync(path);
    return (
      stats.isFile() &&
      stats.size > LONG_BYTES &&
      identityOfBytes(readRange(path, 0, 4096)).kind === "bvh"
    );
  } catch {
    return false; // whoever reads it says why
  }
}

export class LongBvh {
  readonly frameCount: number;
  /** Stretches from all of it, with what they show of its space. */
  readonly sample: BvhClip;
  readonly #warnings = new Map<string, Warning>();
  readonly #headerLines: number;

  private constructor(
    private readonly path: string,
    private readonly options: OpenOptions,
    /** In Latin-1, which keeps every byte. */
    private readonly header: string,
    private readonly starts: number[],
    private readonly lines: number[],
  ) {
    this.#headerLines = header.split("\n").length;
    // The last row alone may have been cut off.
    const rows = starts.length - 1;
    this.frameCount = rows - 2 + this.#parse([[rows - 2, rows]]).frameCount;
    const declared = Number(FRAMES_LINE.exec(header)![2]);
    const message = `the header says ${declared} frames, but ${this.frameCount} whole rows follow; the rows count.`;
    if (declared !== this.frameCount) this.#warn({ code: "frame-count-mismatch", message });

    const step = this.frameCount / SAMPLE_STRETCHES;
    const stretches = Array.from({ length: SAMPLE_STRETCHES }, (_, at): [number, number] => [
      Math.floor(at * step),
      Math.floor(at * step + Math.min(step, STRETCH_FRAMES)),
    ]);
    const sample = correctClip(this.#parse(stretches), picked(options, SOURCE_OPTIONS));
    const { metresPerUnit, upAxis, facing, floorHeight, warnings } = analyseClip(sample);
    this.sample = { ...sample, space: { units: metresPerUnit, upAxis, facing, floorHeight } };
    // The joins of the stretches are no glitches.
    for (const warning of warnings) if (warning.code !== "glitch-frames") this.#warn(warning);
  }

  /** Nothing unless its frames are each on a line, as an ordinary reader then says best what it is. */
  static open(path: string, options: OpenOptions): LongBvh | undefined {
    const { size } = fs.statSync(path);
    checkLimit(size, MAX_LONG_BVH_BYTES, "the file's size in bytes");
    const head = readRange(path, 0, MAX_RECORD_BYTES).toString("latin1");
    const found = FRAMES_LINE.exec(head);
    if (!found) return;
    const header = head.slice(
      0,
      head.indexOf("\n", head.slice(found.index).search(/time/i) + found.index) + 1,
    );
    const { starts, lines } = findRows(path, header.length, size, header.split("\n").length);
    const declared = Number(found[2]);
    const isRewrapped =
      declared > 0 && starts.length >= 2 * declared && starts.length % declared === 0;
    if (starts.length < 2 * SAMPLE_STRETCHES || isRewrapped) return;
    return new LongBvh(path, options, header, [...starts, size], lines);
  }

  /** Of all that has been read so far. */
  get warnings(): Warning[] {
    return [...this.#warnings.values()];
  }

  read(first: number, end: number): Clip {
    const { frameCount, rotations, translations } = this.#parse(
      [[first, end]],
      this.sample.positionRule,
    );
    if (frameCount !== end - first)
      throw new MarrowError("bvh-malformed", `line ${this.lines[end - 1]}: this row is cut short.`);
    return { ...this.sample, frameCount, rotations, translations };
  }

  #warn(warning: Warning): void {
    if (!this.#warnings.has(warning.code)) this.#warnings.set(warning.code, warning);
  }

  /** Some stretches of rows, as a file of their own. Its messages are given the whole file's numbers. */
  #parse(
    stretches: [first: number, end: number][],
    positionRule = this.options.positionRule,
  ): BvhClip {
    const rows = stretches.flatMap(([first, end]) =>
      Array.from({ length: end - first }, (_, at) => first + at),
    );
    const file = Buffer.concat([
      Buffer.from(
        this.header.replace(FRAMES_LINE, (_, label: string) => label + rows.length),
        "latin1",
      ),
      ...stretches.map(([first, end]) =>
        readRange(this.path, this.starts[first], this.starts[end]),
      ),
    ]);
    const inWhole = (message: string): string => {
      let line = Number(/^line (\d+)/.exec(message)?.[1]) - this.#headerLines;
      if (!(line >= 0)) return message;
      const lengthOf = ([first, end]: number[]): number =>
        (this.lines[end] ?? Infinity) - this.lines[first];
      const stretch = stretches.find(
        (each) => line < lengthOf(each) || !((line -= lengthOf(each)) >= 0),
      );
      return message
        .replace(/^line \d+/, `line ${this.lines[(stretch ?? stretches[0])[0]] + line}`)
        .replace(/(?<=frame )\d+/, (frame) => String(rows[Number(frame)] ?? frame))
        .replace(/the \d+ whole frames?/, "the whole frames");
    };
    try {
      const clip = readBvh(file, { ...picked(this.options, BVH_OPTIONS), positionRule });
      for (const { code, message } of clip.warnings)
        if (code !== "frame-count-mismatch") this.#warn({ code, message: inWhole(message) });
      return clip;
    } catch (cause) {
      if (!(cause instanceof MarrowError)) throw cause;
      throw new MarrowError(cause.code, inWhole(cause.message), { cause });
    }
  }
}
