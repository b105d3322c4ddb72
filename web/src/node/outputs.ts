import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

import { isReadOnly, refuseToReplace, writeFailure, writing } from "./files.js";
import { removeAbandoned, scratchName } from "./scratch.js";
import { isOwnOutput, type OutputKind } from "./marks.js";

export interface Output {
  path: string;
  kind: OutputKind;
}

const STOPPING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

function statsOf(path: string): fs.Stats | undefined {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Error("it is not a plain file");
  return stats;
}

function objection({ path, kind }: Output): string | undefined {
  const stats = statsOf(path);
  if (!stats) return fs.lstatSync(path, { throwIfNoEntry: false }) && `${path} is a broken link`;
  if (isReadOnly(path)) return `${path} is read-only`;
  if (stats.size === 0 || isOwnOutput(path, kind)) return;
  return `${path} exists, and is not ${/^[ao]/i.test(kind) ? "an" : "a"} ${kind} that Marrow wrote`;
}

/** For before any work. Without `force`, only Marrow's own output of that kind may be replaced. */
export function checkOutputs(outputs: Output[], force: boolean | undefined): void {
  for (const { path } of outputs) writing(path, () => statsOf(path));
  if (force) return;
  refuseToReplace(outputs.flatMap((out) => writing(out.path, () => objection(out)) ?? []));
}

/** Does `work`. If a signal ends the process meanwhile, `path` is removed first. */
async function removingIfStopped(path: string, work: () => Promise<void>): Promise<void> {
  const release = (): void => {
    for (const signal of STOPPING_SIGNALS) process.off(signal, stop);
    fs.rmSync(path, { force: true });
  };
  const stop = (signal: NodeJS.Signals): void => {
    release();
    // A program with a handler of its own decides for itself.
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  for (const signal of STOPPING_SIGNALS) process.on(signal, stop);
  try {
    await work();
  } finally {
    release();
  }
}

const sweptFolders = new Set<string>();

/** Writes under a temporary name and then renames, so that `path` is whole or as it was. */
export async function writeOutput(
  path: string,
  content: Uint8Array | string | Generator<string>,
): Promise<void> {
  try {
    const existing = statsOf(path);
    // Through a link, the file that it points to is the one replaced.
    const target = existing ? fs.realpathSync(path) : path;
    const folder = dirname(target);
    fs.mkdirSync(folder, { recursive: true });
    if (!sweptFolders.has(folder)) removeAbandoned(folder, /^\.marrow-[\da-f-]+\.tmp$/);
    sweptFolders.add(folder);
    const temporary = join(folder, `${scratchName(".marrow-")}.tmp`);
    await removingIfStopped(temporary, async () => {
      // Opened at once, so that it cannot appear after a signal has removed it.
      const file = fs.openSync(temporary, "wx", existing?.mode);
      try {
        const isWhole = typeof content === "string" || ArrayBuffer.isView(content);
        for (const piece of isWhole ? [content] : content)
          await promisify(fs.writeFile)(file, piece);
        await promisify(fs.fsync)(file);
      } finally {
        fs.closeSync(file);
      }
      await fs.promises.rename(temporary, target);
    });
  } catch (cause) {
    throw writeFailure(path, cause);
  }
}
