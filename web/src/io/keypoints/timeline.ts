// Which frame each row of a file is. Trackers leave out the frames in which they found nobody.
import { refuse } from "../../ik/named-arrays.js";

export const FRAME_KEY = /^(frame|frame_?(id|idx|index|no|num|number|#))$/i;
export const TIME_KEY =
  /^(t|time|times|time_?stamp|seconds?|secs?)[ _]*\(?(s|sec|seconds|ms|millis\w*|us)?\)?$/i;

// No camera is slower, so a longer step is in thousandths.
const LONGEST_STEP_SECONDS = 0.9;

export interface Timeline {
  frames: number[];
  fps?: number | undefined;
}

const isRising = (values: number[]): boolean =>
  values.length > 1 &&
  values.every((value, i) =>
    i === 0 ? Number.isFinite(value) : value > values[i - 1] && value < Infinity,
  );

const stepsOf = (values: number[]): number[] =>
  values.slice(1).map((value, i) => value - values[i]);

function usualStep(values: number[]): number {
  const steps = stepsOf(values).filter(Number.isFinite);
  return steps.sort((a, b) => a - b)[(steps.length - 1) >> 1];
}

/** A row without a stamp follows the one before it by the usual step. */
function bridged(values: number[]): number[] {
  const step = usualStep(values);
  const first = values.findIndex(Number.isFinite);
  let last = values[first] - (first + 1) * step;
  return values.map((value) => (last = Number.isFinite(value) ? value : last + step));
}

/** The usual step is one frame. */
function framesOf(values: number[]): number[] {
  const usual = usualStep(values);
  let frame = 0;
  // A camera's clock wavers, so a step must be clearly too long to be a gap.
  return [
    0,
    ...stepsOf(values).map((step) => (frame += Math.max(1, Math.round(step / usual - 0.2)))),
  ];
}

/** From each row's frame number and its time, where the file has them. `rowOf` names a row. */
export function timelineOf(
  numbers: number[],
  times: number[],
  rowOf: (index: number) => string,
): Timeline {
  const stamps = [numbers, times].find(isRising) ?? [numbers, times].map(bridged).find(isRising);
  if (!stamps) {
    const given = numbers.every(Number.isFinite) ? numbers : times;
    const back = given.findIndex((value, i) => value < given[i - 1]);
    const twice = given === numbers ? given.findIndex((value, i) => value === given[i - 1]) : -1;
    if (back > 0 || twice > 0)
      refuse(
        `${rowOf(back > 0 ? back : twice)} ${back > 0 ? "goes back in time" : "repeats a frame"}. Keep one person and one take in a file.`,
      );
    return { frames: numbers.map((_, i) => i) };
  }
  const frames = framesOf(stamps);
  // Times may be rounded so far that neighbours are equal.
  const [first, last] = [times.findIndex(Number.isFinite), times.findLastIndex(Number.isFinite)];
  let step = (times[last] - times[first]) / (frames[last] - frames[first]);
  if (!(step > 0 && step < Infinity) || step === 1) return { frames };
  while (step > LONGEST_STEP_SECONDS) step /= 1000;
  const fps = 1 / step;
  const slack = 0.002 * fps;
  return { frames, fps: Math.abs(fps - Math.round(fps)) < slack / 4 ? Math.round(fps) : fps };
}
