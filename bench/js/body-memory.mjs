// Loads a body model in a fresh process, and prints the rise in peak resident size, in kB.
import { readFileSync } from "node:fs";

import { BodyModel, init } from "marrow-motion/body";

function peak() {
  if (process.platform !== "linux") return process.resourceUsage().maxRSS;
  return parseInt(readFileSync("/proc/self/status", "utf8").split("VmHWM:")[1]);
}

const idle = peak();
await init();
new BodyModel(readFileSync(process.argv[2])).dispose();
console.log(peak() - idle);
