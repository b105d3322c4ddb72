import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { before, test } from "node:test";
import { inflateSync } from "node:zlib";

import { jointPositions, readBvh, readNpz, sliceClip, writeNpy, writeNpz } from "marrow-motion";
import { init, sampleWalkBvh } from "marrow-motion/tools";

import { assertBelow, assertClose, maxDistance, seededRandom } from "../support/assertions.mjs";
import {
  needsShared,
  readShared,
  runMarrow,
  scratchFolder,
  sharedPath,
} from "../support/environment.mjs";
import * as newt from "../support/made-up-pack.mjs";
import { assertSamePlan } from "../support/same-plan.mjs";

before(() => init());

function keypointsNpz({ frameCount, points, pointNames }) {
  const pts3d = { data: points, shape: [frameCount, pointNames.length, 3] };
  return writeNpz({ pts3d, point_names: { data: pointNames } });
}

/** A folder with these files, in which `fit` runs a command line that has no quoted words. */
function workshop(t, files = {}) {
  const folder = scratchFolder(t);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  const attempt = (line, ...rest) => runMarrow(folder, "fit", ...line.split(" "), ...rest);
  return {
    folder,
    attempt,
    read: (name) => readFileSync(join(folder, name)),
    fit(...args) {
      const result = attempt(...args);
      assert.equal(result.status, 0, result.stderr);
      return result;
    },
  };
}

function newtWorkshop(t, files = {}, recording = newt.madeUpRecording()) {
  const pack = Object.entries(newt.packFiles()).map(([path, file]) => [`pack/${path}`, file]);
  return workshop(t, { ...Object.fromEntries(pack), "in.npz": keypointsNpz(recording), ...files });
}

test("walking.npz gives the golden plan and fit", needsShared(), (t) => {
  const { fit, read } = workshop(t);
  const inputs = [sharedPath("fly", "recordings", "walking.npz"), "--model", sharedPath("fly")];
  fit("--legs-only --out fit.npz --plan-out plan.json", ...inputs);
  const goldenPlan = JSON.parse(readShared("fly", "golden", "walking_plan.json"));
  assertSamePlan(JSON.parse(read("plan.json")), goldenPlan, 1e-9);
  const [ours, golden] = [read("fit.npz"), readShared("fly", "golden", "walking_fit.npz")].map(
    readNpz,
  );
  assert.deepEqual(
    [ours.angles.shape, ours.model_pts3d.shape],
    [
      [1000, 42],
      [1000, 38, 3],
    ],
  );
  assert.deepEqual(ours.angle_names.data, golden.angle_names.data);
  const marked = (values) => values.map((value) => (Number.isNaN(value) ? 1e6 : value));
  for (const member of ["angles", "model_pts3d"]) {
    const { data } = golden[member];
    assertClose(marked(ours[member].data.subarray(0, data.length)), marked(data), 1e-6, member);
  }
});

test("a saved plan gives the same fit again, as CSV and as BVH", (t) => {
  const { fit, read } = newtWorkshop(t);
  fit("in.npz --model pack/models/newt --out fit.npz --plan-out plan.json");
  const members = readNpz(read("fit.npz"));
  assert.deepEqual(members.chain_names.data, ["snout", "tail"]);
  assertClose(members.chain_scales.data, Object.values(newt.TRUE_SIZES), 1e-6);

  fit("in.npz --plan plan.json --out fit.csv --fps 50");
  const [header, ...rows] = String(read("fit.csv"))
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  assert.deepEqual(header, ["frame", "time", ...newt.ANGLE_NAMES, "residual"]);
  assert.deepEqual(rows[5].slice(0, 2), ["5", "0.1"]);
  assert.deepEqual(
    rows.flatMap((row) => row.slice(2, -1).map(Number)),
    [...members.angles.data],
  );

  fit("in.npz --plan plan.json --out fit.bvh");
  const clip = readBvh(read("fit.bvh"));
  const [joint, point] = [clip.jointNames.indexOf("tip"), newt.POINT_NAMES.indexOf("tip")];
  assertClose(
    jointPositions(clip).subarray(joint * 3, joint * 3 + 3),
    members.model_pts3d.data.subarray(point * 3, point * 3 + 3),
    1e-4,
  );
});

test("subsets, overrides and absent points reach the fit", (t) => {
  const { fit, read } = newtWorkshop(t, { "run.toml": "[ik.bounds]\nnod = [0, 1]\n" });
  const flags = "--legs T2_port --chains snout --overrides run.toml --absent whisker_a --free";
  const { stderr } = fit(`in.npz --model pack --out fit.csv ${flags}`);
  assert.match(stderr, /nod \(\d+%\).*\[pinned-limits\]/);
  const [header, first] = String(read("fit.csv")).split("\n");
  assert.match(
    header,
    /^frame,swing_T2_port,lift_T2_port,bend_T2_port,nod,shake,root_x,.*,root_qw,residual$/,
  );
  assert.doesNotMatch(first, /NaN/);
});

test("the plot has a line for each angle, broken where it was not fitted", (t) => {
  const recording = newt.lose(newt.madeUpRecording(), ["whisker_a"], [10, 11]);
  const { fit, read } = newtWorkshop(t, {}, recording);
  fit("in.npz --model pack --out fit.npz --plot plot.svg");
  const lines = [
    ...String(read("plot.svg")).matchAll(/d="([^"]*)" fill="none".*\n.*\n<text[^>]*>(\w+)</g),
  ];
  const strokes = Object.fromEntries(
    lines.map(([, path, name]) => [name, path.split("M").length - 1]),
  );
  for (const name of newt.ANGLE_NAMES)
    assert.equal(strokes[name], ["nod", "shake"].includes(name) ? 2 : 1, name);
});

test("the picture shows the mesh and the keypoints", (t) => {
  const { fit, read } = newtWorkshop(t);
  const picture = (flags) => {
    fit(`in.npz --model pack --out fit.npz --overlay pose.png ${flags}`);
    const png = read("pose.png");
    assert.deepEqual([png.readUint32BE(16), png.readUint32BE(20)], [1200, 900]);
    return inflateSync(png.subarray(png.indexOf("IDAT") + 4));
  };
  const plain = picture("--frame 3");
  assert.equal(plain.length, 900 * (1200 * 3 + 1));
  assert.ok(!plain.equals(picture("--frame 3 --hide ends")));
});

test("any plan is fitted, and its names stay text in CSV and SVG", (t) => {
  const name = '=A1,"<b>"';
  const joint = (name, parent, x, dofs) => ({
    name,
    parent,
    offset_pos: [x, 0, 0],
    offset_quat: [1, 0, 0, 0],
    dofs,
  });
  const hinge = { name, type: "hinge", axis: [0, 0, 1], neutral: 0 };
  const plan = {
    fixed_base: true,
    joints: [joint("a", null, 0, []), joint("b", "a", 1, [hinge]), joint("c", "b", 2, [])],
  };
  const points = Float64Array.of(1, 0, 0, 1 + 2 * Math.cos(0.7), 2 * Math.sin(0.7), 0);
  const files = {
    "arm.json": JSON.stringify(plan),
    "in.npy": writeNpy({ data: points, shape: [1, 2, 3] }),
  };
  const { fit, read } = workshop(t, files);
  fit("in.npy --plan arm.json --out fit.csv --plot plot.svg");
  const [header, row] = String(read("fit.csv")).split("\n");
  assert.equal(header, `frame,"'=A1,""<b>""",residual`);
  assertClose(Number(row.split(",")[1]), 0.7, 1e-3);
  assert.doesNotMatch(String(read("plot.svg")), /<b>/);
});

test("a person's keypoints become a BVH, and the same motion as angles", (t) => {
  const walk = sliceClip(readBvh(sampleWalkBvh()), 0, 30);
  const [truth, random] = [jointPositions(walk), seededRandom(3)];
  const points = truth.slice();
  for (let i = 0; i < points.length; i += 3) if (random() < 0.1) points.fill(NaN, i, i + 3);
  const keypoints = keypointsNpz({
    frameCount: walk.frameCount,
    points,
    pointNames: walk.jointNames,
  });
  const { fit, read, attempt } = workshop(t, { "walk.bvh": sampleWalkBvh(), "in.npz": keypoints });
  fit("in.npz --plan walk.bvh --out fit.bvh --fps 25");
  const clip = readBvh(read("fit.bvh"));
  assert.deepEqual([clip.jointNames, clip.frameTime], [walk.jointNames, 1 / 25]);
  const heights = truth.filter((_, i) => i % 3 === 1);
  const height = Math.max(...heights) - Math.min(...heights);
  assertBelow(maxDistance(jointPositions(clip), truth) / height, 0.03);

  fit("in.npz --plan walk.bvh --out fit.npz --fps 25");
  const { model_pts3d, angles } = readNpz(read("fit.npz"));
  assertBelow(maxDistance(model_pts3d.data, jointPositions(clip)) / height, 1e-5);
  assertBelow(Math.max(...angles.data.map(Math.abs)), Math.PI);
  assert.equal(attempt("in.npz --plan walk.bvh --out fit.npz --damping 1").status, 2);
});

test("bad usage exits 2 and bad input 1, and nothing is written", (t) => {
  const twoHips = newt.lose(newt.madeUpRecording(), ["hip of T1_port", "hip of T2_starboard"]);
  const { attempt, folder } = newtWorkshop(t, {
    "few.npz": keypointsNpz(twoHips),
    "bad.toml": "[bounds]\nnood = [0, 1]",
  });
  const before = readdirSync(folder);
  for (const [status, line, pattern] of [
    [2, "in.npz --out fit.npz", /--model or --plan/],
    [2, "in.npz --model pack --out fit.txt", /\.npz or \.csv/],
    [2, "in.npz --model pack --out in.npz", /would replace/],
    [2, "in.npz --model pack --out pack/models/newt/skin.npz", /would replace/],
    [2, "in.npz --model pack --out fit.npz --legs T9", /T9.*T1_port/],
    [2, "in.npz --model pack --out fit.npz --overlay a.png --frame 24", /below 24/],
    [1, "few.npz --model pack --out fit.npz", /few.npz: .*hip of T1_port, hip of T2_starboard/],
    [1, "in.npz --model nowhere --out fit.npz", /nowhere: cannot read/],
    [1, "in.npz --model pack --out fit.npz --overrides bad.toml", /bad.toml: .*nood/],
    [1, "in.npz --model pack --out fit.npz --overlay a.png --hide shell,ends,limbs", /hidden/],
  ]) {
    const result = attempt(line);
    assert.equal(result.status, status, result.stderr);
    assert.match(result.stderr, pattern);
    assert.doesNotMatch(result.stderr, /\n +at /);
  }
  assert.deepEqual(readdirSync(folder), before);
});
