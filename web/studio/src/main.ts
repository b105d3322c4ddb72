import { init } from "marrow-motion/three";

import { failureOf } from "./model.js";
import { ConverterPage } from "./page.js";
import { showProblem } from "./ui/notices.js";

async function start(): Promise<void> {
  if (!document.createElement("canvas").getContext("webgl2"))
    throw new Error("it needs WebGL 2. Turn on graphics acceleration, or use another browser.");
  await init();
  await new ConverterPage().start();
}

start().catch((error) => showProblem({ name: "The page could not start", ...failureOf(error) }));
