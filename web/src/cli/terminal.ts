import type { Warning } from "../core/error.js";

/** Wrong arguments, as against a bad file. */
export class UsageError extends Error {}

/** Text from a file must not steer the terminal. */
function harmless(text: string): string {
  return text.replace(/(?!\n)\p{Cc}/gu, "?");
}

export function say(text: string): void {
  console.log(harmless(text));
}

export function complain(text: string): void {
  console.error(harmless(text));
}

export function warn(path: string, warnings: readonly Warning[]): void {
  for (const { code, message } of warnings) complain(`warning: ${path}: ${message} [${code}]`);
}

export function oneOf<T extends string>(
  flag: string,
  value: string | undefined,
  choices: readonly T[],
): T | undefined {
  if (value === undefined || choices.includes(value as T)) return value as T | undefined;
  throw new UsageError(`--${flag} must be one of ${choices.join(", ")}, not "${value}".`);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
