import { ik } from "../../ik/native.js";

/** Lines over time that share a panel. */
export interface Panel {
  title: string;
  /** What a value is multiplied by to be in the title's unit. */
  lines: { name: string; extremes: Float64Array; factor: number }[];
}

const WIDTH = 1200;
const [LEFT, RIGHT] = [64, 880];
const [PANEL_HEIGHT, PANEL_GAP] = [140, 52];
const LEGEND_STEP = 14;
// Tableau's ten.
const COLOURS = "4e79a7 f28e2b e15759 76b7b2 59a14f edc948 b07aa1 ff9da7 9c755f 79706e".split(" ");

/** Each column's least and greatest values, for no more runs of frames than there are pixels. */
export function extremesOf(table: Float64Array, frames: number): Float64Array[] {
  const [columns, buckets] = [table.length / frames, Math.min(frames, RIGHT - LEFT)];
  const all = ik.api.envelope(table, columns, buckets);
  return Array.from({ length: columns }, (_, c) =>
    all.subarray(c * buckets * 2, (c + 1) * buckets * 2),
  );
}

function label(x: number, y: number, words: string, style = ""): string {
  const plain = words.replace(/[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/gu, "?");
  const escaped = plain.replace(/[&<>]/g, (c) => `&#${c.charCodeAt(0)};`);
  return `<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" ${style}>${escaped}</text>`;
}

/** Round numbers, about `count` of them, from `least` to `greatest`. */
function ticks(least: number, greatest: number, count: number): number[] {
  const rough = (greatest - least) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= rough) ?? 10);
  const first = Math.ceil(least / step);
  const length = Math.floor(greatest / step) - first + 1;
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(10)));
}

function rangeOf({ lines }: Panel): [number, number] | undefined {
  const values = lines.flatMap(({ extremes, factor }) =>
    [...extremes].filter(Number.isFinite).map((value) => value * factor),
  );
  if (values.length === 0) return undefined;
  const [least, greatest] = [Math.min(...values), Math.max(...values)];
  const margin = Math.max((greatest - least) * 0.04, Math.abs(greatest) * 1e-6) || 1;
  return [least - margin, greatest + margin];
}

/** It breaks where there is no value. A value between two breaks shows as a dot. */
function pathOf(extremes: Float64Array, yOf: (value: number) => number): string {
  const buckets = extremes.length / 2;
  let path = "";
  for (let b = 0; b < buckets; b++) {
    if (!Number.isFinite(extremes[b * 2])) continue;
    const x = (LEFT + ((RIGHT - LEFT) * b) / Math.max(buckets - 1, 1)).toFixed(1);
    const [low, high] = [extremes[b * 2], extremes[b * 2 + 1]].map((v) => yOf(v).toFixed(1));
    const joins = Number.isFinite(extremes[b * 2 - 2]);
    const isFalling = extremes[b * 2] < extremes[b * 2 - 2];
    const [from, to] = isFalling ? [high, low] : [low, high];
    path += `${joins ? "L" : "M"}${x} ${from}${joins && from === to ? "" : `V${to}`}`;
  }
  return path;
}

function drawPanel(panel: Panel, duration: number): string[] {
  const marks = [label(LEFT, -8, panel.title, 'font-weight="bold" font-size="13"')];
  for (const time of ticks(0, duration, 10)) {
    const x = LEFT + ((RIGHT - LEFT) * time) / duration;
    marks.push(`<path d="M${x.toFixed(1)} 0V${PANEL_HEIGHT}" stroke="#eee"/>`);
    marks.push(label(x, PANEL_HEIGHT + 15, String(time), 'text-anchor="middle"'));
  }
  const range = rangeOf(panel);
  const [least, greatest] = range ?? [0, 1];
  const yOf = (value: number): number => (PANEL_HEIGHT * (greatest - value)) / (greatest - least);
  if (!range) marks.push(label(LEFT + 12, PANEL_HEIGHT / 2, "not fitted in any frame"));
  for (const value of range ? ticks(least, greatest, 6) : []) {
    marks.push(`<path d="M${LEFT} ${yOf(value).toFixed(1)}H${RIGHT}" stroke="#eee"/>`);
    marks.push(label(LEFT - 6, yOf(value) + 4, String(value), 'text-anchor="end"'));
  }
  marks.push(`<path d="M${LEFT} 0V${PANEL_HEIGHT}H${RIGHT}" fill="none" stroke="#888"/>`);
  for (const [i, { name, extremes, factor }] of panel.lines.entries()) {
    const [stroke, y] = [`stroke="#${COLOURS[i]}"`, 6 + i * LEGEND_STEP];
    marks.push(
      `<path d="${pathOf(extremes, (value) => yOf(value * factor))}" fill="none" ${stroke}/>`,
    );
    marks.push(`<path d="M${RIGHT + 14} ${y}h16" stroke-width="3" ${stroke}/>`);
    marks.push(label(RIGHT + 38, y + 4, name));
  }
  return marks;
}

/** An SVG of panels, one above another. One with more lines than there are colours is divided. */
export function plotPanels(panels: Panel[], time: { duration: number; unit: string }): string {
  const divided = panels.flatMap(({ title, lines }) =>
    Array.from({ length: Math.ceil(lines.length / COLOURS.length) }, (_, i) => ({
      title,
      lines: lines.slice(i * COLOURS.length, (i + 1) * COLOURS.length),
    })),
  );
  const height = divided.length * (PANEL_HEIGHT + PANEL_GAP) + 24;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="11" stroke-linecap="round" stroke-linejoin="round">`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    ...divided.flatMap((panel, i) => [
      `<g transform="translate(0 ${32 + i * (PANEL_HEIGHT + PANEL_GAP)})">`,
      ...drawPanel(panel, time.duration),
      "</g>",
    ]),
    label((LEFT + RIGHT) / 2, height - 10, time.unit, 'text-anchor="middle"'),
    "</svg>\n",
  ].join("\n");
}
