import type { Reply, Report } from "./model.js";
import type { Jobs } from "./worker/index.js";

type Arguments<Name extends keyof Jobs> =
  Parameters<Jobs[Name]> extends [unknown, ...infer Rest] ? Rest : never;

export class Cancelled extends Error {}

interface Waiting {
  resolve(result: never): void;
  reject(error: Error): void;
}

/** Runs jobs in one worker, in order. */
export class JobRunner {
  #worker: Worker | undefined;
  #waiting: Waiting[] = [];

  constructor(private readonly onProgress: Report) {}

  run<Name extends keyof Jobs>(
    name: Name,
    ...args: Arguments<Name>
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    if (this.#waiting.length === 0) this.onProgress("Working", 0);
    return new Promise((resolve, reject) => {
      (this.#worker ??= this.#start()).postMessage({ name, args });
      this.#waiting.push({ resolve, reject });
    });
  }

  /** A call into wasm cannot be interrupted, so the worker ends, and the next job starts another. */
  cancel(reason: Error = new Cancelled()): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const job of this.#waiting.splice(0)) job.reject(reason);
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker/index.ts", import.meta.url), { type: "module" });
    worker.onerror = ({ message }) =>
      this.cancel(new Error(`the worker stopped: ${message ?? "it did not load"}.`));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (worker !== this.#worker) return;
      if ("progress" in data) return this.onProgress(...data.progress);
      const job = this.#waiting.shift();
      if ("result" in data) job?.resolve(data.result as never);
      else job?.reject(Object.assign(new Error(), data.failure));
    };
    return worker;
  }
}

/** Runs `work` one at a time. Calls that come while it runs become a single further run. */
export function coalesced(work: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let queued = false;
  return () => {
    if (queued) return last;
    queued = true;
    const next = (): Promise<void> => {
      queued = false;
      return work();
    };
    return (last = last.then(next, next));
  };
}
