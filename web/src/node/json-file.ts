import { MarrowError, messageOf } from "../core/error.js";
import type { ErrorCode } from "../core/error-codes.js";
import { checkLimit, MAX_RECORD_BYTES } from "../core/limits.js";
import { decodeText } from "../core/text.js";
import { namingFile, readInput } from "./files.js";

/** A small JSON file, as `read` takes its value. Whatever is wrong with it gets `code`. */
export function readJsonFile<T>(
  path: string,
  kind: string,
  code: ErrorCode,
  read: (value: unknown) => T,
): T {
  const bytes = readInput(path);
  checkLimit(bytes.length, MAX_RECORD_BYTES, `${path}: its size in bytes`);
  const text = namingFile(path, () => decodeText(bytes));
  try {
    return read(JSON.parse(text));
  } catch (cause) {
    throw new MarrowError(
      code,
      `${path}: this is not ${kind} (JSON in UTF-8): ${messageOf(cause)}`,
      { cause },
    );
  }
}
