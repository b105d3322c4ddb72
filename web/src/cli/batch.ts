import { clearLine, cursorTo } from "node:readline";

import { SingleBar } from "cli-progress";

import { MarrowError } from "../core/error.js";
import type { Job } from "./jobs.js";
import { complainOf, counted, say } from "./terminal.js";

/**
 * Runs every job, whichever fail, with a progress bar if there is a terminal to show it.
 * A job returns what to print, so that the bar can make way for it.
 */
export function runBatch(jobs: Job[], run: (job: Job) => () => void): void {
  const bar = new SingleBar({
    format: "{bar} {value}/{total} files, {eta_formatted} left",
    barsize: 30,
    clearOnComplete: true,
    forceRedraw: true,
    linewrap: true,
  });
  const failed: string[] = [];
  bar.start(jobs.length, 0);
  for (const job of jobs) {
    let print: () => void;
    try {
      print = run(job);
    } catch (error) {
      if (!(error instanceof MarrowError)) {
        bar.stop();
        throw error;
      }
      failed.push(job.input);
      print = () => complainOf(error);
    }
    if (bar.isActive) {
      cursorTo(process.stderr, 0);
      clearLine(process.stderr, 0);
    }
    print();
    bar.increment();
    if (bar.isActive) bar.render();
  }
  bar.stop();
  say(`Converted ${jobs.length - failed.length} of ${counted(jobs.length, "file")}.`);
  if (failed.length > 0)
    throw new MarrowError("batch-failed", `not converted: ${failed.join(", ")}`);
}
