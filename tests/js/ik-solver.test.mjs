import assert from "node:assert/strict";
import { test } from "node:test";

import { readNpz } from "marrow-motion";
import { init, planPositions, Solver } from "marrow-motion/ik";

import { assertBelow, assertClose, assertRefused, seededRandom } from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import {
  DEEPERFLY_OPTIONS,
  eachFrame,
  quickIkBody,
  readIkJson,
  rms,
  walkingFly,
} from "../support/ik-fixtures.mjs";
import * as plain from "../support/plain-ik.mjs";

await init();

const CAMERA = {
  fx: 30,
  fy: 25,
  cx: 4,
  cy: -2,
  rotation: [0, 0.6, 0.8, 0, -0.8, 0.6, 1, 0, 0],
  translation: [0.5, 0, 20],
};

const poseOf = ({ angles, rootPositions, rootRotations }) => ({
  angles: [...angles],
  rootPositions: [...rootPositions],
  rootRotations: [...rootRotations],
});

/** Noisy 3D and image points of a random pose, with some of each missing in every way there is. */
function randomTask(seed) {
  const random = seededRandom(seed * 7919);
  const plan = plain.randomPlan(random, 4 + (seed % 8), seed % 2 === 0);
  const camera = seed % 3 === 0 ? undefined : CAMERA;
  const truth = plain.plainPositions(plan, plain.randomPose(random, plan, 0.4));
  const spoil = (value) => (random() < 0.04 ? NaN : value + random() * 0.05);
  const weigh = () => (random() < 0.2 ? [0, -1, NaN][Math.floor(random() * 3)] : 0.2 + random());
  const seen = { points: truth.flat().map(spoil), weights: truth.map(weigh) };
  if (seed % 4 > 0) {
    seen.imagePoints = truth.flatMap((point) => plain.plainProject(point, camera)).map(spoil);
    seen.imageWeights = truth.map(weigh);
  }
  const start = plain.randomPose(random, plan, 0.1);
  return { plan, seen, start, options: { camera, damping: 0.01, neutralWeight: 0.02 } };
}

function solveFrom(plan, options, start, seen) {
  const solver = new Solver(plan, options);
  solver.reset(start);
  const fit = solver.solve(seen);
  solver.dispose();
  return fit;
}

test("the QuickIK mode takes the steps of a dense finite-difference solver", () => {
  for (let seed = 1; seed <= 24; seed++) {
    const { plan, seen, start, options } = randomTask(seed);
    const fit = solveFrom(
      plan,
      { ...options, mode: "quickik", maxIterations: 3, angleTolerance: 0 },
      start,
      seen,
    );
    const expected = [0, 1, 2].reduce(
      (pose) => plain.plainIteration(plan, pose, seen, options),
      start,
    );
    for (const key of Object.keys(expected)) assertClose(fit[key], expected[key], 1e-7, key);
    const terms = plain.plainResiduals(plan, expected, seen, options);
    assertClose(fit.objectives, plain.dot(terms, terms), 1e-6);
    assert.deepEqual([...fit.iterations, ...fit.converged], [3, 0]);
    plain.plainPositions(plan, expected).forEach((point, k) => {
      assertClose(fit.positions.slice(k * 3, k * 3 + 3), point, 1e-6);
      const distance = Math.hypot(...point.map((value, i) => value - seen.points[k * 3 + i]));
      if (seen.weights[k] > 0 && distance >= 0) assertClose(fit.residuals[k], distance, 1e-6);
      else assert.equal(fit.residuals[k], NaN);
    });
  }
});

test("the adaptive mode ends where only the limits keep it from going lower", () => {
  let pressed = 0;
  for (let seed = 1; seed <= 24; seed++) {
    const { plan, seen, start, options } = randomTask(seed);
    const tight = {
      mode: "adaptive",
      maxIterations: 500,
      angleTolerance: 1e-7,
      positionTolerance: 1e-7,
    };
    const fit = solveFrom(plan, { ...options, ...tight }, start, seen);
    assert.equal(fit.converged[0], 1);
    const { gradient } = plain.plainLinearise(plan, poseOf(fit), seen, options);
    const root = gradient.splice(0, plan.fixed_base ? 0 : 6);
    assertBelow(Math.hypot(...root), 1e-4, "the root's gradient");
    plain.dofsOf(plan).forEach(({ limits }, i) => {
      if (limits) assert.ok(fit.angles[i] >= limits[0] && fit.angles[i] <= limits[1]);
      if (Math.abs(fit.angles[i] - limits?.[gradient[i] > 0 ? 1 : 0]) < 1e-12) pressed++;
      else assertBelow(Math.abs(gradient[i]), 1e-4, `the gradient of seed ${seed}`);
    });
  }
  assert.ok(pressed > 10);
});

test("image points alone find a pose, and a root is found facing any way", () => {
  const random = seededRandom(5);
  const plan = plain.randomPlan(random, 12, false);
  const angles = plain.dofsOf(plan).map((dof) => dof.neutral);
  const truth = { angles, rootPositions: [1, -2, 3], rootRotations: [0, 0.6, 0.8, 0] };
  const points = plain.plainPositions(plan, truth);
  const solver = new Solver(plan, { mode: "adaptive", camera: CAMERA });
  assert.equal(solver.alignRoot({ points: points.flat().fill(NaN) }), false);
  assert.equal(solver.alignRoot({ points: [...points.flat().fill(NaN), ...points.flat()] }), true);
  const found = solver.solve({ points: points.flat() });
  assertClose(found.positions, points, 1e-9);
  assertBelow(found.iterations[0], 2);

  solver.reset({ ...truth, rootPositions: [1.5, -2, 2.5] });
  const fit = solver.solve({ imagePoints: points.flatMap((p) => plain.plainProject(p, CAMERA)) });
  assertBelow(Math.max(...fit.imageResiduals), 1e-4);
  assertClose(fit.positions, points, 1e-3);
});

test("a system that cannot be factored takes no step, and says so", () => {
  const plan = plain.randomPlan(seededRandom(3), 6, false);
  const fit = new Solver(plan, { mode: "quickik", damping: 0, neutralWeight: 0 }).solve({
    points: Array(18).fill(NaN),
  });
  assert.deepEqual(
    [...fit.angles],
    plain.dofsOf(plan).map((dof) => dof.neutral),
  );
  assert.equal(fit.converged[0], 0);
});

test("bad arguments are refused, and the solver works afterwards", () => {
  const { plan, seen } = randomTask(4);
  for (const options of [
    null,
    { mode: "fast" },
    { damping: -1 },
    { maxIterations: 1.5 },
    { camera: {} },
  ]) {
    assertRefused(() => new Solver(plan, options), "bad-argument");
  }
  assertRefused(() => new Solver(plan, { maxIterations: 1e9 }), "limit-exceeded");
  const solver = new Solver(plan);
  const before = solver.solve(seen, { warmStart: false });
  const one = [0, 0, 0];
  for (const bad of [
    undefined,
    {},
    { points: one },
    { ...seen, weights: [1] },
    { ...seen, imagePoints: [1] },
    { names: [], points: [] },
  ]) {
    assertRefused(() => solver.solve(bad), "bad-argument");
  }
  assertRefused(() => solver.solve({ names: ["nose"], points: one }), "unknown-joint", /"nose"/);
  assertRefused(() => solver.solve({ names: ["j1", "j1"], points: [] }), "bad-argument", /twice/);
  assertRefused(() => solver.reset({ angles: before.angles.map(() => NaN) }), "bad-argument");
  assert.equal(solver.solve({ points: [] }).frameCount, 0);
  assert.ok(
    solver
      .solve({ names: ["j7"], points: [1e300, 0, 0] }, { warmStart: false })
      .angles.every(Number.isFinite),
  );
  assert.deepEqual(solver.solve(seen), before);
  solver.dispose();
  assertRefused(() => solver.solve(seen), "disposed");
});

test("cold solves give QuickIK's golden angles", needsShared(), () => {
  for (const [name, kind] of [
    ["neuromechfly", "synthetic"],
    ["neuromechfly", "real"],
    ["g1", "synthetic"],
  ]) {
    const { plan, golden, keypoints } = quickIkBody(name);
    const fit = new Solver(plan, { mode: "quickik" }).solve(keypoints(kind), { warmStart: false });
    assertClose(fit.angles, golden[`${kind}_cold`].angles, 1e-6);
    assertClose(fit.positions, golden[`${kind}_cold`].positions, 1e-6);
    assertClose(planPositions(plan, fit), fit.positions, 1e-12);
  }
});

test("warm sequences give QuickIK's residuals, whole or in pieces", needsShared(), () => {
  const { plan, keypoints } = quickIkBody("neuromechfly");
  const peer = readIkJson("peer_quickik.json").results.neuromechfly;
  const { names, points } = keypoints("native_rate");
  const whole = new Solver(plan, { mode: "quickik" }).solve({ names, points });
  assertClose(rms(whole.residuals), peer.native_warm.rms, 1e-5);
  const solver = new Solver(plan, { mode: "quickik" });
  const pieces = eachFrame({ names, points }).map((frame) => [...solver.solve(frame).angles]);
  assertClose(whole.angles, pieces, 0);
});

test("the walking fly gives deeperfly's stored angles", needsShared(), () => {
  const { plan, keypoints } = walkingFly();
  const { angles } = readNpz(readShared("fly", "golden", "walking_fit.npz"));
  const fit = new Solver(plan, DEEPERFLY_OPTIONS).solve(keypoints);
  assertClose(fit.angles.slice(0, angles.data.length), angles.data, 1e-5);
});

test("from the same start, the adaptive mode converges and is never worse", needsShared(), () => {
  const [fly, g1] = ["neuromechfly", "g1"].map(quickIkBody);
  const tasks = [
    ...["synthetic", "real", "native_rate"].map((kind) => ({
      ...fly,
      keypoints: fly.keypoints(kind),
    })),
    { ...g1, keypoints: g1.keypoints("synthetic") },
    walkingFly(),
  ];
  for (const { plan, keypoints } of tasks) {
    for (const options of [{}, DEEPERFLY_OPTIONS]) {
      const [fixed, adaptive] = ["quickik", "adaptive"].map(
        (mode) => new Solver(plan, { ...options, mode }),
      );
      for (const warmStart of [false, true]) {
        for (const frame of eachFrame(keypoints)) {
          const [theirs, ours] = [fixed, adaptive].map((solver) =>
            solver.solve(frame, { warmStart }),
          );
          assertBelow(ours.objectives[0], theirs.objectives[0] * (1 + 1e-12), "the objective");
          assert.equal(ours.converged[0], 1);
          if (warmStart) adaptive.reset(theirs);
        }
      }
    }
  }
});

test("with no options, every real fly frame converges", needsShared(), () => {
  const { plan, keypoints } = quickIkBody("neuromechfly");
  const { converged } = new Solver(plan).solve(keypoints("real"), { warmStart: false });
  assert.deepEqual([...converged], Array(22).fill(1));
});
