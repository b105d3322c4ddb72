import * as check from "./checks.js";
import { MarrowError } from "./error.js";

/** One that throws on bytes that the encoding does not allow. */
export function strictDecoder(encoding = "UTF-8"): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    return check.refuse("encoding", "one that TextDecoder knows, such as shift_jis", encoding);
  }
}

/** A file's text. Bytes that the encoding does not allow are refused, with their line. */
export function decodeText(
  bytes: Uint8Array,
  encoding = "UTF-8",
  mend = "Save it as UTF-8.",
): string {
  const decoder = strictDecoder(encoding);
  try {
    return decoder.decode(bytes);
  } catch (cause) {
    const [before] = new TextDecoder(encoding).decode(bytes).split("\uFFFD", 1);
    const message = `line ${before.split(/\r\n?|\n/).length} is not ${encoding}. ${mend}`;
    throw new MarrowError("bad-encoding", message, { cause });
  }
}
