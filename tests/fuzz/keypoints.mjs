// usage: node keypoints.mjs SECONDS FINDING_PREFIX
// The readers of keypoints are TypeScript, which libFuzzer cannot see into, so they get seeded
// mutation. The fit behind them is the target `person`.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";

import { init, MarrowError } from "marrow-motion";
import { open } from "marrow-motion/io";

import { seededRandom } from "../support/assertions.mjs";
import { bareFiles, namedFiles } from "../support/keypoint-files.mjs";
import { LAYOUTS, nested, performance as perform } from "../support/keypoints.mjs";

const SCRAPS = [
  ...'{}[]",;:|#-.e09\t\n\r \0',
  "e999",
  "null",
  "NaN",
  "[]",
  "{}",
  '"__proto__":{},',
  "x",
  "_z",
  "1e9",
  "frame",
  "true",
];
const SLOWEST_MS = 5000;

await init();
const random = seededRandom(1);
const below = (bound) => Math.floor(random() * bound);
const pick = (items) => items[below(items.length)];

function changed(text) {
  // Headers are short, and say most.
  const at = below(pick([200, text.length + 1]));
  const from = below(text.length);
  const scrap = pick([pick(SCRAPS), pick(SCRAPS), "", text.slice(from, from + below(200))]);
  if (random() < 0.15) return text.replaceAll(text.slice(at, at + 1 + below(4)), pick(SCRAPS));
  return text.slice(0, at) + scrap + text.slice(at + pick([0, 0, 1, below(20), below(500)]));
}

/** Whether the file is accepted. Throws on a broken promise. */
async function run(bytes, fileName) {
  const start = performance.now();
  const opened = await open(bytes, { fileName, repair: random() < 0.3 }).catch((error) => {
    assert.ok(
      error instanceof MarrowError && !["internal", "bad-argument"].includes(error.code),
      error,
    );
  });
  assert.ok(performance.now() - start < SLOWEST_MS, "a small file is quick");
  for (const { rotations, translations } of opened?.clips ?? [])
    assert.ok(
      rotations.every(Number.isFinite) && translations.every(Number.isFinite),
      "a clip is finite",
    );
  return opened !== undefined;
}

const frames = nested(perform(3), LAYOUTS.coco, (point) =>
  point.multiplyScalar(1000).round().divideScalar(1000),
);
const seeds = Object.entries({ ...namedFiles(frames, LAYOUTS.coco, 20), ...bareFiles(frames) }).map(
  ([name, file]) => [name, Buffer.from(file).toString("latin1")],
);
const pool = [...seeds];
const [seconds, prefix] = process.argv.slice(2);
let [runs, accepted] = [0, 0];
for (; process.cpuUsage().user < seconds * 1e6; runs++) {
  const [name, before] = pick(pick([seeds, pool]));
  const text = changed(before);
  const bytes = Buffer.from(text, "latin1");
  try {
    if (await run(bytes, name)) pool[accepted++ % 500] = [name, text];
  } catch (error) {
    writeFileSync(`${prefix}run-${runs}-${name}`, bytes);
    throw error;
  }
}
console.log(`Done ${runs} runs, of which ${accepted} were accepted`);
