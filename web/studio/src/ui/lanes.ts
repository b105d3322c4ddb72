import type { FootTracks } from "marrow-motion";
import type { FootMeasures } from "marrow-motion/tools";

import type { Outcome } from "../model.js";
import { colour, element } from "./dom.js";

/** The frames on the screen, and the pixels that they span. */
export interface Span {
  first: number;
  last: number;
  width: number;
}

/** A row of the timeline. It draws from y = 0 down to its height. */
export interface Lane {
  name: string;
  height: number;
  reading(frame: number): (Node | string)[];
  draw(context: CanvasRenderingContext2D, span: Span): void;
}

type Track = ArrayLike<number>;
const SIDES = ["left", "right"] as const;
const PLOT_HEIGHT = 42;

/** The largest value under each column of pixels, so that no spike is lost in a long clip. */
function columns(tracks: Track[], { first, last, width }: Span): Float32Array {
  const frameAt = (x: number): number => Math.round(first + ((last - first) * x) / width);
  return new Float32Array(width).map((_, x) => {
    let peak = 0;
    for (let frame = frameAt(x); frame < Math.max(frameAt(x + 1), frameAt(x) + 1); frame++) {
      for (const track of tracks) if (track[frame] > peak) peak = track[frame];
    }
    return peak;
  });
}

function contactLane(stance: FootTracks, contact: FootTracks): Lane {
  return {
    name: "Foot contacts",
    height: 36,
    reading: (frame) =>
      SIDES.flatMap((side) => [
        element("span", { className: contact[side][frame] ? side : "" }, side),
        " ",
      ]),
    draw(context, span) {
      SIDES.forEach((side, row) => {
        const planted = columns([contact[side]], span);
        context.fillStyle = colour(side);
        columns([stance[side], contact[side]], span).forEach((down, x) => {
          context.globalAlpha = planted[x] ? 0.9 : down * 0.3;
          context.fillRect(x, 4 + row * 14, 1, 12);
        });
      });
      context.globalAlpha = 1;
    },
  };
}

interface Plot {
  name: string;
  unit: string;
  /** From the tracks' values to `unit`. */
  factor: number;
  /** The least that the top of the plot stands for, so that noise stays flat. */
  leastTop: number;
  /** Drawn back to front, each as the largest of its tracks. */
  series: { tracks: Track[]; tint: string; opacity: number }[];
}

function plotLane({ name, unit, factor, leastTop, series }: Plot): Lane {
  const at = (tracks: Track[], frame: number): string =>
    (Math.max(0, ...tracks.map((track) => track[frame])) * factor).toFixed(1);
  return {
    name,
    height: PLOT_HEIGHT,
    reading: (frame) =>
      series.flatMap(({ tracks, tint }, i) => [
        element("span", { className: tint }, at(tracks, frame)),
        i + 1 < series.length ? " → " : ` ${unit}`,
      ]),
    draw(context, span) {
      const peaks = series.map(({ tracks }) => columns(tracks, span));
      const top = Math.ceil(Math.max(leastTop, ...peaks.map((row) => Math.max(...row) * factor)));
      series.forEach(({ tint, opacity }, i) => {
        Object.assign(context, { fillStyle: colour(tint), globalAlpha: opacity });
        peaks[i].forEach((peak, x) =>
          context.fillRect(x, PLOT_HEIGHT - 2, 1, -1 - ((PLOT_HEIGHT - 6) * peak * factor) / top),
        );
      });
      const label = `${top} ${unit}`;
      const left = span.width - context.measureText(label).width - 8;
      Object.assign(context, { globalAlpha: 0.8, fillStyle: colour("well") });
      context.fillRect(left, 0, span.width, 15);
      Object.assign(context, { globalAlpha: 1, fillStyle: colour("quiet") });
      context.fillText(label, left + 4, 11);
    },
  };
}

function footPlots(before: FootMeasures | undefined, after: FootMeasures, factor: number): Lane[] {
  const seriesOf = (measure: keyof FootMeasures): Plot["series"] => [
    ...(before ? [{ tracks: Object.values(before[measure]), tint: "before", opacity: 0.5 }] : []),
    { tracks: Object.values(after[measure]), tint: "accent", opacity: 0.9 },
  ];
  return [
    plotLane({ name: "Foot slide", unit: "cm/s", factor, leastTop: 10, series: seriesOf("slide") }),
    plotLane({
      name: "Floor penetration",
      unit: "cm",
      factor,
      leastTop: 2,
      series: seriesOf("penetration"),
    }),
  ];
}

/** A frame in which no point was seen has no residual, which must not look like a perfect fit. */
function residualLane(residuals: Float64Array): Lane {
  const series = [{ tracks: [residuals], tint: "accent", opacity: 0.9 }];
  const plot = plotLane({
    name: "Fit residual",
    unit: "× 0.001",
    factor: 1000,
    leastTop: 1,
    series,
  });
  const unseen = residuals.map((residual) => Number(Number.isNaN(residual)));
  return {
    ...plot,
    reading: (frame) =>
      unseen[frame] ? [element("span", { className: "before" }, "no points")] : plot.reading(frame),
    draw(context, span) {
      context.fillStyle = colour("before");
      columns([unseen], span).forEach((is, x) => context.fillRect(x, 0, 1, is * (PLOT_HEIGHT - 2)));
      plot.draw(context, span);
    },
  };
}

export function lanesOf({ result, target, keypoints }: Outcome): Lane[] {
  if (keypoints?.fit) return [residualLane(keypoints.fit.frameResiduals)];
  if (!result || !target) return [];
  const { before, after, stance, contact } = result;
  const plots = after.feet ? footPlots(before?.feet, after.feet, target.metresPerUnit * 100) : [];
  return [contactLane(stance, contact), ...plots];
}
