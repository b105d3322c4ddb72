import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";

import * as check from "../core/checks.js";
import { MarrowError, messageOf } from "../core/error.js";
import { MAX_FILE_BYTES } from "../core/limits.js";

function reasonOf(cause: unknown): string {
  const { errno = 0 } = cause as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(cause);
}

/** A `MarrowError` with the file's name before its message. Any other error is left as it is. */
export function namedError(path: string, cause: unknown): unknown {
  if (!(cause instanceof MarrowError)) return cause;
  return new MarrowError(cause.code, `${path}: ${cause.message}`, { cause });
}

/** Runs `work`, and puts the file's name before any `MarrowError` that it throws. */
export function namingFile<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw namedError(path, cause);
  }
}

export function checkedPath(path: unknown, name: string): string {
  const isSound = typeof path === "string" && path !== "" && !path.includes("\0");
  return isSound ? path : check.refuse(name, "a path", path);
}

/** A pipe states no size, so it is read until it ends or passes the limit. */
function readStream(path: string): Uint8Array | undefined {
  const file = fs.openSync(path, "r");
  try {
    const pieces: Buffer[] = [];
    const room = Buffer.alloc(1 << 16);
    for (let total = 0; total <= MAX_FILE_BYTES;) {
      const length = fs.readSync(file, room);
      if (length === 0) return Buffer.concat(pieces);
      pieces.push(Buffer.from(room.subarray(0, length)));
      total += length;
    }
  } finally {
    fs.closeSync(file);
  }
}

/** A file's bytes. One past the size limit is refused unread. */
export function readInput(path: string): Uint8Array {
  checkedPath(path, "path");
  let bytes: Uint8Array | undefined;
  try {
    const stats = fs.statSync(path);
    if (!stats.isFile()) bytes = readStream(path);
    else if (stats.size <= MAX_FILE_BYTES) bytes = fs.readFileSync(path);
  } catch (cause) {
    throw new MarrowError("io", `${path}: cannot read it: ${reasonOf(cause)}.`, { cause });
  }
  if (bytes) return bytes;
  throw new MarrowError(
    "limit-exceeded",
    `${path}: it is past the limit of ${MAX_FILE_BYTES} bytes.`,
  );
}

/** Runs file operations for `path`, and turns their failure into a `MarrowError`. */
export function writing<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof MarrowError) throw cause;
    throw new MarrowError("io", `${path}: cannot write it: ${reasonOf(cause)}.`, { cause });
  }
}

/** Writes under a temporary name and then renames, so that `path` is whole or as it was. */
export function writeOutput(path: string, content: Uint8Array | string): void {
  writing(path, () => {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) throw new Error("it is not a plain file");
    // Through a link, the file that it points to is the one replaced.
    const target = existing ? fs.realpathSync(path) : path;
    fs.mkdirSync(dirname(target), { recursive: true });
    const temporary = join(dirname(target), `.marrow-${randomUUID()}.tmp`);
    try {
      fs.writeFileSync(temporary, content, { flush: true, mode: existing?.mode });
      fs.renameSync(temporary, target);
    } finally {
      fs.rmSync(temporary, { force: true });
    }
  });
}

/** Equal for two paths that are one file, whether or not it exists yet. */
export function identityOf(path: string): string {
  return fs.existsSync(path) ? fs.realpathSync.native(path) : resolve(path);
}

/** Equal for two spellings that many file systems take for one name. */
export function foldedName(name: string): string {
  return name.normalize().toLowerCase();
}

export type FileKind = "npz" | "npy" | "json" | "gltf" | "bvh";

/** By content, because names lie; by name only where the content says nothing. */
export function kindOf(path: string, bytes: Uint8Array): FileKind {
  const start = new TextDecoder().decode(bytes.subarray(0, 256));
  if (start.startsWith("PK")) return "npz";
  if (start.startsWith("NUMPY", 1)) return "npy";
  if (start.startsWith("glTF")) return "gltf";
  if (start.trimStart().startsWith("{")) {
    return /"asset"\s*:/.test(new TextDecoder().decode(bytes)) ? "gltf" : "json";
  }
  if (/hierarchy/i.test(start)) return "bvh";
  if (/\.(gltf|glb|vrma?)$/i.test(path)) return "gltf";
  return (/\.(npz|npy|json)$/.exec(path.toLowerCase())?.[1] as FileKind | undefined) ?? "bvh";
}
