import { constants } from "node:os";
import { basename } from "node:path";

import type { SingleBar } from "cli-progress";
import { init, MarrowError } from "marrow-motion";
import {
  motionFiles,
  planRender,
  planScene,
  type RenderProgress,
  type RenderResult,
  type SceneOptions,
} from "marrow-motion/node";

import { progressBar } from "./progress-bar.js";
import { readRenderFlags } from "./render-flags.js";
import { complain, complainOf, counted, harmless, say, UsageError, warn } from "./terminal.js";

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
  // Here --fps is the video's rate.
  warn(
    result.motion,
    result.warnings.map((each) => ({
      ...each,
      message: each.message.replace("give --fps", "give --source-fps"),
    })),
  );
  if (result.status === "failed") {
    complainOf(result.error);
  } else if (result.status === "skipped") {
    say(`${result.folder}: skipped, since it is already finished`);
  } else {
    say(`${result.folder}: ${counted(result.frames, "frame")} in ${seconds.toFixed(1)} s`);
  }
}

export async function run(args: string[]): Promise<void> {
  await init();
  const { paths, scene, options } = readRenderFlags(args);
  const stop = new AbortController();
  const progress = new Progress();
  let start = 0;
  const files = await motionFiles(paths, { except: options.rig });
  const all: SceneOptions = {
    ...options,
    signal: stop.signal,
    // No sooner, since a handler could not run while the character is awaited from a pipe.
    onStart() {
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
        process.once(signal, () => stop.abort(signal));
      start = performance.now();
    },
    onProgress: (state) => progress.show(state),
    onResult(result) {
      progress.clear();
      report(result, (performance.now() - start) / 1000);
      start = performance.now();
    },
  };
  const plan = await (scene === undefined ? planRender(files, all) : planScene(scene, all)).catch(
    (error: unknown) => {
      // Whatever is refused before any motion is read came from the command line.
      throw error instanceof MarrowError &&
        !["bad-bone-map", "bad-scene", "init-failed"].includes(error.code)
        ? new UsageError(error.message)
        : error;
    },
  );
  const results = await plan.run().catch((error: unknown) => {
    progress.clear();
    if (!stop.signal.aborted) throw error;
    complain("marrow: stopped. Finished motions are kept, and the same command does the rest.");
    return process.exit(128 + constants.signals[stop.signal.reason as "SIGINT"]);
  });
  const { motions } = plan;
  const failed = results.filter(({ status }) => status === "failed").map(({ motion }) => motion);
  if (motions.length !== 1) {
    say(
      `${motions.length - failed.length} of ${counted(motions.length, scene === undefined ? "motion" : "sample")} finished.`,
    );
  }
  if (failed.length > 0)
    throw new MarrowError("batch-failed", `not rendered: ${failed.join(", ")}`);
}
