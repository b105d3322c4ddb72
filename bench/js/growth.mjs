// Each command at its usual size and at ten times that, in a fresh process.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

import * as marrow from "marrow-motion";
import { sampleWalkBvh, writeBvh } from "marrow-motion/tools";

import { ROOT } from "../../tests/support/environment.mjs";
import { generatedSmplx } from "../../tests/support/generated-body.mjs";
import { madeUpRecording, packFiles } from "../../tests/support/made-up-pack.mjs";
import { printRow } from "./measure.mjs";

const REPEATS = 3;
const SMALLEST = 8;
// Ten would be linear. Caches, and buffers that grow in steps, add a little.
const MOST_GROWTH = 15;
// Starting varies by this much, with how far the wasm has been compiled in the background.
const NOISE_MS = 50;

function walkOf(frameCount) {
  const walk = marrow.readBvh(sampleWalkBvh());
  const looped = (values) =>
    new Float64Array((values.length / walk.frameCount) * frameCount).map(
      (_, i) => values[i % values.length],
    );
  const [rotations, translations] = [walk.rotations, walk.translations].map(looped);
  return { ...walk, frameCount, rotations, translations };
}

function keypoints(frames, points, names) {
  const pts3d = { data: points, shape: [frames, names.length, 3] };
  return marrow.writeNpz({ pts3d, point_names: { data: names } });
}

const INPUTS = {
  "in.bvh": (frames) => writeBvh(walkOf(frames)),
  "take.npz": (frames) => marrow.writeTake(marrow.clipToTake(walkOf(frames)).take),
  "person.npz": (frames) => {
    const walk = walkOf(frames);
    return keypoints(frames, marrow.jointPositions(walk), walk.jointNames);
  },
  "animal.npz": (frameCount) => {
    const { points, pointNames } = madeUpRecording({ frameCount });
    return keypoints(frameCount, points, pointNames);
  },
};

/** The usual frames, and the command line, whose second word is its input. */
const COMMANDS = [
  [2400, "convert in.bvh out.npz"],
  [2400, "convert in.bvh out.npz --cleanup video"],
  [2400, "convert take.npz out.glb"],
  [2400, "convert in.bvh out.bvh"],
  [2400, "inspect in.bvh"],
  [2400, "inspect take.npz"],
  [120, "render take.npz --out out --no-video --force --workers 1"],
  [48, "render in.bvh --out out --force --workers 1 --extras all"],
  [240, "skin in.bvh --body body --out skin.npz"],
  [300, "fit person.npz --plan walk.bvh --out fit.bvh"],
  [1000, "fit animal.npz --model pack --out fit.npz --plot out.svg"],
];

function writeModels(folder) {
  const files = [
    ["walk.bvh", sampleWalkBvh()],
    ["body/SMPLX_NEUTRAL.npz", marrow.writeNpz(generatedSmplx(10_475, { directions: 20 }))],
    ...Object.entries(packFiles()).map(([path, content]) => [join("pack", path), content]),
  ];
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** The least of a few runs. Time is the processor's, which other work disturbs less. */
function cost(folder, line, frames) {
  const args = line.split(" ");
  writeFileSync(join(folder, args[1]), INPUTS[args[1]](frames));
  const report = join(folder, "cost.json");
  const command = [
    "--import",
    join(ROOT, "bench/js/report-cost.mjs"),
    join(ROOT, "dist/cli/marrow.js"),
  ];
  const runs = Array.from({ length: REPEATS }, () => {
    const env = { ...process.env, MARROW_COST_FILE: report };
    execFileSync(process.execPath, [...command, ...args], { cwd: folder, env, stdio: "pipe" });
    return JSON.parse(readFileSync(report));
  });
  const least = (key) => Math.min(...runs.map((each) => each[key]));
  return { ms: least("ms"), megabytes: least("megabytes") };
}

function printGrowth(work, frames, usual, large, unit) {
  const growth = large / usual;
  printRow(
    `${work}, ${frames * 10} frames`,
    `${frames} frames`,
    `${usual.toFixed(0)} ${unit}`,
    `${large.toFixed(0)} ${unit}`,
    `${growth.toFixed(1)}×`,
    `under ${MOST_GROWTH}×${growth < MOST_GROWTH ? "" : " MISSED"}`,
  );
}

export function run() {
  const folder = mkdtempSync(join(tmpdir(), "marrow-"));
  try {
    writeModels(folder);
    for (const [frames, line] of COMMANDS) {
      const [base, usual, large] = [SMALLEST, frames, frames * 10].map((n) =>
        cost(folder, line, n),
      );
      // Start-up would hide a growth that is worse than linear, so its time is taken off both.
      const [before, after] = [usual.ms - base.ms, large.ms - base.ms];
      printGrowth(`${line}: time past start-up`, frames, Math.max(before, NOISE_MS), after, "ms");
      printGrowth(`${line}: peak memory`, frames, usual.megabytes, large.megabytes, "MB");
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
