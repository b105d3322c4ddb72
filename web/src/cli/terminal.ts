import type { MarrowError, Warning } from "../core/error.js";

/** Wrong arguments, as against a bad file. */
export class UsageError extends Error {}

/** Text from a file must not steer the terminal. */
export function harmless(text: string): string {
  return text.replace(/(?!\n)\p{Cc}/gu, "?");
}

export function say(text: string): void {
  console.log(harmless(text));
}

export function complain(text: string): void {
  console.error(harmless(text));
}

export function complainOf({ message, code }: MarrowError): void {
  complain(`marrow: ${message} [${code}]`);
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

export function numberFlag(flag: string, value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  if (value.trim() !== "" && Number.isFinite(Number(value))) return Number(value);
  throw new UsageError(`--${flag} must be a number such as 1.5, not "${value}".`);
}

/** `parseArgs` takes the value in `--up-axis -Z` or `--floor -3` for another flag. */
export function withNegativeValues(args: string[]): string[] {
  const isValue = (at: number): boolean =>
    /^--[a-z-]+$/.test(args[at - 1] ?? "") && /^-([\d.]|[xyz]$)/i.test(args[at] ?? "");
  return args.flatMap((arg, at) =>
    isValue(at) ? [] : [isValue(at + 1) ? `${arg}=${args[at + 1]}` : arg],
  );
}
