import { createHash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";

import { writing } from "../files.js";

/** A result counts as finished only once it has this file. */
export const META = "meta.json";

export function sha256(...pieces: (string | NodeJS.ArrayBufferView)[]): string {
  return pieces.reduce((hash, piece) => hash.update(piece), createHash("sha256")).digest("hex");
}

function folderEntries(folder: string): fs.Dirent[] {
  return fs.existsSync(folder) ? fs.readdirSync(folder, { withFileTypes: true }) : [];
}

/** The meta files of a motion's folder: its own, its cameras' and its variants'. */
export function metaFiles(folder: string, depth = 2): string[] {
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return folderEntries(folder).flatMap((entry) => {
    if (!entry.isDirectory()) return entry.name === META ? [META] : [];
    const below = depth > 0 ? metaFiles(join(folder, entry.name), depth - 1) : [];
    return below.map((path) => join(entry.name, path));
  });
}

function remove(path: string): void {
  fs.rmSync(path, { recursive: true, force: true });
}

/** A hidden folder beside a motion's own, in which its files stay until all are whole. */
export class Staging {
  readonly #root: string;
  readonly #target: string;

  constructor(out: string, name: string) {
    const prefix = `.partial-${sha256(name).slice(0, 12)}-`;
    this.#target = join(out, name);
    this.#root = join(out, prefix + randomUUID());
    writing(out, () => {
      fs.mkdirSync(out, { recursive: true });
      // What a killed run left. It is renamed first, so that a live one cannot publish half of it.
      for (const entry of fs.readdirSync(out).filter((other) => other.startsWith(prefix))) {
        fs.renameSync(join(out, entry), this.#root);
        remove(this.#root);
      }
      fs.mkdirSync(this.#root);
    });
  }

  /** Where a file is until then. The name has no extension, so no search for results finds it. */
  pathOf(output: string): string {
    return join(this.#root, encodeURIComponent(output).replaceAll(".", "%2E"));
  }

  /**
   * Moves these files and folders of frames into place, and leaves all else there alone. Meta files
   * leave first and arrive last, so that a mix of two runs never has one.
   */
  publish(outputs: string[]): void {
    const isMeta = (output: string): boolean => output.endsWith(META);
    const place = (output: string): string => join(this.#target, output);
    writing(this.#target, () => {
      for (const output of outputs) fs.mkdirSync(dirname(place(output)), { recursive: true });
      const others = metaFiles(this.#target).filter((meta) => !outputs.includes(meta));
      for (const meta of others) fs.renameSync(place(meta), this.pathOf(meta));
      for (const meta of outputs.filter(isMeta)) remove(place(meta));
      for (const output of [
        ...outputs.filter((o) => !isMeta(o)),
        ...outputs.filter(isMeta),
        ...others,
      ]) {
        // A folder cannot be renamed over another.
        if (fs.existsSync(place(output)))
          fs.renameSync(place(output), this.pathOf(`old ${output}`));
        fs.renameSync(this.pathOf(output), place(output));
      }
    });
  }

  discard(): void {
    writing(this.#root, () => remove(this.#root));
  }
}
