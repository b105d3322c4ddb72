import { init } from "../../render/native.js";
import { serve } from "../thread.js";
import type { Actor } from "./actor.js";
import { Cast } from "./cast.js";
import { createActor } from "./create-actor.js";
import { FrameMaker, type FrameResult } from "./frame.js";
import type { Casting, Request } from "./pool.js";

// A failure to load is reported when the actor is made, and that one when a job needs it.
const loaded = init().catch(() => {});
const actors = new Map<string, Promise<Actor>>();
let maker: FrameMaker | undefined;

async function recast({ key, actorData }: Casting): Promise<void> {
  const earlier = actors.get(key);
  actors.delete(key);
  if (actorData) await actors.set(key, createActor(actorData)).get(key);
  else (await earlier)?.dispose();
}

void serve<Request, FrameResult>(
  async (request) => {
    await loaded;
    if ("key" in request) await recast(request);
    if ("job" in request) {
      const { performances, frames, stage } = request.job;
      maker = undefined;
      const own = await Promise.all(performances.map(({ key }) => actors.get(key)!));
      maker = new FrameMaker(new Cast(own, performances, frames, stage), request.job);
    }
    return "frame" in request ? maker?.make(request.frame) : undefined;
  },
  ({ pixels }) => Object.values(pixels ?? {}),
);
