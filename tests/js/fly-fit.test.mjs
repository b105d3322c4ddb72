import assert from "node:assert/strict";
import { before, test } from "node:test";

import { readNpz } from "marrow-motion";
import { fitFly, fitRecording, init, planFly, readFlyPack, readRecording } from "marrow-motion/ik";

import { readFlyPackFolder } from "../../dist/node/fly-pack.js";
import { assertBelow, assertClose, assertRefused } from "../support/assertions.mjs";
import { needsShared, readShared, sharedPath } from "../support/environment.mjs";
import * as newt from "../support/made-up-pack.mjs";
import { assertSamePlan } from "../support/same-plan.mjs";

const { lose, madeUpRecording } = newt;
const EXACT = { mode: "adaptive", neutralWeight: 0, angleTolerance: 1e-9, positionTolerance: 1e-9 };
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const jointOf = ({ plan }, name) => plan.joints.find((joint) => joint.name === name);
const realRecording = (name) => readRecording(readShared("fly", "recordings", `${name}.npz`));

/** The names of the angles that are NaN in a frame. */
function unknownAngles({ angles, angleNames }, frame) {
  return angleNames.filter((_, i) => Number.isNaN(angles[frame * angleNames.length + i]));
}

let pack;
before(async () => {
  await init();
  pack = readFlyPack(newt.packFiles());
});

for (const freeBody of [false, true]) {
  test(`a made-up animal's sizes and angles are recovered, ${freeBody ? "free" : "tethered"}`, () => {
    const recording = madeUpRecording({ roaming: freeBody });
    const fit = fitFly(pack, recording, { ...EXACT, freeBody });
    assert.deepEqual(fit.warnings, []);
    assert.deepEqual(fit.angleNames, newt.ANGLE_NAMES);
    assertClose(fit.bodyScale, newt.TRUE_SCALE, 1e-9);
    for (const chain of ["snout", "tail"]) {
      assertClose(fit.chainScales[chain], newt.TRUE_SIZES[chain], 1e-6, chain);
      assertClose(fit.chainOffsets[chain], newt.TRUE_SHIFTS[chain], 1e-6, chain);
    }
    assertClose(fit.angles, recording.angles, 1e-5);
    assertClose(fit.modelPoints, recording.points, 1e-5);
    assertClose(fit.rootPositions, recording.rootPositions, 1e-5);
  });
}

test("a free body is followed at the default settings, and lost where nothing is seen", () => {
  const recording = lose(madeUpRecording({ roaming: true }), newt.POINT_NAMES, [0, 7, 8]);
  const fit = fitFly(pack, recording, { freeBody: true });
  for (let frame = 0; frame < fit.frameCount; frame++) {
    const isLost = [0, 7, 8].includes(frame);
    assert.equal(unknownAngles(fit, frame).length, isLost ? fit.angleNames.length : 0);
    assert.equal(Number.isNaN(fit.rootPositions[frame * 3]), isLost);
    if (!isLost) assertBelow(fit.frameResiduals[frame], 0.05, `frame ${frame}`);
  }
  assert.ok(codes(planFly(pack, recording)).includes("body-moves"));
});

test("mirrored legs share lengths, and what is never seen comes from the mirror or the mesh", () => {
  const recording = lose(madeUpRecording(), ["toe of T2_port"]);
  const [knee, toe] = ["knee", "toe"].map((j) => newt.POINT_NAMES.indexOf(`${j} of T1_port`) * 3);
  for (let at = 0; at < recording.points.length; at += newt.POINT_NAMES.length * 3) {
    for (const c of [0, 1, 2]) {
      recording.points[at + toe + c] +=
        recording.points[at + toe + c] - recording.points[at + knee + c];
    }
  }
  const shins = (planned) =>
    pack.legNames.map((leg) => jointOf(planned, `toe of ${leg}`).offset_pos[1]);
  assertClose(shins(planFly(pack, recording)), [3, 2, 3, 2], 1e-9);
  assertClose(shins(planFly(pack, recording, { mirrorLengths: false })), [4, 1, 2, 2], 1e-9);
  const oneSide = planFly(pack, recording, { legs: ["T1_port", "T2_port"] });
  assert.deepEqual(codes(oneSide), ["no-mirror-legs"]);
});

test("a limb with too few points has NaN angles in just those frames", () => {
  const recording = madeUpRecording();
  lose(recording, ["knee of T1_port", "toe of T1_port"], [3]);
  lose(recording, ["toe of T1_port"], [4]);
  lose(recording, ["whisker_a"], [5]);
  const fit = fitFly(pack, recording);
  assert.deepEqual(unknownAngles(fit, 3), ["swing_T1_port", "lift_T1_port", "bend_T1_port"]);
  assert.deepEqual(unknownAngles(fit, 4), []);
  assert.deepEqual(unknownAngles(fit, 5), ["nod", "shake"], "the base marker does not count");
  const x = (name) =>
    fit.modelPoints[(3 * fit.pointNames.length + fit.pointNames.indexOf(name)) * 3];
  assert.ok(Number.isFinite(x("hip of T1_port")) && Number.isNaN(x("knee of T1_port")));
});

test("a point that is declared absent lowers the bar, as far as the rest fix the limb", () => {
  const absent = (...names) => newt.POINT_NAMES.map((name) => Number(names.includes(name)));
  const recording = madeUpRecording();
  const fit = fitFly(pack, { ...recording, absent: absent("whisker_a") });
  assert.deepEqual(unknownAngles(fit, 0), []);
  assert.deepEqual(codes(fit), ["chain-not-measured"]);
  const bare = fitFly(pack, { ...recording, absent: absent("whisker_a", "whisker_b") });
  assert.deepEqual(unknownAngles(bare, 0), ["nod", "shake"]);
});

test("a leg whose base is never seen has no angles, also when its plan is solved again", () => {
  const recording = lose(madeUpRecording(), ["hip of T2_port"]);
  const fit = fitFly(pack, recording);
  assert.deepEqual(codes(fit), ["leg-not-placed"]);
  assert.deepEqual(unknownAngles(fit, 9), ["swing_T2_port", "lift_T2_port", "bend_T2_port"]);
  const again = fitRecording(JSON.stringify(fit.plan), recording);
  assert.deepEqual([again.angles, again.residual], [fit.angles, fit.residual]);
});

test("a weight of zero is a point not seen, and a small one pulls less", () => {
  const [clean, count] = [madeUpRecording(), newt.POINT_NAMES.length];
  const sample = 6 * count + newt.POINT_NAMES.indexOf("toe of T1_port");
  const fitWith = (weight) => {
    const [points, weights] = [clean.points.slice(), Array(clean.frameCount * count).fill(1)];
    [points[sample * 3], weights[sample]] = [points[sample * 3] + 1, weight];
    return fitFly(pack, { ...clean, points, weights }, { mode: "adaptive" });
  };
  const unseen = fitFly(pack, lose(madeUpRecording(), ["toe of T1_port"], [6]), {
    mode: "adaptive",
  });
  for (const weight of [0, -1, NaN]) assert.deepEqual(fitWith(weight).angles, unseen.angles);
  assertBelow(fitWith(0.01).distances[sample - 1], fitWith(1).distances[sample - 1] / 5);
});

test("the residual is the median distance of the points that are not approximate", () => {
  const recording = madeUpRecording();
  const expected = (fit, left) => {
    const distances = Array.from(fit.distances, (_, i) =>
      Math.hypot(...[0, 1, 2].map((c) => fit.modelPoints[i * 3 + c] - recording.points[i * 3 + c])),
    ).filter((_, i) => !left.includes(fit.pointNames[i % fit.pointNames.length]));
    distances.sort((a, b) => a - b);
    return (distances[distances.length / 2 - 1] + distances[distances.length / 2]) / 2;
  };
  const fit = fitFly(pack, recording);
  assertClose(fit.residual, expected(fit, ["tip"]), 1e-12);
  const approximate = newt.POINT_NAMES.filter((name) => name.startsWith("hip"));
  const other = fitFly(pack, recording, { approximate });
  assertClose(other.residual, expected(other, approximate), 1e-12);
});

test("bounds come from the override, the side, the template, or are a full turn", () => {
  const fit = fitFly(pack, madeUpRecording(), {
    bounds: { BEND_t2_port: [-20, -10], nod: [0, 40] },
  });
  const degrees = (joint, dof = 0) =>
    jointOf(fit, joint).dofs[dof].limits.map((r) => (r * 180) / Math.PI);
  assertClose(
    ["knee of T2_port", "knee of T1_starboard", "knee of T1_port", "hip of T1_port", "nod"].map(
      (j) => degrees(j),
    ),
    [-20, -10, -140, -1, -150, 0, -180, 180, 0, 40],
    1e-9,
  );
  assertClose(jointOf(fit, "knee of T2_port").dofs[0].neutral, (-20 * Math.PI) / 180, 1e-12);
  const pinned = fit.warnings.find(({ code }) => code === "pinned-limits");
  assert.match(pinned.message, /: bend_T2_port \(100%\), nod \(\d\d%\)\./);
});

test("subsets and marker overrides shape the plan", () => {
  const markers = {
    tail: {
      tip: { body: "band.body", offset: [-2, 0, 0.4], depth: 2 },
      ring: { body: "ring.body" },
    },
  };
  const fit = fitFly(pack, madeUpRecording(), {
    legs: ["T2_starboard"],
    chains: ["tail"],
    markers,
  });
  assert.deepEqual(
    fit.plan.joints.slice(1).map(({ name }) => name),
    [
      "hip of T2_starboard",
      "knee of T2_starboard",
      "toe of T2_starboard",
      "wag",
      "curl",
      "tip",
      "ring",
    ],
  );
  assert.equal(jointOf(fit, "tip").parent, "curl");
  assertClose(jointOf(fit, "tip").offset_pos, [-2 * fit.chainScales.tail, 0, 0], 1e-12);
});

test("points are matched by name, in any order and among strangers", () => {
  const recording = madeUpRecording({ frameCount: 3 });
  const pointNames = ["stray", ...newt.POINT_NAMES.toReversed()];
  const points = [0, 1, 2].flatMap((frame) =>
    pointNames.flatMap((name) => {
      const at = (frame * newt.POINT_NAMES.length + newt.POINT_NAMES.indexOf(name)) * 3;
      return name === "stray" ? [1, 2, 3] : [...recording.points.subarray(at, at + 3)];
    }),
  );
  const fit = fitFly(pack, { frameCount: 3, pointNames, points });
  assert.deepEqual(codes(fit), ["unknown-points"]);
  assert.deepEqual(fit.angles, fitFly(pack, { ...recording, pointNames: undefined }).angles);
});

test("progress is reported, and what its callback throws ends the fit", () => {
  const [recording, calls] = [madeUpRecording({ frameCount: 300 }), []];
  fitFly(pack, recording, { onProgress: (...call) => calls.push(call) });
  assert.ok(calls.length > 1);
  assert.deepEqual(calls.at(-1), [300, 300]);
  assert.throws(() => fitFly(pack, recording, { onProgress: () => assert.fail("stop") }), /stop/);
});

test("bad recordings and options are refused, and the next fit works", () => {
  const good = madeUpRecording({ frameCount: 2 });
  const refuses = (changes, options, code, pattern) =>
    assertRefused(() => fitFly(pack, { ...good, ...changes }, options), code, pattern);
  const detached = good.points.slice();
  structuredClone(detached, { transfer: [detached.buffer] });
  refuses({ points: detached }, {}, "bad-argument");
  refuses({ frameCount: 5 }, {}, "bad-argument", /points/);
  refuses({ weights: [1] }, {}, "bad-argument", /weights/);
  refuses({ points: good.points.map(() => 1e200) }, {}, "bad-keypoints", /NaN/);
  refuses({ points: good.points.map(() => 4) }, {}, "missing-anchors", /line/);
  refuses(
    { points: good.points.map(() => NaN) },
    { freeBody: true },
    "missing-anchors",
    /hip of T1_port/,
  );
  refuses(
    { pointNames: good.pointNames.map((name) => `${name}!`) },
    {},
    "bad-keypoints",
    /none of/,
  );
  refuses({ pointNames: good.pointNames.with(0, "tip") }, {}, "bad-keypoints", /two points/);
  refuses({}, { legs: ["T3"] }, "bad-argument", /T3.*T1_port/);
  refuses({}, { legs: [], chains: [] }, "bad-argument");
  refuses({}, { bounds: { nood: [0, 1] } }, "bad-argument", /nood/);
  refuses({}, { bounds: { nod: [1, 0] } }, "bad-argument", /lower first/);
  const marked = (tail) => ({ markers: { tail } });
  refuses({}, marked({ tip: { body: "nape.body" } }), "bad-argument", /depth/);
  refuses({}, marked({ tip: { body: "fin" } }), "bad-argument", /fin/);
  refuses({}, marked({ tip: { body: "tip.body", depth: 3 } }), "bad-argument", /depth/);
  const base = { body: "tip.body", base: true };
  refuses({}, marked({ tip: base, ring: base }), "bad-argument", /one base/);
  assertRefused(() => fitFly({ ...pack }, good), "bad-argument", /readFlyPack/);
  const { plan } = planFly(pack, good);
  plan["x-deeperfly"].body_sim.rot[0][0] = 3;
  assertRefused(() => fitRecording(plan, good), "bad-plan", /rotation/);
  assertBelow(fitFly(pack, good).residual, 0.05);
});

test("synthetic.npz gives its true plan, chain sizes and angles", needsShared(), () => {
  const fit = fitFly(readFlyPackFolder(sharedPath("fly")), realRecording("synthetic"));
  assertSamePlan(fit.plan, JSON.parse(readShared("fly", "golden", "synthetic_plan.json")), 1e-6);
  assertClose([fit.chainScales.head, fit.chainScales.abdomen], [1.2, 1.1], 1e-6);
  const truth = readNpz(readShared("fly", "recordings", "synthetic.npz"));
  assert.deepEqual(fit.angleNames, truth.angle_names.data);
  const errors = fit.angles.map((angle, i) => Math.abs(angle - truth.true_angles.data[i])).sort();
  assertBelow(errors[errors.length / 2], (0.5 * Math.PI) / 180, "the median error");
});

test(
  "a real fly that is carried about fits as well free as it does tethered",
  needsShared(),
  () => {
    const [fly, walking] = [readFlyPackFolder(sharedPath("fly")), realRecording("walking")];
    const points = walking.points.map((value, i, all) => {
      const frame = Math.floor(i / (38 * 3));
      const [cos, sin] = [Math.cos(frame / 50), Math.sin(frame / 50)];
      if (i % 3 === 2) return value;
      return i % 3 === 0
        ? cos * value - sin * all[i + 1] + frame / 10
        : sin * all[i - 1] + cos * value;
    });
    const free = fitFly(fly, { ...walking, points }, { chains: [], freeBody: true });
    assertBelow(free.residual, 1.1 * fitFly(fly, walking, { chains: [] }).residual);
  },
);

test("a recording with two anchors is refused, naming the other four", needsShared(), () => {
  const [fly, recording] = [
    readFlyPackFolder(sharedPath("fly")),
    realRecording("front_legs_antennae"),
  ];
  for (const freeBody of [false, true]) {
    assertRefused(
      () => fitFly(fly, recording, { freeBody }),
      "missing-anchors",
      /Never seen: lm_thorax_coxa, lh_thorax_coxa, rm_thorax_coxa, rh_thorax_coxa\./,
    );
  }
});
