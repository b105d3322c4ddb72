import * as fs from "node:fs";
import { resolve } from "node:path";
import { getSystemErrorMap } from "node:util";

import * as check from "../core/checks.js";
import { MarrowError, messageOf, namedError } from "../core/error.js";
import { MAX_FILE_BYTES } from "../core/limits.js";

function reasonOf(cause: unknown): string {
  const { errno = 0 } = cause as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(cause);
}

/** Runs `work`, and puts the file's name before any `MarrowError` that it throws. */
export function namingFile<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw namedError(path, cause);
  }
}

/** The same, for work that takes its time. */
export async function namingFileLater<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    throw namedError(path, cause);
  }
}

export function checkedPath(path: unknown, name: string): string {
  const isSound = typeof path === "string" && path !== "" && !path.includes("\0");
  return isSound ? path : check.refuse(name, "a path", path);
}

/** Waits for bytes, also on a pipe that another process has made non-blocking. */
function readSome(file: number, room: Buffer): number {
  for (;;) {
    try {
      return fs.readSync(file, room);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

/** A pipe states no size, so it is read until it ends or passes the limit. */
function readStream(path: string): Uint8Array | undefined {
  // A socket, which is what a parent in Node passes, cannot be opened again by name.
  const inherited = /^\/dev\/(?:stdin|fd\/(\d+))$/.exec(path);
  const file = inherited ? Number(inherited[1] ?? 0) : fs.openSync(path, "r");
  try {
    const pieces: Buffer[] = [];
    const room = Buffer.alloc(1 << 16);
    for (let total = 0; total <= MAX_FILE_BYTES;) {
      const length = readSome(file, room);
      if (length === 0) return Buffer.concat(pieces);
      pieces.push(Buffer.from(room.subarray(0, length)));
      total += length;
    }
  } finally {
    if (!inherited) fs.closeSync(file);
  }
}

/** Whether this is a pipe, a socket or a device, which gives its bytes only once. */
export function isStream(path: string): boolean {
  const stats = fs.existsSync(path) && fs.statSync(path);
  return stats && !stats.isFile() && !stats.isDirectory();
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

export function writeFailure(path: string, cause: unknown): MarrowError {
  if (cause instanceof MarrowError) return cause;
  return new MarrowError("io", `${path}: cannot write it: ${reasonOf(cause)}.`, { cause });
}

/** Runs file operations for `path`, and turns their failure into a `MarrowError`. */
export function writing<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw writeFailure(path, cause);
  }
}

/** A rename would replace it all the same. The mode counts too, since root may write anything. */
export function isReadOnly(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return (fs.statSync(path).mode & 0o222) === 0;
  } catch {
    return true;
  }
}

const MAX_LISTED_OBJECTIONS = 5;

/** Fails if there is any reason not to replace a file. */
export function refuseToReplace(objections: string[]): void {
  if (objections.length === 0) return;
  const listed = objections.slice(0, MAX_LISTED_OBJECTIONS);
  const more = objections.length - listed.length;
  const message = `${listed.join("; ")}${more > 0 ? `; and ${more} more` : ""}. Nothing was replaced. Choose another output, or pass --force.`;
  throw new MarrowError("output-exists", message);
}

/** Equal for two paths that are one file, whether or not it exists yet. */
export function identityOf(path: string): string {
  return fs.existsSync(path) && !isStream(path) ? fs.realpathSync.native(path) : resolve(path);
}

/** Equal for two spellings that many file systems take for one name. */
export function foldedName(name: string): string {
  return name.normalize().toLowerCase();
}

/** A request that makes no sense, as against a bad file. The command exits with 2 for it. */
export function refuseUsage(message: string): never {
  throw new MarrowError("bad-usage", message);
}

export function isFolder(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).isDirectory();
}

/** A folder's names in order, without the hidden ones. */
export function namesIn(folder: string): string[] {
  try {
    return fs
      .readdirSync(folder)
      .filter((name) => !name.startsWith("."))
      .sort();
  } catch (cause) {
    throw new MarrowError("io", `${folder}: cannot read it: ${messageOf(cause)}.`, { cause });
  }
}

/** Reads a file whenever it is asked to, but a pipe only the first time. */
export function rereadable(path: string): () => Uint8Array {
  let piped: Uint8Array | undefined;
  return () => (isStream(path) ? (piped ??= readInput(path)) : readInput(path));
}
