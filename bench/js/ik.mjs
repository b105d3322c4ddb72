import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

import { init, Solver } from "marrow-motion/ik";

import { assertBelow, assertClose } from "../../tests/support/assertions.mjs";
import { ROOT, sharedPath } from "../../tests/support/environment.mjs";
import {
  DEEPERFLY_OPTIONS,
  eachFrame,
  quickIkBody,
  readIkJson,
  rms,
  walkingFly,
} from "../../tests/support/ik-fixtures.mjs";
import { printRatio, printRow } from "./measure.mjs";

const QUICKIK_OPTIONS = { mode: "quickik", maxIterations: 10, damping: 1e-6 };
const FRAMES_TO_TIME = 9000;
// QuickIK's residuals are recorded to four figures.
const ROUNDING = 1.0005;

function tasks() {
  const { neuromechfly, walking } = readIkJson("peer_quickik.json").results;
  const { plan, keypoints } = quickIkBody("neuromechfly");
  const fly = walkingFly();
  return [
    {
      work: "Fit a fly frame, cold",
      peer: neuromechfly.cold_synthetic_frame0,
      plan,
      frames: eachFrame(keypoints("synthetic")).slice(0, 1),
      options: QUICKIK_OPTIONS,
      warm: false,
    },
    {
      work: "Fit a fly frame, warm",
      peer: neuromechfly.native_warm,
      plan,
      frames: eachFrame(keypoints("native_rate")),
      options: QUICKIK_OPTIONS,
      warm: true,
    },
    {
      work: "Fit a fly frame, deeperfly's defaults",
      peer: walking.deeperfly_defaults,
      plan: fly.plan,
      frames: eachFrame(fly.keypoints),
      options: DEEPERFLY_OPTIONS,
      warm: true,
    },
  ];
}

const repeatsOf = (frames) => Math.ceil(FRAMES_TO_TIME / frames.length);

/** QuickIK's statistic, the mean of each frame's best repeat, with one public call a frame. */
function timeFrames({ plan, frames, options, warm }) {
  const solver = new Solver(plan, options);
  const best = frames.map(() => Infinity);
  const fits = [];
  for (let repeat = repeatsOf(frames); repeat > 0; repeat--) {
    solver.reset();
    frames.forEach((frame, f) => {
      const start = performance.now();
      fits[f] = solver.solve(frame, { warmStart: warm });
      best[f] = Math.min(best[f], performance.now() - start);
    });
  }
  solver.dispose();
  const ms = best.reduce((sum, time) => sum + time) / best.length;
  return { ms, residual: rms(fits.flatMap((fit) => [...fit.residuals])), last: fits.at(-1) };
}

/** Both factors in one wasm program, with no crossing of the boundary on either side. */
function raceFactors({ plan, frames, options, warm }) {
  const points = frames.flatMap(({ names, points }) =>
    plan.joints.map(({ name }) => {
      const first = names.indexOf(name) * 3;
      const point = [...points.subarray(first, first + 3)];
      return first < 0 || point.some(Number.isNaN) ? null : point;
    }),
  );
  const input = JSON.stringify({ plan, points, ...options, warm, repeats: repeatsOf(frames) });
  const program = join(ROOT, "build/wasm/bench/cpp/marrow_ik_race.cjs");
  // A function that is entered once would otherwise stay in the baseline compiler's code.
  return JSON.parse(execFileSync(process.execPath, ["--no-liftoff", program], { input }));
}

export async function run() {
  if (!existsSync(sharedPath("ik"))) {
    printRow("Fit a fly frame", "needs the real data in ../shared", "", "", "", "");
    return;
  }
  await init();
  execFileSync(join(ROOT, "scripts/build-cpp.sh"), ["wasm", "marrow_ik_race"], { stdio: "pipe" });
  for (const task of tasks()) {
    const { ms, residual, last } = timeFrames(task);
    assertBelow(residual, task.peer.rms * ROUNDING, "the residual");
    printRatio(task.work, "QuickIK, native, as recorded", task.peer.us_best / 1000, ms, 1.5);
    const { tree, dense } = raceFactors(task);
    for (const { angles } of [tree, dense]) assertClose(angles, last.angles, 1e-6);
    printRatio(task.work, "the same with Eigen's dense LLT", dense.ms, tree.ms, 3);
  }
}
