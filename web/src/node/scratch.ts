import { createHash, randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";

// Another machine's process cannot be asked, and no one file or motion takes this long.
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

const machine = (): string => createHash("sha256").update(hostname()).digest("hex").slice(0, 8);

/** A new name for unfinished work, which says whose it is. */
export function scratchName(prefix: string): string {
  return `${prefix}${machine()}-${process.pid}-${randomBytes(4).toString("hex")}`;
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Whether the process that made this scratch file or folder is gone. */
export function isAbandoned(path: string, afterMs = ABANDONED_AFTER_MS): boolean {
  const [, owner, pid] = /([\da-f]{8})-(\d+)-[\da-f]{8}(\.\w+)?$/.exec(path) ?? [];
  if (owner === machine() && hasEnded(Number(pid))) return true;
  const changed = fs.lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Date.now() - changed > afterMs;
}

/** Removes what killed runs left in a folder, and nothing of a run that is still going. */
export function removeAbandoned(folder: string, names: RegExp): void {
  try {
    for (const name of fs.readdirSync(folder).filter((entry) => names.test(entry))) {
      const path = join(folder, name);
      if (isAbandoned(path)) fs.rmSync(path, { recursive: true, force: true });
    }
  } catch {
    // Another user's leftovers are no reason to stop this run.
  }
}
