import { on } from "node:events";
import { type MessagePort, parentPort, Worker } from "node:worker_threads";

import { MarrowError, messageOf } from "../core/error.js";

export type Reply<Result> = { result?: Result } | { error: Pick<MarrowError, "code" | "message"> };

// V8 would reserve far more for its compiled code, and it aborts where ulimit -v leaves no room.
const CODE_RANGE_MB = 32;

/** A thread that answers requests in order. */
export class Thread<Request, Result> {
  readonly #worker: Worker;
  readonly #waiting: ((reply: Reply<Result>) => void)[] = [];
  #death: Reply<Result> | undefined;

  constructor(script: URL, youngHeapMb: number) {
    this.#worker = new Worker(script, {
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: youngHeapMb, codeRangeSizeMb: CODE_RANGE_MB },
    });
    this.#worker.on("message", (reply: Reply<Result>) => this.#waiting.shift()?.(reply));
    this.#worker.on("error", (cause) => {
      const message = `a thread stopped: ${messageOf(cause)}`;
      const death = (this.#death = { error: { code: "internal" as const, message } });
      for (const answer of this.#waiting.splice(0)) answer(death);
    });
  }

  get load(): number {
    return this.#waiting.length;
  }

  ask(request: Request): Promise<Reply<Result>> {
    if (this.#death) return Promise.resolve(this.#death);
    this.#worker.postMessage(request);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }
}

export const idlest = <T extends { load: number }>(threads: T[]): T =>
  threads.reduce((a, b) => (b.load < a.load ? b : a));

export function resultOf<Result>(reply: Reply<Result>): Result | undefined {
  if ("error" in reply) throw new MarrowError(reply.error.code, reply.error.message);
  return reply.result;
}

/** The thread's own side. The arrays that `movedOf` names are handed over, not copied. */
export async function serve<Request, Result>(
  answer: (request: Request) => Promise<Result | undefined>,
  movedOf: (result: Result) => ArrayBufferView[],
): Promise<void> {
  const port = parentPort as MessagePort;
  for await (const [request] of on(port, "message") as AsyncIterable<[Request]>) {
    try {
      const result = await answer(request);
      const moved = (result ? movedOf(result) : []).map(({ buffer }) => buffer as ArrayBuffer);
      port.postMessage((result ? { result } : {}) satisfies Reply<Result>, moved);
    } catch (error) {
      const code = error instanceof MarrowError ? error.code : "internal";
      port.postMessage({ error: { code, message: messageOf(error) } } satisfies Reply<Result>);
    }
  }
}
