import * as check from "./checks.js";
import { MarrowError } from "./error.js";

/** The names of an options type. The compiler sees that none is missing and none is extra. */
export type OptionNames<T> = Record<keyof T, 1>;

/** Letters to add, drop, change or swap with the next, to turn one word into the other. */
function editDistance(a: string, b: string): number {
  const rows: number[][] = [];
  for (let i = 0; i <= a.length; i++) {
    const row = (rows[i] = [i]);
    for (let j = 1; j <= b.length; j++) {
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const diagonal = isSwap
        ? rows[i - 2][j - 2] + 1
        : i && rows[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]);
      row[j] = i ? Math.min(diagonal, rows[i - 1][j] + 1, row[j - 1] + 1) : j;
    }
  }
  return rows[a.length][b.length];
}

const plain = (name: string): string => name.slice(0, 40).toLowerCase().replace(/[-_]/g, "");

/** From 0, for one name in two styles, to 1 for nothing in common. */
function unlikeness(typed: string, name: string): number {
  const [a, b] = [plain(typed), plain(name)];
  const share = editDistance(a, b) / Math.max(a.length, b.length);
  // As `floor` is in `floorHeight`.
  const isPart = Math.min(a.length, b.length) > 2 && (a.includes(b) || b.includes(a));
  return isPart ? share / 2.5 : share;
}

/** A sentence, after a space, that offers the nearest of `names`, or lists them if none is near. */
export function suggestion(typed: string, names: string[]): string {
  const [best = ""] = names.toSorted((a, b) => unlikeness(typed, a) - unlikeness(typed, b));
  if (unlikeness(typed, best) <= 0.4) return ` Did you mean ${best}?`;
  return ` It takes ${names.join(", ")}.`;
}

/** `suggestion`, for a caller's own names, such as a command's flags. */
export function didYouMean(typed: string, names: string[]): string {
  check.strings([typed], "typed", 1);
  return suggestion(typed, check.strings(names, "names", names?.length));
}

/** `options`, unless it has a key that is not among `names`. It allocates nothing. */
export function known<T>(options: T, names: OptionNames<NoInfer<T>>, what = "options"): T & object {
  const given = check.object(options, what);
  for (const key in given) {
    if (Object.hasOwn(names, key) || given[key as keyof T] === undefined) continue;
    const message = `${what} has the unknown key ${check.describe(key)}.`;
    throw new MarrowError("bad-argument", message + suggestion(key, Object.keys(names)));
  }
  return given;
}

/** The part of `options` that is among `names`, for passing on. */
export function picked<T extends object, K extends keyof T>(
  options: T,
  names: Record<K, 1>,
): Pick<T, K> {
  const entries = Object.entries(options).filter(([key]) => Object.hasOwn(names, key));
  return Object.fromEntries(entries) as Pick<T, K>;
}

/** For data that may carry other tools' keys: the absent name that `key` is a slip for, if any. */
export function slipFor(key: string, absent: string[]): string | undefined {
  const typed = plain(key);
  return absent.find((name) => {
    const meant = plain(name);
    const isCutShort = typed.length > 4 && meant.startsWith(typed);
    return isCutShort || editDistance(typed, meant) <= meant.length / 4;
  });
}

/** `data`, unless one of its keys is a slip for one of `names`. */
export function withoutSlips<T>(data: T, names: (keyof T & string)[], what: string): T & object {
  const given = check.object(data, what);
  const absent = names.filter((name) => !(name in given));
  for (const key in given) {
    const meant = !names.includes(key) && slipFor(key, absent);
    if (!meant) continue;
    const message = `${what} has the unknown key ${check.describe(key)}. Did you mean ${meant}?`;
    throw new MarrowError("bad-argument", message);
  }
  return given;
}

export function withoutUndefined<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}
