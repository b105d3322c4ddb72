import { parseArgs, type ParseArgsConfig } from "node:util";

import { MarrowError, type Warning } from "marrow-motion";
import { didYouMean } from "marrow-motion/node";

export const FORCE_FLAG = { force: { type: "boolean" } } as const;
export const FORCE_HELP = "replace a file that is not this command's own earlier output";

/** Wrong arguments, as against a bad file. */
export class UsageError extends MarrowError {
  constructor(message: string) {
    super("bad-usage", message);
  }
}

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
function withNegativeValues(args: string[]): string[] {
  const isValue = (at: number): boolean =>
    /^--[a-z-]+$/.test(args[at - 1] ?? "") && /^-([\d.]|[xyz]$)/i.test(args[at] ?? "");
  return args.flatMap((arg, at) =>
    isValue(at) ? [] : [isValue(at + 1) ? `${arg}=${args[at + 1]}` : arg],
  );
}

/** A command's flags and its other arguments. */
export function parseFlags<T extends NonNullable<ParseArgsConfig["options"]>>(
  given: string[],
  options: T,
): ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>> {
  const config = { args: withNegativeValues(given), options, allowPositionals: true } as const;
  for (const token of parseArgs({ ...config, strict: false, tokens: true }).tokens) {
    if (token.kind !== "option" || Object.hasOwn(options, token.name)) continue;
    const flags = Object.keys(options).map((name) => `--${name}`);
    throw new UsageError(`there is no option ${token.rawName}.${didYouMean(token.rawName, flags)}`);
  }
  try {
    return parseArgs(config);
  } catch (error) {
    throw new UsageError((error as Error).message.replaceAll("\n", " "));
  }
}

/** A reader that has seen enough, as `head` soon has, does not stop the work. */
export function outliveReaders(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE" || process.exitCode) return;
    complain(`marrow: cannot print: ${error.message} [io]`);
    process.exitCode = 1;
  });
}

export function shardOf(shard = "1/1"): [number, number] {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(shard)?.slice(1).map(Number) ?? [0, 0];
  if (index < 1 || index > count) {
    throw new UsageError(`--shard must be I/N with I from 1 to N, such as 1/4, not "${shard}".`);
  }
  return [index, count];
}
