// Converts a long capture a piece at a time, so that only its result is ever whole in memory.
import { checkedClip } from "../core/checked.js";
import { sliceClip } from "../core/clip.js";
import type { Warning } from "../core/error.js";
import { checkLimit, MAX_JOINT_SAMPLES } from "../core/limits.js";
import type { Character, Clip, Marker } from "../core/model.js";
import { type Cleanup, retarget } from "../core/retarget.js";
import type { CleanupReport } from "../core/types.js";
import { withFootMarkers } from "../io/foot-markers.js";
import type { Edits, SavedClip } from "../io/types.js";
import { mirrorClip, sampledClip, samplingAt } from "../tools/edits.js";
import { init, tools } from "../tools/native.js";
import type { LongBvh } from "./long-bvh.js";

// Frames times joints, in the source, of one piece.
export const PIECE_SAMPLES = 600_000;
// Each piece is cleaned up with this much of its neighbours, and fades into the next over as much.
const MARGIN_SECONDS = 1;

export interface PieceOptions extends Pick<Edits, "rate" | "mirror"> {
  character: Character | undefined;
  cleanup: Cleanup | undefined;
  onProgress?: ((done: number, total: number) => void) | undefined;
}

export interface Pieced {
  clip: Clip;
  findings: Pick<SavedClip, "source" | "target" | "report">;
  glitchFrames: number[];
  warnings: Warning[];
}

/** The first piece's, with the worst frames of all. */
function withWorst(
  report: CleanupReport | undefined,
  piece: CleanupReport,
  offset: number,
): CleanupReport {
  const worst = Object.entries(piece.worst).map(([kind, { frame, metres }]) => {
    const known = report?.worst[kind as keyof CleanupReport["worst"]];
    return [kind, known && known.metres >= metres ? known : { frame: frame + offset, metres }];
  });
  return { ...(report ?? piece), worst: Object.fromEntries(worst) as CleanupReport["worst"] };
}

function put(whole: Clip, frame: number, { rotations, translations }: Clip): void {
  whole.rotations.set(rotations, (frame * whole.rotations.length) / whole.frameCount);
  whole.translations.set(translations, (frame * whole.translations.length) / whole.frameCount);
}

function roomFor(frameCount: number, like: Clip): Clip {
  checkLimit(
    frameCount * like.parents.length,
    MAX_JOINT_SAMPLES,
    "frames times joints, which --rate would lower,",
  );
  const rows = (values: Float64Array): Float64Array =>
    new Float64Array((values.length / like.frameCount) * frameCount);
  return {
    ...like,
    frameCount,
    rotations: rows(like.rotations),
    translations: rows(like.translations),
  };
}

/** The frames from `first` up to `end`, resampled, mirrored and put on the character. */
export async function convertInPieces(
  file: LongBvh,
  [first, end]: [number, number],
  options: PieceOptions,
): Promise<Pieced> {
  await init();
  const { rate, mirror, character, cleanup, onProgress } = options;
  const { frameTime, parents } = file.sample;
  const { ratio, count } =
    rate === undefined
      ? { ratio: 1, count: end - first }
      : samplingAt({ frameCount: end - first, frameTime }, rate);
  const margin = Math.ceil(MARGIN_SECONDS * (rate ?? 1 / frameTime));
  const length = Math.max(
    8 * margin,
    Math.floor((PIECE_SAMPLES / parents.length) * Math.min(ratio, 1)),
  );
  const sourceOf = (from: number, to: number): Clip => {
    const start = Math.floor(from / ratio);
    const read = file.read(first + start, Math.min(end, first + Math.ceil((to - 1) / ratio) + 1));
    const clip =
      rate === undefined
        ? read
        : sampledClip(read, { ratio, count: to - from, start: from / ratio - start }, rate);
    return mirror ? mirrorClip(clip) : clip;
  };

  const result: Omit<Pieced, "clip"> = { findings: {}, glitchFrames: [], warnings: [] };
  const markers: Marker[] = [];
  let whole: Clip | undefined;
  for (let start = 0; start < count; start += length) {
    onProgress?.(start, count);
    const stop = Math.min(start + length, count);
    const [from, to] = [Math.max(0, start - margin), Math.min(count, stop + 2 * margin)];
    const source = sourceOf(from, to);
    const made = character && retarget(source, character, { cleanup });
    const piece = withFootMarkers(made?.clip ?? source, made?.stance);
    const part = (a: number, b: number): Clip =>
      sliceClip({ ...piece, markers: undefined }, a - from, b - from);

    const fadeEnd = Math.min(start + margin, count);
    const faded =
      whole &&
      tools.api.crossFade(
        checkedClip(sliceClip(whole, start, fadeEnd)),
        checkedClip(part(start, fadeEnd)),
      );
    whole ??= roomFor(count, { ...piece, markers: undefined });
    put(whole, start, part(start, Math.min(stop + margin, count)));
    if (faded) put(whole, start, faded);

    const isOwn = (frame: number): boolean => frame >= start && frame < stop;
    for (const { name, time } of piece.markers ?? []) {
      const frame = from + Math.round(time / piece.frameTime);
      if (isOwn(frame)) markers.push({ name, time: frame * piece.frameTime });
    }
    result.glitchFrames.push(
      ...Array.from(tools.api.findGlitches(checkedClip(source)), (frame) => frame + from).filter(
        isOwn,
      ),
    );
    if (!made) continue;
    if (start === 0) result.warnings = made.warnings.filter(({ code }) => code !== "glitch-frames");
    const report = withWorst(result.findings.report, made.report, from);
    result.findings = { source: made.source, target: made.target, ...result.findings, report };
  }
  onProgress?.(count, count);
  const { length: glitches, 0: earliest } = result.glitchFrames;
  const message = `the body jumps out of its place or pose in ${glitches} frames, from frame ${earliest} on. --repair bridges them.`;
  if (glitches > 0) result.warnings.push({ code: "glitch-frames", message });
  return { ...result, clip: { ...whole!, markers } };
}
