import { MarrowError, messageOf } from "../core/error.js";

export function malformed(message: string, cause?: unknown): never {
  throw new MarrowError("gltf-malformed", message, { cause });
}

/** The item that an index in the file points to. `kind` is the list's name there. */
export function itemAt<T>(list: readonly T[] | undefined, index: unknown, kind: string): T {
  const item = Number.isInteger(index) ? list?.[index as number] : undefined;
  return item ?? malformed(`it refers to ${kind}[${JSON.stringify(index)}], which it lacks.`);
}

/** Any field may hold the wrong type, which shows as a plain error from whatever meets it. */
export async function readingGltf<T>(read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    if (cause instanceof MarrowError) throw cause;
    return malformed(`this is not valid glTF: ${messageOf(cause)}`, cause);
  }
}
