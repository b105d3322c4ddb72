import { constants } from "node:os";
import { basename } from "node:path";

import type { SingleBar } from "cli-progress";

import { MarrowError } from "../core/error.js";
import {
  initRendering,
  prepareBatch,
  renderEach,
  type RenderResult,
} from "../node/render/batch.js";
import type { RenderProgress } from "../node/render/settings.js";
import { progressBar } from "./progress-bar.js";
import { readRenderFlags } from "./render-flags.js";
import {
  complain,
  complainOf,
  counted,
  harmless,
  say,
  STOPPING_SIGNALS,
  warn,
} from "./terminal.js";

export { help } from "./render-flags.js";

/** A bar for each motion, if there is a terminal to show it. */
class Progress {
  #bar: SingleBar | undefined;

  show({ motion, done, total }: RenderProgress): void {
    if (!this.#bar) {
      this.#bar = progressBar({
        format: (_, { progress, value, total, eta }) => {
          const bar = "█".repeat(Math.round(progress * 30)).padEnd(30, "░");
          return `${bar} ${value}/${total} frames, ${eta} s left: ${harmless(basename(motion))}`;
        },
        etaBuffer: 100,
      });
      this.#bar.start(total, 0);
    }
    this.#bar.update(done);
  }

  clear(): void {
    this.#bar?.stop();
    this.#bar = undefined;
  }
}

function report(result: RenderResult, seconds: number): void {
  warn(result.motion, result.warnings);
  if (result.status === "failed") {
    complainOf(result.error);
  } else if (result.status === "skipped") {
    say(`${result.folder}: skipped, since it is already finished`);
  } else {
    say(`${result.folder}: ${counted(result.frames, "frame")} in ${seconds.toFixed(1)} s`);
  }
}

export async function run(args: string[]): Promise<void> {
  await initRendering();
  const { motions, settings } = readRenderFlags(args);
  // Before the handlers, which could not run while it waits for a pipe.
  const batch = await prepareBatch(motions, settings);
  const stop = new AbortController();
  for (const signal of STOPPING_SIGNALS) process.once(signal, () => stop.abort(signal));
  const progress = new Progress();
  const watched = { ...settings, signal: stop.signal, onProgress: progress.show.bind(progress) };
  const failed: string[] = [];
  let start = performance.now();
  try {
    for await (const result of renderEach(batch, watched)) {
      progress.clear();
      report(result, (performance.now() - start) / 1000);
      start = performance.now();
      if (result.status === "failed") failed.push(result.motion);
    }
  } catch (error) {
    progress.clear();
    if (!stop.signal.aborted) throw error;
    complain("marrow: stopped. Finished motions are kept, and the same command does the rest.");
    process.exit(128 + constants.signals[stop.signal.reason as "SIGINT"]);
  }
  if (motions.length !== 1) {
    say(`${motions.length - failed.length} of ${counted(motions.length, "motion")} finished.`);
  }
  if (failed.length > 0)
    throw new MarrowError("batch-failed", `not rendered: ${failed.join(", ")}`);
}
