import { MarrowError, messageOf } from "./error.js";
import type { ErrorCode } from "./error-codes.js";
import type { FloatArray } from "./types.js";

/** The kind of a typed array, also from another realm, where `instanceof` fails. */
export function typedArrayName(value: unknown): string | undefined {
  return ArrayBuffer.isView(value) ? (value as Uint8Array)[Symbol.toStringTag] : undefined;
}

export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (typeof value === "function") return "a function";
  if (value === null || typeof value !== "object") return String(value);
  const kind = Array.isArray(value) ? "an array" : typedArrayName(value);
  return kind ? `${kind} of length ${(value as unknown[]).length}` : "an object";
}

export function refuse(name: string, wanted: string, value: unknown): never {
  throw new MarrowError("bad-argument", `${name} must be ${wanted}, not ${describe(value)}.`);
}

export function object<T>(value: T, name: string): T & object {
  if (isFields(value)) return value;
  return refuse(name, "an object", value);
}

export function finite(value: unknown, name: string): number {
  return Number.isFinite(value) ? (value as number) : refuse(name, "a finite number", value);
}

export function positive(value: unknown, name: string): number {
  return finite(value, name) > 0 ? (value as number) : refuse(name, "above zero", value);
}

export function within(value: unknown, name: string, min: number, max: number): number {
  const number = finite(value, name);
  return number >= min && number <= max ? number : refuse(name, `from ${min} to ${max}`, value);
}

export function integer(value: unknown, name: string, min: number, max = 2 ** 31 - 1): number {
  if (!Number.isInteger(value)) refuse(name, "a whole number", value);
  return within(value, name, min, max);
}

/** Each must be a function, or absent. */
export function callbacks(named: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(named)) {
    if (value !== undefined && typeof value !== "function") refuse(name, "a function", value);
  }
}

/** The index of `value` among `choices`. */
export function choice(value: unknown, name: string, choices: readonly string[]): number {
  const index = choices.indexOf(value as string);
  return index >= 0 ? index : refuse(name, `one of ${choices.join(", ")}`, value);
}

function isNumbers(value: unknown): value is ArrayLike<number> {
  const kind = typedArrayName(value);
  if (kind) return !kind.startsWith("Big");
  return Array.isArray(value) && value.findIndex((item) => typeof item !== "number") < 0;
}

/** A typed or plain array of exactly `length` numbers. */
export function numbers<T>(value: T, name: string, length: number): T & ArrayLike<number> {
  if (isNumbers(value) && value.length === length) return value;
  return refuse(name, `an array of ${length} numbers`, value);
}

/** How many rows of `width` numbers a flat array holds. */
export function rows(value: unknown, name: string, width: number): number {
  // One that was transferred away would pass for empty.
  if (ArrayBuffer.isView(value) && value.byteLength === 0) bytes(value, name);
  if (isNumbers(value) && value.length % width === 0) return value.length / width;
  return refuse(name, `a flat array of numbers${width > 1 ? `, ${width} at a time` : ""}`, value);
}

/** The length of a list of whole numbers. Copying would turn any other number into one. */
export function indices(value: unknown, name: string): number {
  const count = rows(value, name, 1);
  const isWhole = (value as number[]).every((item) => item === (item | 0));
  return isWhole ? count : refuse(name, "an array of whole numbers", value);
}

export function strings(value: unknown, name: string, length: number): string[] {
  const sound = Array.isArray(value) && value.findIndex((item) => typeof item !== "string") < 0;
  return sound && value.length === length
    ? (value as string[])
    : refuse(name, `an array of ${length} strings`, value);
}

/** The caller's `out`, checked, or a new array of the precision of `like`. */
export function output<T extends FloatArray>(
  out: T | undefined,
  length: number,
  like?: unknown,
  name = "out",
): T {
  if (out === undefined) {
    return new (typedArrayName(like) === "Float32Array" ? Float32Array : Float64Array)(length) as T;
  }
  const kind = typedArrayName(out);
  if ((kind === "Float32Array" || kind === "Float64Array") && out.length === length) return out;
  return refuse(name, `a Float32Array or Float64Array of length ${length}`, out);
}

export type Bytes = ArrayBufferLike | ArrayBufferView;

export function bytes(value: unknown, name: string): Uint8Array {
  try {
    if (ArrayBuffer.isView(value)) {
      return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    }
    if (Object.prototype.toString.call(value).endsWith("ArrayBuffer]")) {
      return new Uint8Array(value as ArrayBuffer);
    }
  } catch (cause) {
    throw new MarrowError("bad-argument", `${name} was transferred away.`, { cause });
  }
  return refuse(name, "a file's bytes", value);
}

/** An object given as itself or as JSON text. A bad field gets `code`. */
export function fromJson<T>(
  value: unknown,
  name: string,
  code: ErrorCode,
  read: (fields: Record<string, unknown>) => T,
): T {
  try {
    const parsed: unknown = typeof value === "string" ? JSON.parse(value.trim()) : value;
    return read(object(parsed, "it") as Record<string, unknown>);
  } catch (cause) {
    if (cause instanceof MarrowError && cause.code !== "bad-argument") throw cause;
    throw new MarrowError(code, `${name}: ${messageOf(cause)}`, { cause });
  }
}

/** An object that is neither null nor an array. */
export function isFields(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
