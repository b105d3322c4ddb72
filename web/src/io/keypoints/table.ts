// Keypoints in CSV and TRC: a row for each frame, or a row for each point of each frame.
import { UNITS } from "../../core/analysis.js";
import type { Warning } from "../../core/error.js";
import { refuse } from "../../ik/named-arrays.js";
import { HUMANML3D_FEATURES, takesOfArray, widthOfRow } from "./arrays.js";
import { isComment, isNumber, isText, numberReader, type Row, rowsOf } from "./cells.js";
import { joinedLabels, labelOf, type PointColumns, pointColumns } from "./columns.js";
import { emptyTake, type PointFile, refuseImagePoints } from "./point-file.js";
import { FRAME_KEY, TIME_KEY, timelineOf } from "./timeline.js";

const POINT_KEYS = [
  /^((joint|landmark|keypoint|point|marker|body_?part|part)[ _]?)?(name|label)$/i,
  /^(joint|landmark|keypoint|point|marker|body_?part|part)[ _]?(id|idx|index|no|num|number)?$|^(id|idx|index)$/i,
];
const MOST_TITLE_ROWS = 100;

interface Table {
  labels: string[];
  points: PointColumns[];
  rows: Row[];
  read: ReturnType<typeof numberReader>;
}

const columnNamed = (labels: string[], pattern: RegExp): number =>
  labels.findIndex((label) => pattern.test(label.replaceAll(" ", "_")));

function timelineOfRows({ labels, read }: Table, rows: Row[]): ReturnType<typeof timelineOf> {
  const [numbers, times] = [FRAME_KEY, TIME_KEY].map((pattern) => {
    const column = columnNamed(labels, pattern);
    // A frame may be named after its picture, and a time be a date.
    return rows.map((row) => (isNumber(row.cells[column] ?? "") ? read(row, column) : NaN));
  });
  return timelineOf(numbers, times, (index) => `line ${rows[index].line}`);
}

/** `places` has each row's frame and its first point. */
function takeOf(
  { points, rows, read }: Table,
  places: [number, number][],
  count: number,
): PointFile["takes"] {
  const hasScores = points.some(({ columns }) => columns[3] !== undefined);
  const take = emptyTake((places.at(-1)?.[0] ?? -1) + 1, count, hasScores);
  rows.forEach((row, index) => {
    const [frame, first] = places[index];
    points.forEach(({ columns }, point) => {
      const at = frame * count + first + point;
      for (let k = 0; k < 3; k++) take.points[at * 3 + k] = read(row, columns[k] ?? -1);
      if (columns[3] !== undefined) take.weights![at] = read(row, columns[3]);
    });
  });
  return [take];
}

function readWide(table: Table): PointFile {
  const { points, rows } = table;
  const { frames, fps } = timelineOfRows(table, rows);
  const takes = takeOf(
    table,
    frames.map((frame) => [frame, 0]),
    points.length,
  );
  return { takes, names: points.map(({ name }) => name), fps };
}

function readLong(table: Table): PointFile | undefined {
  const { labels, rows } = table;
  const [frameColumn, pointColumn] = [[FRAME_KEY, TIME_KEY], POINT_KEYS].map((patterns) =>
    patterns.map((pattern) => columnNamed(labels, pattern)).find((column) => column >= 0),
  );
  if (frameColumn === undefined) return;
  const isLabelled = pointColumn !== undefined && rows.some(({ cells }) => cells[pointColumn]);
  const starts: Row[] = [];
  const columns = new Map<string, number>();
  const inFrame = new Set<string>();
  const found = rows.map((row): [number, number] => {
    if (row.cells[frameColumn] !== starts.at(-1)?.cells[frameColumn]) {
      starts.push(row);
      inFrame.clear();
    }
    const key = isLabelled ? row.cells[pointColumn] : String(inFrame.size);
    if (!key) refuse(`line ${row.line} does not say which point it is.`);
    if (inFrame.has(key))
      refuse(`line ${row.line} repeats a point of its frame. Keep one person in a file.`);
    inFrame.add(key);
    if (!columns.has(key)) columns.set(key, columns.size);
    return [starts.length - 1, columns.get(key)!];
  });
  // Numbered points go by their numbers, whichever the first frame lacks.
  const keys = [...columns.keys()];
  const names = keys.every(isNumber) ? keys.toSorted((a, b) => Number(a) - Number(b)) : keys;
  const order = new Map(names.map((name, column) => [name, column]));
  const { frames, fps } = timelineOfRows(table, starts);
  const places = found.map(([start, key]): [number, number] => [
    frames[start],
    order.get(keys[key])!,
  ]);
  return { takes: takeOf(table, places, names.length), names, fps };
}

/** Numbers alone, perhaps under pandas's numbered columns and after a column or two that count the frames. */
function readBare(all: Row[]): PointFile | undefined {
  const isNumbering = ({ cells }: Row): boolean =>
    cells.every((cell, i) => Number(cell || -1) === i - Number(!cells[0]));
  const isTitle = ({ cells }: Row): boolean =>
    cells.filter(isText).length >= Math.max(1, cells.filter(isNumber).length);
  const rows = all.filter(
    (row, index) => !isComment(row) && !isTitle(row) && !(index === 0 && isNumbering(row)),
  );
  const read = numberReader(rows);
  const longest = (lengthOf: (cells: string[]) => number): number =>
    rows.reduce((most, { cells }) => Math.max(most, lengthOf(cells)), 0);
  const counts = (column: number): boolean =>
    rows.every((row, i) => i === 0 || read(row, column) > read(rows[i - 1], column));
  const pointWidth = (width: number): number =>
    width === HUMANML3D_FEATURES ? 3 : (widthOfRow(width) ?? 0);
  // Empty cells at the end of every row are padding, or else a point that is never seen.
  const spans = [
    (cells: string[]) => cells.findLastIndex(Boolean) + 1,
    ({ length }: string[]) => length,
  ]
    .map(longest)
    .flatMap((end) => [0, 1, 2].map((first) => ({ first, width: end - first })))
    .filter(({ first, width }) => pointWidth(width) > 0 && [0, 1].slice(0, first).every(counts));
  const span = spans.find(({ width }) => pointWidth(width) > 2) ?? spans.at(0);
  if (!span) return;
  const { first, width } = span;
  emptyTake(rows.length, Math.ceil(width / 3), false);
  const data = new Float64Array(rows.length * width).map((_, i) =>
    read(rows[Math.floor(i / width)], first + (i % width)),
  );
  const takes = takesOfArray({ data, shape: [rows.length, width], dtype: "float64" }, "it");
  return takes && { takes };
}

/** A TRC file has its rate and its units under their names, above the markers. */
function factsOfTrc(titles: Row[]): Pick<PointFile, "fps" | "units"> {
  const at = titles.findIndex(({ cells }) => cells.some((cell) => /^DataRate$/i.test(cell)));
  if (at < 0 || at + 1 === titles.length) return {};
  const [keys, values] = [titles[at].cells, titles[at + 1]];
  const fps = numberReader([values])(values, columnNamed(keys, /^DataRate$/i));
  const unit = values.cells[columnNamed(keys, /^Units$/i)]?.toLowerCase();
  return { ...(fps > 0 && { fps }), units: UNITS.find((name) => name === unit) };
}

/** Only the last row can have been cut off. A TRC file may end a row at its last marker. */
function withoutCutRow(rows: Row[], width: number, repair: boolean, warnings: Warning[]): Row[] {
  const short = rows.find(({ cells }) => cells.length < width && cells.length > 2);
  if (!short) return rows;
  const problem = `line ${short.line} has ${short.cells.length} values, and the header ${width}.`;
  if (short !== rows.at(-1)) refuse(problem);
  if (!repair) refuse(`${problem} The file looks cut off; --repair keeps the whole rows.`);
  warnings.push({ code: "dropped-cut-row", message: `${problem} It was left out.` });
  return rows.slice(0, -1);
}

export function readTablePoints(text: string, repair = false): PointFile | undefined {
  const all = rowsOf(text);
  const isAxes = ({ cells }: Row): boolean =>
    cells.filter((cell) => /^x\d*$/i.test(cell)).length > 1;
  const at = all
    .slice(0, MOST_TITLE_ROWS)
    .findIndex((row) => isAxes(row) || pointColumns(row.cells.map(labelOf)).length > 0);
  if (at < 0) return readBare(all);
  const header = all[at].cells;
  const above = all[at - 1]?.cells ?? [];
  const hasNames =
    isAxes(all[at]) && header.every((cell, i) => !/^x\d*$/i.test(cell) || Boolean(above[i]));
  // Where a TRC file has spaces for tabs, its rows no longer line up.
  const isSpaced = /^Frame#$/i.test(above[0] ?? "") && header[0] !== "";
  const labels = isSpaced
    ? [
        ...above.slice(0, 2),
        ...above.slice(2).flatMap((name) => [..."xyz"].map((axis) => `${name}_${axis}`)),
      ]
    : (hasNames ? joinedLabels(above, header) : header).map(labelOf);
  const points = pointColumns(labels);
  if (points.length === 0) return;
  if (points.every(({ columns }) => columns[2] === undefined)) refuseImagePoints();

  const facts = factsOfTrc(all.slice(0, at));
  const warnings: Warning[] = [];
  const width = labels.findLastIndex(Boolean) + 1;
  const data = all.slice(at + 1).filter((row) => !isComment(row) && row.cells.some(isNumber));
  const long = data.find(
    ({ cells }) => cells.findLastIndex(Boolean) >= Math.max(width, header.length),
  );
  if (long)
    refuse(
      `line ${long.line} has more values than the header. If its decimal marks are commas, separate the values with semicolons.`,
    );
  const rows = facts.fps ? data : withoutCutRow(data, width, repair, warnings);
  const table = { labels, points, rows, read: numberReader(rows) };
  const file = points.length === 1 ? readLong(table) : readWide(table);
  return file && { ...file, ...facts, warnings };
}
