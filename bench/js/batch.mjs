// Many files on one core and on two, and an hour's capture. Each command runs in a fresh process.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";

import { readBvh, sliceClip } from "marrow-motion";
import { save } from "marrow-motion/io";
import { mannequin, sampleWalkBvh, writeBvh } from "marrow-motion/tools";

import { MARROW } from "../../tests/support/environment.mjs";
import { longBvhLines } from "../../tests/support/long-bvh.mjs";
import { printRatio, printRow } from "./measure.mjs";

const FILES = 2000;
const HOUR_FRAMES = 3600 * 120;

/** `cores` is a list for taskset. */
function convert(folder, line, cores) {
  const env = { ...process.env, MARROW_COST_FILE: join(folder, "cost.json") };
  const hook = new URL("report-cost.mjs", import.meta.url).href;
  const command = [process.execPath, "--import", hook, MARROW, "convert", ...line.split(" ")];
  const [program, ...args] = cores ? ["taskset", "-c", cores, ...command] : command;
  const start = performance.now();
  execFileSync(program, args, { cwd: folder, env, stdio: ["ignore", "ignore", "inherit"] });
  const { megabytes } = JSON.parse(fs.readFileSync(env.MARROW_COST_FILE, "utf8"));
  return { ms: performance.now() - start, megabytes };
}

function hashOf(folder) {
  const hash = createHash("sha256");
  for (const name of fs.readdirSync(folder).sort())
    hash.update(fs.readFileSync(join(folder, name)));
  return hash.digest("hex");
}

function printMemory(work, { ms, megabytes }, most) {
  const verdict = most ? `under ${most} MB${megabytes > most ? " MISSED" : ""}` : "";
  printRow(work, "", "", `${Math.round(megabytes)} MB in ${(ms / 1000).toFixed(1)} s`, "", verdict);
}

function benchFiles(folder) {
  const walk = readBvh(sampleWalkBvh());
  fs.mkdirSync(join(folder, "in"));
  for (let i = 0; i < FILES; i++)
    fs.writeFileSync(
      join(folder, "in", `${i}.bvh`),
      writeBvh(sliceClip(walk, i % 20, 100 + (i % 19))),
    );
  const line = (out) => `in --character hero.glb --no-mesh --to glb --out-dir ${out}`;
  const [one, two] = [convert(folder, line("one"), "0"), convert(folder, line("two"), "0,1")];
  assert.equal(hashOf(join(folder, "two")), hashOf(join(folder, "one")));
  printRatio(`${FILES} files onto the mannequin, on two cores`, "one core", one.ms, two.ms, 1.7);
  printMemory("The same: peak memory", two);
  printMemory("A tenth of the files", convert(folder, `${line("few")} --shard 1/10`, "0,1"));
}

async function benchHour(folder) {
  await pipeline(longBvhLines(HOUR_FRAMES), fs.createWriteStream(join(folder, "hour.bvh")));
  const size = Math.round(fs.statSync(join(folder, "hour.bvh")).size / 1e6);
  const part = convert(folder, "hour.bvh part.glb --character hero.glb --start 10 --end 20");
  printMemory(`Ten seconds of an hour's BVH of ${size} MB`, part, 300);
  printMemory(
    "All of it, onto the mannequin",
    convert(folder, "hour.bvh all.glb --character hero.glb"),
    2000,
  );
  printMemory("All of it, as itself", convert(folder, "hour.bvh own.glb"), 2000);
}

export async function run() {
  const folder = fs.mkdtempSync(join(tmpdir(), "marrow-bench-"));
  try {
    fs.writeFileSync(join(folder, "hero.glb"), await save({ character: mannequin() }, "glb"));
    benchFiles(folder);
    await benchHour(folder);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
