import { init } from "../../render/native.js";
import { serve } from "../thread.js";
import type { Actor } from "./actor.js";
import { createActor } from "./create-actor.js";
import { FrameMaker, type FrameResult } from "./frame.js";
import type { Request } from "./pool.js";

// A failure to load is reported when the actor is made.
const loaded = init().catch(() => {});
let actor: Actor | undefined;
let maker: FrameMaker | undefined;

void serve<Request, FrameResult>(
  async (request) => {
    await loaded;
    if ("actorData" in request) actor = await createActor(request.actorData);
    if ("job" in request && actor) maker = new FrameMaker(actor, request.job);
    return "frame" in request ? maker?.make(request.frame) : undefined;
  },
  ({ pixels }) => Object.values(pixels ?? {}),
);
