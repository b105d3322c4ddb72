import { init } from "marrow-motion/tools";

import { failureOf, type Reply, type Report } from "../model.js";
import { modelOf } from "./characters.js";
import { convert } from "./convert.js";
import { encode } from "./encode.js";
import { fit } from "./fit.js";
import { sort } from "./sort.js";

const JOBS = { sort, convert, model: modelOf, fit, encode };
export type Jobs = typeof JOBS;

interface Request {
  name: keyof Jobs;
  args: unknown[];
}

const send = (reply: Reply, transfer: ArrayBuffer[] = []): void => postMessage(reply, { transfer });

function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === "object" && value ? Object.values(value).flatMap(buffersIn) : [];
}

async function run({ name, args }: Request): Promise<void> {
  try {
    await init();
    const job = JOBS[name] as (report: Report, ...args: unknown[]) => Promise<unknown>;
    // Copied here and handed over, because an array that is not handed over is copied by the page.
    const result = structuredClone(await job((...progress) => send({ progress }), ...args));
    send({ result }, [...new Set(buffersIn(result))]);
  } catch (error) {
    send({ failure: failureOf(error) });
  }
}

let queue = Promise.resolve();
addEventListener("message", ({ data }: MessageEvent<Request>) => {
  queue = queue.then(() => run(data));
});
