// usage: npm run bench [-- SUITE...]
import { cpus } from "node:os";

import { init } from "marrow-motion/tools";
import { REVISION } from "three";

import { printHeader } from "./measure.mjs";

const SUITES = [
  "conversion",
  "fbx",
  "skinning",
  "drop-in",
  "three",
  "player",
  "retargeting",
  "compression",
  "batch",
  "bodies",
  "gradients",
  "ik",
  "keypoints",
  "rendering",
  "growth",
  "contacts",
];

await init();
console.log(`${cpus()[0].model}, Node ${process.versions.node}, three r${REVISION}, one thread\n`);
printHeader();
const wanted = process.argv.slice(2);
for (const name of SUITES.filter((suite) => wanted.length === 0 || wanted.includes(suite))) {
  await (await import(`./${name}.mjs`)).run();
}
