import * as check from "../../core/checks.js";
import { MarrowError } from "../../core/error.js";
import { MAX_MAGNITUDE } from "../../core/limits.js";

/** Typed access to what a TOML or JSON file held. `name` is the field's path, for messages. */

export type Table = Record<string, unknown>;

export function table(value: unknown, name: string): Table {
  return check.object(value, name) as Table;
}

export function text(value: unknown, name: string): string {
  return typeof value === "string" && value !== "" ? value : check.refuse(name, "a name", value);
}

export function flag(value: unknown, name: string, otherwise = false): boolean {
  if (value === undefined) return otherwise;
  return typeof value === "boolean" ? value : check.refuse(name, "true or false", value);
}

export function atMost(count: number, limit: number, what: string): void {
  if (count <= limit) return;
  throw new MarrowError("limit-exceeded", `there are ${count} ${what}; the limit is ${limit}.`);
}

export function list<T>(
  value: unknown,
  name: string,
  read: (item: unknown, name: string) => T,
): T[] {
  if (!Array.isArray(value)) check.refuse(name, "a list", value);
  return Array.from(value, (item, i) => read(item, `${name}[${i}]`));
}

export function entries<T>(
  value: unknown,
  name: string,
  read: (item: unknown, name: string) => T,
): Map<string, T> {
  const pairs = Object.entries(table(value, name));
  return new Map(pairs.map(([key, item]) => [key, read(item, `${name}.${key}`)]));
}

export function vector(value: unknown, name: string, length = 3): number[] {
  return Array.from(check.numbers(value, name, length), (number) =>
    check.within(number, `each of ${name}`, -MAX_MAGNITUDE, MAX_MAGNITUDE),
  );
}

/** Row-major 3×3, given flat or as rows. */
export function matrix(value: unknown, name: string): number[] {
  return vector(Array.isArray(value) ? value.flat() : value, name, 9);
}

export function direction(value: unknown, name: string, length = 3): number[] {
  const numbers = vector(value, name, length);
  const norm = Math.hypot(...numbers);
  if (norm === 0) throw new MarrowError("bad-argument", `${name} must not be all zeros.`);
  return numbers.map((number) => number / norm);
}

/** Degrees in, radians out. */
export function limits(value: unknown, name: string): [number, number] {
  const [lower, upper] = vector(value, name, 2);
  if (lower > upper) {
    throw new MarrowError("bad-argument", `${name} is [${lower}, ${upper}]; put the lower first.`);
  }
  return [lower * (Math.PI / 180), upper * (Math.PI / 180)];
}

export function distinct(names: string[], name: string): string[] {
  const seen = new Set<string>();
  const repeated = names.find((item) => seen.size === seen.add(item).size);
  if (repeated === undefined) return names;
  throw new MarrowError("bad-argument", `${name} has ${JSON.stringify(repeated)} twice.`);
}

/** For a message: a long list is cut short. */
export function listed(names: Iterable<string>): string {
  const all = [...names];
  const more = all.length > 12 ? ` and ${all.length - 12} more` : "";
  return all.length === 0 ? "none" : all.slice(0, 12).join(", ") + more;
}

/** Names that a caller chose, each of which must be among `known`. */
export function chosen(value: unknown, name: string, known: readonly string[]): string[] {
  const names = distinct(list(value, name, text), name);
  const allowed = new Set(known);
  const unknown = names.filter((item) => !allowed.has(item));
  if (unknown.length === 0) return names;
  const message = `${name}: there is no ${listed(unknown)}. The choices are ${listed(known)}.`;
  throw new MarrowError("bad-argument", message);
}
