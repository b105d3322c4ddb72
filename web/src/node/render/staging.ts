import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";

import { isFolder, writing } from "../files.js";
import { isAbandoned, removeAbandoned, scratchName } from "../scratch.js";

/** A result counts as finished only once it has this file. */
export const META = "meta.json";

// Publishing only renames, so an older lock has lost its owner.
const LOCK_LIFE_MS = 60_000;

export const frameName = (frame: number, ending = "png"): string =>
  `${String(frame).padStart(6, "0")}.${ending}`;
export const isFrame = (name: string): boolean => /^\d{6,}\.(png|flo)$/.test(name);

export function sha256(...pieces: (string | NodeJS.ArrayBufferView)[]): string {
  return pieces.reduce((hash, piece) => hash.update(piece), createHash("sha256")).digest("hex");
}

/**
 * The meta files of a motion's folder: its own, its cameras' and its variants'. Like every path
 * within that folder, they are written with `/` on all systems.
 */
export function metaFiles(folder: string, depth = 2): string[] {
  if (!isFolder(folder)) return [];
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (!entry.isDirectory()) return entry.name === META ? [META] : [];
    const below = depth > 0 ? metaFiles(join(folder, entry.name), depth - 1) : [];
    return below.map((path) => `${entry.name}/${path}`);
  });
}

function remove(path: string): void {
  fs.rmSync(path, { recursive: true, force: true });
}

/** A hidden folder beside a motion's own, in which its files stay until all are whole. */
export class Staging {
  readonly #root: string;
  readonly #target: string;
  readonly #prefix: string;

  constructor(out: string, name: string) {
    this.#prefix = `.partial-${sha256(name).slice(0, 12)}-`;
    this.#target = join(out, name);
    this.#root = join(out, scratchName(this.#prefix));
    writing(out, () => {
      fs.mkdirSync(out, { recursive: true });
      removeAbandoned(out, /^\.partial-[\da-f]{12}-/);
      fs.mkdirSync(this.#root);
    });
  }

  /** Where a file is until then. The name has no extension, so no search for results finds it. */
  pathOf(output: string): string {
    return join(this.#root, encodeURIComponent(output).replaceAll(".", "%2E"));
  }

  /**
   * Moves these files and folders of frames into place, unless `check` throws, and leaves all else
   * there alone. Runs that share the folder take turns.
   */
  async publish(outputs: string[], check: () => void): Promise<void> {
    const lock = `${this.#root}.lock`;
    try {
      while (!writing(this.#target, () => this.#takes(lock))) await setTimeout(Math.random() * 50);
      check();
      writing(this.#target, () => this.#moveAll(outputs));
    } finally {
      writing(lock, () => remove(lock));
    }
  }

  /** Each run shows its own lock before it looks for another, so two never both go on. */
  #takes(lock: string): boolean {
    fs.writeFileSync(lock, "");
    const isRival = (name: string): boolean =>
      name.startsWith(this.#prefix) &&
      name.endsWith(".lock") &&
      name !== basename(lock) &&
      !isAbandoned(join(dirname(lock), name), LOCK_LIFE_MS);
    const isFree = !fs.readdirSync(dirname(lock)).some(isRival);
    if (!isFree) remove(lock);
    return isFree;
  }

  /** Meta files leave first and arrive last, so that a mix of two runs never has one. */
  #moveAll(outputs: string[]): void {
    const isMeta = (output: string): boolean => output.endsWith(META);
    const place = (output: string): string => join(this.#target, output);
    for (const output of outputs) fs.mkdirSync(dirname(place(output)), { recursive: true });
    const others = metaFiles(this.#target).filter((meta) => !outputs.includes(meta));
    for (const meta of others) fs.renameSync(place(meta), this.pathOf(meta));
    for (const meta of outputs.filter(isMeta)) remove(place(meta));
    const order = [...outputs.filter((o) => !isMeta(o)), ...outputs.filter(isMeta), ...others];
    for (const output of order) this.#move(output, place(output));
  }

  #move(output: string, to: string): void {
    const from = this.pathOf(output);
    const earlier = isFolder(from) && isFolder(to) ? fs.readdirSync(to) : [];
    if (earlier.every(isFrame)) {
      // A folder cannot be renamed over another.
      if (fs.existsSync(to)) fs.renameSync(to, this.pathOf(`old ${output}`));
      return fs.renameSync(from, to);
    }
    // The folder holds other files too, so it stays and only the frames change.
    for (const name of earlier.filter(isFrame)) fs.rmSync(join(to, name));
    for (const name of fs.readdirSync(from)) fs.renameSync(join(from, name), join(to, name));
  }

  discard(): void {
    writing(this.#root, () => remove(this.#root));
  }
}
