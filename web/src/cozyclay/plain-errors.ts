import { MarrowError } from "../core/error.js";

/** CozyClay throws a plain `Error` that starts with the function's name. Ours is its cause. */
export function plainError(name: string, cause: unknown): unknown {
  return cause instanceof MarrowError ? new Error(`${name}: ${cause.message}`, { cause }) : cause;
}

export function withPlainErrors<T>(name: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw plainError(name, cause);
  }
}
