// Opens an FBX in a fresh process, and prints the time and the rise in peak resident size.
import { readFileSync } from "node:fs";

import { peakKilobytes } from "./report-cost.mjs";

const [who, path] = process.argv.slice(2);
const [idle, start] = [peakKilobytes(), performance.now()];
const bytes = readFileSync(path);
if (who === "three") {
  const { FBXLoader } = await import("three/addons/loaders/FBXLoader.js");
  new FBXLoader().parse(bytes.buffer, "");
} else {
  await (await import("marrow-motion/io")).open(bytes);
}
console.log(JSON.stringify({ ms: performance.now() - start, kilobytes: peakKilobytes() - idle }));
