// usage: node camera-record.mjs SECONDS FINDING_PREFIX
// The camera record's parser is TypeScript, which libFuzzer cannot see into, so it gets seeded
// mutation: of fields, of text, and again of whatever was accepted.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";

import * as marrow from "marrow-motion";

import { seededRandom } from "../support/assertions.mjs";

const POOL_SIZE = 500;
const NUMBERS = [0, 0.5, 1, 180, 179.99999999999997, 32768, 32769, 1e-9, 5e-324, 1e12, 1.7e308];
const OTHERS = [undefined, null, true, "", "1", "x", "\u001b[2J", [], [[]], {}, { length: 4 }];
const SCRAPS = [...'{}[]",:-.e09\\\0\ufeff', "e999", "e-999", "null", '"__proto__":{},'];

const random = seededRandom(1);
const below = (bound) => Math.floor(random() * bound);
const pick = (items) => items[below(items.length)];
const isContainer = (value) => typeof value === "object" && value !== null;

function changeField(text) {
  const record = JSON.parse(text.trim());
  let holder = record;
  let key = pick(Object.keys(holder));
  while (isContainer(holder[key]) && random() < 0.8) {
    holder = holder[key];
    key = pick(Object.keys(holder)) ?? 0;
  }
  const number = pick(NUMBERS) * pick([1, -1, random()]);
  holder[key] = pick([number, number, pick(OTHERS), structuredClone(pick(Object.values(record)))]);
  return JSON.stringify(record);
}

function changeText(text) {
  const at = below(text.length + 1);
  const from = below(text.length);
  const scrap = pick([pick(SCRAPS), pick(SCRAPS), "", text.slice(from, from + below(40))]);
  return text.slice(0, at) + scrap + text.slice(at + pick([0, 1, below(20), text.length]));
}

/** Whether the record is accepted. Throws on a broken promise. */
function run(text) {
  let camera;
  try {
    camera = marrow.cameraFromRecord(text);
  } catch (error) {
    assert.ok(error instanceof marrow.MarrowError && error.code === "bad-camera", error);
    // Any other cause is a slip of ours, wrapped.
    assert.ok(
      error.cause instanceof marrow.MarrowError || error.cause instanceof SyntaxError,
      error,
    );
    return false;
  }
  const numbers = [camera.fx, camera.fy, ...camera.worldToCameraCv.flat()];
  assert.ok(numbers.every(Number.isFinite), "a camera is finite");
  const written = JSON.stringify(marrow.cameraToRecord(camera));
  assert.equal(JSON.stringify(marrow.cameraToRecord(marrow.cameraFromRecord(written))), written);
  marrow.projectPoints([0, 1, 0], camera);
  return true;
}

await marrow.init();
const whole = marrow.cameraToRecord(marrow.fitCameraToPoints([0, 0, 0, 1, 2, 0.5]));
const { width, height, fovDeg, position, yaw, pitch } = whole;
const seeds = [whole, { width, height, fovDeg, position, yaw, pitch }].map((seed) =>
  JSON.stringify(seed),
);
const pool = [...seeds];
const [seconds, prefix] = process.argv.slice(2);
let runs = 0;
let accepted = 0;
for (; process.cpuUsage().user < seconds * 1e6; runs++) {
  const text = pick([changeField, changeField, changeText])(pick(pick([seeds, pool, pool])));
  try {
    if (run(text)) pool[accepted++ % POOL_SIZE] = text;
  } catch (error) {
    writeFileSync(`${prefix}run-${runs}`, text);
    throw error;
  }
}
console.log(`Done ${runs} runs, of which ${accepted} were accepted`);
