import * as fs from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";

import * as check from "../core/checks.js";
import { MarrowError, messageOf } from "../core/error.js";
import { MAX_PACK_FILES } from "../core/limits.js";
import type { FileShelf, FlyPackOptions } from "../ik/fly/pack-files.js";
import { type FlyPack, packFromShelf } from "../ik/fly/pack.js";
import { namingFile, readInput } from "./files.js";

// models/NAME/assets/mesh.npz is as deep as a pack goes.
const DEEPEST = 4;

/** Paths from `root`, with `/` between folders. Links are followed. */
function listFiles(root: string): string[] {
  const files: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const name of fs.readdirSync(join(root, folder)).sort()) {
      if (name.startsWith(".") || name === "node_modules") continue;
      const path = folder + name;
      const stats = fs.statSync(join(root, path), { throwIfNoEntry: false });
      if (stats?.isFile()) files.push(path);
      if (stats?.isDirectory() && path.split("/").length < DEEPEST) folders.push(`${path}/`);
      if (files.length + folders.length > MAX_PACK_FILES) {
        throw new Error(`it holds over ${MAX_PACK_FILES} files; name the pack's own folder`);
      }
    }
  }
  return files;
}

/** The pack, and the files that were read for it. */
export function openFlyPack(path: string, options: FlyPackOptions): [FlyPack, string[]] {
  const shelf: FileShelf = new Map();
  const read: string[] = [];
  try {
    if (!fs.existsSync(path)) throw new Error("no such file or directory");
    const folder = fs.statSync(path).isDirectory() ? resolve(path) : dirname(resolve(path));
    // One model's own folder: its bindings and skeletons are two folders up.
    const isModel =
      basename(dirname(folder)) === "models" && fs.existsSync(join(folder, "model.toml"));
    const root = isModel ? dirname(dirname(folder)) : folder;
    for (const file of listFiles(root)) {
      const whole = join(root, file);
      if (isModel && file.startsWith("models/") && !whole.startsWith(folder + sep)) continue;
      shelf.set(file, () => (read.push(whole), readInput(whole)));
    }
  } catch (cause) {
    throw new MarrowError("io", `${path}: cannot read it: ${messageOf(cause)}.`, { cause });
  }
  return [namingFile(path, () => packFromShelf(shelf, options)), read];
}

/** Reads the pack in a folder that holds `models`, `bindings` and `skeletons`, or one model's. */
export function readFlyPackFolder(path: string, options: FlyPackOptions = {}): FlyPack {
  if (typeof path !== "string") check.refuse("path", "a string", path);
  return openFlyPack(path, options)[0];
}
