import { idlest, type Reply, resultOf, Thread } from "../thread.js";
import type { FrameJob, FrameResult } from "./frame.js";
import type { ActorData } from "./actor.js";

export type Request = { actorData: ActorData } | { job: FrameJob } | { frame: number };

// Enough to keep a worker busy while its last frame is passed on, and no more in memory.
const FRAMES_AHEAD = 3;
// A frame leaves little garbage, so a small nursery costs no time.
const YOUNG_HEAP_MB = 4;

/** Threads that each hold the actor, and draw whichever frame is next. */
export class FramePool {
  readonly #workers: Thread<Request, FrameResult>[];
  #loadReplies: Promise<Reply<FrameResult>>[] = [];

  /** Threads take a while to start, so this is best made before the character is read. */
  constructor(private readonly size: number) {
    this.#workers = Array.from(
      { length: size },
      () => new Thread(new URL("./worker.js", import.meta.url), YOUNG_HEAP_MB),
    );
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
          pending.push(idlest(this.#workers).ask({ frame }));
        }
        const result = resultOf(await (pending.shift() as Promise<Reply<FrameResult>>));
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
