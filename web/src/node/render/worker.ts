import { on } from "node:events";
import { type MessagePort, parentPort } from "node:worker_threads";

import { MarrowError, messageOf } from "../../core/error.js";
import { init } from "../../render/native.js";
import { FrameMaker } from "./frame.js";
import type { Actor } from "./actor.js";
import { createActor } from "./create-actor.js";
import type { Reply, Request } from "./pool.js";

async function serve(port: MessagePort): Promise<void> {
  const requests = on(port, "message") as AsyncIterable<[Request]>;
  // A failure to load is reported when the actor is made.
  await init().catch(() => {});
  let actor: Actor | undefined;
  let maker: FrameMaker | undefined;
  for await (const [request] of requests) {
    try {
      if ("actorData" in request) actor = await createActor(request.actorData);
      if ("job" in request && actor) maker = new FrameMaker(actor, request.job);
      const result = "frame" in request ? maker?.make(request.frame) : undefined;
      const pixels = Object.values(result?.pixels ?? {}).map(({ buffer }) => buffer as ArrayBuffer);
      port.postMessage((result ? { result } : {}) satisfies Reply, pixels);
    } catch (error) {
      const code = error instanceof MarrowError ? error.code : "internal";
      port.postMessage({ error: { code, message: messageOf(error) } } satisfies Reply);
    }
  }
}

void serve(parentPort as MessagePort);
