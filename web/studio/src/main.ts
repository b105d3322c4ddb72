import { init } from "marrow-motion/three";

import { failureOf } from "./model.js";
import { Studio } from "./studio.js";
import { showProblem } from "./ui/notices.js";

async function start(): Promise<void> {
  await init();
  await new Studio().start();
}

start().catch((error) => showProblem({ name: "The Studio could not start", ...failureOf(error) }));
