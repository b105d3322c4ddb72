import { MarrowError } from "../core/error.js";
import type { Job } from "./jobs.js";
import { progressBar } from "./progress-bar.js";
import { complainOf, counted, say } from "./terminal.js";

/**
 * Runs every job, whichever fail, with a progress bar if there is a terminal to show it.
 * A job returns how to print its report, so that the bar can first make way for it.
 */
export async function runBatch(jobs: Job[], run: (job: Job) => Promise<() => void>): Promise<void> {
  const failed: string[] = [];
  for (const [done, job] of jobs.entries()) {
    // A bar goes back to the line that it began on, so each stretch without text has its own.
    const bar = progressBar({ format: "[{bar}] {value}/{total} files" });
    let print: () => void;
    bar.start(jobs.length, done);
    try {
      print = await run(job);
    } catch (error) {
      if (!(error instanceof MarrowError)) throw error;
      failed.push(job.input);
      print = () => complainOf(error);
    } finally {
      bar.stop();
    }
    print();
  }
  say(`Converted ${jobs.length - failed.length} of ${counted(jobs.length, "file")}.`);
  if (failed.length > 0) {
    throw new MarrowError("batch-failed", `not converted: ${failed.join(", ")}`);
  }
}
