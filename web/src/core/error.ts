import type { ErrorCode } from "./error-codes.js";

/** Every failure of Marrow. `code` is stable; the message names the place and the mend. */
export class MarrowError extends Error {
  override readonly name = "MarrowError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Something that a user should know, though the call succeeded. */
export interface Warning {
  code: string;
  message: string;
}

/** A `MarrowError` with what it is about before its message. Any other error is left as it is. */
export function namedError(name: string, cause: unknown): unknown {
  if (!(cause instanceof MarrowError)) return cause;
  return new MarrowError(cause.code, `${name}: ${cause.message}`, { cause });
}

/** The same for a warning. */
export function namedWarning(name: string, { code, message }: Warning): Warning {
  return { code, message: `${name}: ${message}` };
}

/** One of each message. */
export function distinctWarnings(warnings: Warning[]): Warning[] {
  return [...new Map(warnings.map((warning) => [warning.message, warning])).values()];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
