// Loads a body model in a fresh process, and prints the rise in peak resident size, in kB.
import { readFileSync } from "node:fs";

import { BodyModel, init } from "marrow-motion/body";

import { peakKilobytes } from "./report-cost.mjs";

const idle = peakKilobytes();
await init();
new BodyModel(readFileSync(process.argv[2])).dispose();
console.log(peakKilobytes() - idle);
