import * as check from "../core/checks.js";

/** The finite numbers of nested plain arrays of exactly this shape, in order. */
export function flattened(value: unknown, name: string, shape: readonly number[]): number[] {
  const flat: number[] = [];
  const path: number[] = [];
  const place = (): string => name + path.map((i) => `[${i}]`).join("");
  const visit = (item: unknown): void => {
    const length = shape.at(path.length);
    if (length === undefined) {
      flat.push(Number.isFinite(item) ? (item as number) : check.finite(item, place()));
      return;
    }
    if (!Array.isArray(item) || item.length !== length) {
      check.refuse(place(), `a plain array of ${length} entries`, item);
    }
    for (let i = 0; i < length; i++) {
      path.push(i);
      visit(item[i]);
      path.pop();
    }
  };
  visit(value);
  return flat;
}

export function inThrees<T>(flat: ArrayLike<T>): T[][] {
  const rows: T[][] = [];
  for (let i = 0; i < flat.length; i += 3) rows.push([flat[i], flat[i + 1], flat[i + 2]]);
  return rows;
}

/** The first `length` numbers: CozyClay passes over whatever follows a take's last frame. */
export function leading<T extends ArrayLike<number>>(values: T, length: number): T {
  return values?.length > length
    ? ((values as unknown as number[]).slice(0, length) as never)
    : values;
}
