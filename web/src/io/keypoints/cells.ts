// A delimited text as rows of cells, and cells as numbers.
import { dsvFormat } from "d3-dsv";

import { describe } from "../../core/checks.js";
import { refuse } from "../../ik/named-arrays.js";

export interface Row {
  line: number;
  cells: string[];
}

const MISSING = /^(|-+|nan|-nan|n\/?a|#n\/a|#(div\/0|value|num|ref)!|null|none|-?inf)$/i;
const NUMBER = /^[-+−]?(\d[\d.,' \u00A0\u202F]*|[.,]\d+)(e[-+]?\d+)?$/i;

export const isNumber = (cell: string): boolean => NUMBER.test(cell);
export const isText = (cell: string): boolean => !isNumber(cell) && !MISSING.test(cell);
export const isComment = ({ cells: [first] }: Row): boolean =>
  first.startsWith("#") && isText(first);

/** The rows that are not blank. Commas come last among the delimiters, since they may be decimal marks. */
export function rowsOf(text: string): Row[] {
  const lines = text.slice(0, 1 << 20).split(/[\r\n]+/);
  const longest = lines.reduce((a, b) => (b.length > a.length ? b : a));
  const delimiter = ["\t", ";", "|", ","].find((each) => longest.split(each).length > 3);
  const rows = delimiter
    ? dsvFormat(delimiter).parseRows(text)
    : text.split(/\r\n?|\n/).map((line) => line.trim().split(/\s+/));
  return rows
    .map((cells, index) => ({ line: index + 1, cells: cells.map((cell) => cell.trim()) }))
    .filter(({ cells }) => cells.some(Boolean));
}

/** Reads cells by the decimal mark that most of them end in. */
export function numberReader(rows: Row[]): (row: Row, column: number) => number {
  let commas = 0;
  for (const { cells } of rows.slice(0, 1000))
    for (const cell of cells) commas += Math.sign(cell.lastIndexOf(",") - cell.lastIndexOf("."));
  const grouping =
    commas > 0 ? /[.' \u00A0\u202F](?=\d{3}(\D|$))/g : /[,' \u00A0\u202F](?=\d{3}(\D|$))/g;
  return ({ line, cells }, column) => {
    const cell = cells[column] ?? "";
    const plain = commas > 0 || cell === "" ? NaN : Number(cell);
    if (Number.isFinite(plain) || MISSING.test(cell)) return plain;
    const bare = cell.replace(grouping, "").replace("−", "-");
    const value = isNumber(cell) ? Number(commas > 0 ? bare.replace(",", ".") : bare) : NaN;
    return Number.isNaN(value)
      ? refuse(`line ${line}, column ${column + 1}: ${describe(cell)} is no number.`)
      : value;
  };
}
