import { Worker } from "node:worker_threads";

import { MarrowError, messageOf } from "../../core/error.js";
import type { FrameJob, FrameResult } from "./frame.js";
import type { ActorData } from "./actor.js";

export type Request = { actorData: ActorData } | { job: FrameJob } | { frame: number };
export type Reply = { result?: FrameResult } | { error: Pick<MarrowError, "code" | "message"> };

// Enough to keep a worker busy while its last frame is passed on, and no more in memory.
const FRAMES_AHEAD = 3;
// A frame leaves little garbage, so a small nursery costs no time.
const YOUNG_HEAP_MB = 4;
// V8 would reserve far more for its compiled code, and it aborts where ulimit -v leaves no room.
const CODE_RANGE_MB = 32;

/** A thread that answers requests in order. */
class FrameWorker {
  readonly #thread: Worker;
  readonly #waiting: ((reply: Reply) => void)[] = [];
  #death: Reply | undefined;

  constructor() {
    this.#thread = new Worker(new URL("./worker.js", import.meta.url), {
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB, codeRangeSizeMb: CODE_RANGE_MB },
    });
    this.#thread.on("message", (reply: Reply) => this.#waiting.shift()?.(reply));
    this.#thread.on("error", (cause) => {
      const message = `a render thread stopped: ${messageOf(cause)}`;
      const death = (this.#death = { error: { code: "internal" as const, message } });
      for (const answer of this.#waiting.splice(0)) answer(death);
    });
  }

  get load(): number {
    return this.#waiting.length;
  }

  ask(request: Request): Promise<Reply> {
    if (this.#death) return Promise.resolve(this.#death);
    this.#thread.postMessage(request);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  async close(): Promise<void> {
    await this.#thread.terminate();
  }
}

function resultOf(reply: Reply): FrameResult | undefined {
  if ("error" in reply) throw new MarrowError(reply.error.code, reply.error.message);
  return reply.result;
}

/** Threads that each hold the actor, and draw whichever frame is next. */
export class FramePool {
  readonly #workers: FrameWorker[];
  #loadReplies: Promise<Reply>[] = [];

  /** Threads take a while to start, so this is best made before the character is read. */
  constructor(private readonly size: number) {
    this.#workers = Array.from({ length: size }, () => new FrameWorker());
  }

  load(actorData: ActorData): void {
    this.#loadReplies = this.#workers.map((worker) => worker.ask({ actorData }));
  }

  /** Each frame's result, in order. However it ends, no thread is still writing by then. */
  async *frames(job: FrameJob, count: number): AsyncGenerator<FrameResult> {
    const pending = [...this.#loadReplies, ...this.#workers.map((worker) => worker.ask({ job }))];
    try {
      for (let frame = 0; frame < count || pending.length > 0;) {
        for (; frame < count && pending.length < this.size * FRAMES_AHEAD; frame++) {
          const idlest = this.#workers.reduce((a, b) => (b.load < a.load ? b : a));
          pending.push(idlest.ask({ frame }));
        }
        const result = resultOf(await (pending.shift() as Promise<Reply>));
        if (result) yield result;
      }
    } finally {
      await Promise.all(pending);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#workers.splice(0).map((worker) => worker.close()));
  }
}
