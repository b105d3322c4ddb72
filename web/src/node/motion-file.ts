import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

import { MarrowError, messageOf } from "../core/error.js";
import { type Motion, type MotionOptions, readMotion } from "../tools/motion.js";
import { isStream, kindOf, namingFile, readInput } from "./files.js";

/** `readMotion` of a file, after the tools entry's `init`. Errors name the file. */
export function readMotionFile(path: string, options: MotionOptions = {}): Motion {
  return motionOf(path, readInput(path), options);
}

/** The motion whose `bytes` came from `path`. */
export function motionOf(path: string, bytes: Uint8Array, options: MotionOptions): Motion {
  return namingFile(path, () => {
    const kind = kindOf(path, bytes);
    if (kind === "bvh" || kind === "npz") return readMotion(bytes, options);
    const message = `this is ${kind}, not BVH, a take, Kimodo's motion.npz or AMASS.`;
    throw new MarrowError("unknown-motion", message);
  });
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** A folder's names in order, without the hidden ones. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => !name.startsWith("."))
      .sort();
  } catch (cause) {
    throw new MarrowError("io", `${folder}: cannot read it: ${messageOf(cause)}.`, { cause });
  }
}

/** A damaged file may, so that converting it says what is wrong. */
function mayHoldMotion(path: string): boolean {
  try {
    readMotionFile(path);
    return true;
  } catch (error) {
    return !(error instanceof MarrowError) || error.code !== "unknown-motion";
  }
}

/**
 * The path itself or, for a folder, the motions in it. An npz beside a BVH file of its own name is
 * that file's conversion, and is passed over.
 */
export function motionFilesAt(path: string): string[] {
  if (!isFolder(path)) return [path];
  const all = namesIn(path).filter((name) => !isStream(join(path, name)));
  const stem = (name: string): string => name.slice(0, -".bvh".length);
  const isBvh = (name: string): boolean => /\.bvh$/i.test(name);
  const converted = new Set(all.filter(isBvh).map(stem));
  const names = all.filter(
    (name) =>
      isBvh(name) ||
      (/\.npz$/i.test(name) && !converted.has(stem(name)) && mayHoldMotion(join(path, name))),
  );
  if (names.length === 0) {
    throw new MarrowError("io", `${path}: this folder has no .bvh file, and no .npz of motion.`);
  }
  return names.map((name) => join(path, name));
}
