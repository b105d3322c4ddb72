import { idlest, type Reply, resultOf, Thread } from "../thread.js";
import type { FrameJob, FrameResult } from "./frame.js";
import type { ActorData } from "./actor.js";

/** With data it makes the actor of that key, and without it lets that one go. */
export interface Casting {
  key: string;
  actorData?: ActorData;
}

export type Request = Casting | { job: FrameJob } | { frame: number };

// Enough to keep a worker busy while its last frame is passed on, and no more in memory.
const FRAMES_AHEAD = 3;
// A frame leaves little garbage, so a small nursery costs no time.
const YOUNG_HEAP_MB = 4;

/** Threads that each hold the actors, and draw whichever frame is next. */
export class FramePool {
  readonly #workers: Thread<Request, FrameResult>[];

  /** Threads take a while to start, so this is best made before the character is read. */
  constructor(private readonly size: number) {
    this.#workers = Array.from(
      { length: size },
      () => new Thread(new URL("./worker.js", import.meta.url), YOUNG_HEAP_MB),
    );
  }

  /** A failure shows in the first job that needs the actor. */
  tell(casting: Casting): void {
    for (const worker of this.#workers) void worker.ask(casting);
  }

  /** Each frame's result, in order. However it ends, no thread is still writing by then. */
  async *frames(job: FrameJob): AsyncGenerator<FrameResult> {
    const count = job.frames;
    const pending = this.#workers.map((worker) => worker.ask({ job }));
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
