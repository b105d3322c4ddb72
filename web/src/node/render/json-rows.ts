import * as fs from "node:fs";

const ROWS_A_WRITE = 256;

/** A list with a row for each frame, which is made only as it is written. */
export class Rows {
  constructor(
    readonly count: number,
    readonly row: (frame: number) => unknown,
  ) {}
}

/** Writes an object as one line of JSON. Its `Rows` never exist whole in memory. */
export function writeJsonRows(path: string, record: Record<string, unknown>): void {
  const file = fs.openSync(path, "w");
  const write = (text: string): void => fs.appendFileSync(file, text);
  try {
    for (const [index, [key, value]] of Object.entries(record).entries()) {
      write(`${index === 0 ? "{" : ","}${JSON.stringify(key)}:`);
      if (!(value instanceof Rows)) {
        write(JSON.stringify(value));
        continue;
      }
      for (let first = 0; first < value.count; first += ROWS_A_WRITE) {
        const length = Math.min(ROWS_A_WRITE, value.count - first);
        const rows = Array.from({ length }, (_, i) => value.row(first + i));
        write((first === 0 ? "[" : ",") + JSON.stringify(rows).slice(1, -1));
      }
      write(value.count > 0 ? "]" : "[]");
    }
    write("}\n");
  } finally {
    fs.closeSync(file);
  }
}
