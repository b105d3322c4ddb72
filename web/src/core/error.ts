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

/** One of each message. */
export function distinctWarnings(warnings: Warning[]): Warning[] {
  return [...new Map(warnings.map((warning) => [warning.message, warning])).values()];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
