import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { analyseClip, jointPositions, readBvh, readNpz, writeNpy, writeNpz } from "marrow-motion";
import { init } from "marrow-motion/ik";
import { inspect, open } from "marrow-motion/io";
import { Vector3 } from "three";

import { assertBelow, assertClose } from "../support/assertions.mjs";
import { folderWith, needsShared, readShared, runMarrow } from "../support/environment.mjs";
import { arrayOf, bareFiles, namedFiles } from "../support/keypoint-files.mjs";
import {
  boneErrors,
  LAYOUTS,
  LIMB_POINTS,
  mediaPipeFrames,
  nested,
  performance,
  placesOf,
  range,
} from "../support/keypoints.mjs";

await init();
const people = performance(30);
const coco = nested(people, LAYOUTS.coco);
const truth = (f, i) => people[f][LIMB_POINTS[i]].clone();
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
const limbError = ({ clips: [clip] }, expected = truth) =>
  Math.max(...boneErrors(placesOf(clip, LIMB_POINTS), expected, clip.frameCount));
const refused = (file, code, message, options) =>
  assert.rejects(open(file, options), { code, message });
const npy = (values) => writeNpy(arrayOf(values));

test("each layout is told from its bones, and gives the performer's limbs", async () => {
  for (const [layout, names] of Object.entries(LAYOUTS)) {
    const opened = await open(npy(nested(people, names)));
    assert.deepEqual(
      [opened.format, opened.layout, codesOf(opened)],
      ["keypoints", layout, ["rate-assumed"]],
    );
    assert.match(opened.warnings[0].message, /30 fps/);
    assertBelow(limbError(opened), 0.1, layout);
  }
});

test("every way to save the same points gives the same clip", async () => {
  const expected = jointPositions((await open(npy(coco), { fps: 20 })).clips[0]);
  for (const [files, options] of [
    [namedFiles(coco, LAYOUTS.coco, 20), {}],
    [bareFiles(coco), { fps: 20 }],
  ]) {
    for (const [fileName, file] of Object.entries(files)) {
      const { clips, warnings } = await open(file, { ...options, fileName }).catch((error) =>
        assert.fail(`${fileName}: ${error.message}`),
      );
      assert.deepEqual([warnings, clips[0].frameTime], [[], 0.05], fileName);
      assertClose(jointPositions(clips[0]), expected, 1e-6, fileName);
    }
  }
});

test("a missing cell costs its own value, and no frame or rate", async () => {
  const [named, bare] = [namedFiles(coco, LAYOUTS.coco, 20), bareFiles(coco)];
  const files = {
    "first time": named["axis first.csv"].replace("\n0,", "\n,"),
    "spreadsheet error": named["axis first.csv"].replace("\n0,", "\n#DIV/0!,"),
    "later time": named["axis first.csv"].replace("\n500,", "\n,"),
    "last time": named["wide.csv"].replace("\n29,1.45,", "\n29,,"),
    infinity: named["lists.json"].replace(/\[\[\[[^,]*/, "[[[-Infinity"),
    "no point names": named["long.csv"].replace(/^([\d.]+,[\d.]+),\w+/gm, "$1,"),
  };
  for (const [what, file] of Object.entries(files)) {
    const [clip] = (await open(file)).clips;
    assert.deepEqual([clip.frameCount, clip.frameTime], [30, 0.05], what);
  }
  const noAnkle = bare["no header.csv"].replace(/(,[^,\n]*){3}$/gm, ",,,");
  assert.equal(
    (await open(noAnkle, { layout: "coco", fileName: "a.csv" })).clips[0].frameCount,
    30,
  );
  const typo = bare["no header.csv"].replace(/\n[^,]*/, "\noops");
  await refused(typo, "bad-keypoints", /line 2, column 1: "oops"/, { fileName: "a.csv" });
  await refused(`// a take\n${named["lists.json"]}`, "unknown-motion", /not sound JSON/, {
    fileName: "a.json",
  });
});

test("names are read in any style, and a rig's own are too", async () => {
  const rig = ["Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"].flatMap((part) => [
    `mixamorig:Left${part}`,
    `mixamorig:Right${part}`,
  ]);
  const styles = [
    rig,
    LIMB_POINTS.map((name) => name.toUpperCase()),
    LIMB_POINTS.map((name) =>
      name.replace(/^(.)\w*?_(.)/, (_, side, first) => (side + first).toUpperCase()),
    ),
    LIMB_POINTS.map((name) => name.replace(/^(.)\w*?_(.*)/, "$2.$1")),
  ];
  for (const names of styles) {
    const opened = await open(namedFiles(nested(people, LIMB_POINTS), names, 20)["lists.json"]);
    assert.equal(opened.layout, "named");
    assertBelow(limbError(opened), 0.1, names[0]);
  }
});

test("any up axis, unit and handedness gives the same upright body", async () => {
  const spaces = {
    "+Z": ({ x, y, z }) => new Vector3(-x, z, y).multiplyScalar(1000),
    "-Y": ({ x, y, z }) => new Vector3(x, -y, -z).multiplyScalar(100),
    "left-handed": ({ x, y, z }) => new Vector3(x, y, -z),
  };
  for (const [name, move] of Object.entries(spaces)) {
    const file = npy(nested(people, LAYOUTS.body25, move));
    const opened = await open(file, { fps: 20 });
    assertBelow(limbError(opened), 0.1, name);
    assert.deepEqual(codesOf(opened), name === "left-handed" ? [name] : []);
    assert.equal(analyseClip(opened.clips[0]).units, { "+Z": "mm", "-Y": "cm" }[name] ?? "m");
    if (name !== "left-handed") assert.equal((await inspect(file)).upAxis, name);
  }
  const lying = nested(people, LAYOUTS.coco, ({ x, y, z }) => new Vector3(x, z - 0.42, 1 - y));
  const [clip] = (await open(npy(lying.slice(0, 20)))).clips;
  const head = placesOf(clip, ["head"])(0, 0);
  assertBelow(head.y, 0.4, "the height of a lying head");
});

test("MediaPipe's world landmarks stand on the floor, with their hands", async () => {
  const frames = mediaPipeFrames(240, {});
  const saved = frames.map(({ pose, leftHand, rightHand }, f) => ({
    timestampMs: Math.round((f * 1000) / 30),
    landmarks: [pose.map(({ x, y }) => ({ x, y, z: 0 }))],
    worldLandmarks: f === 5 ? [] : [pose],
    ...(f > 2 && { leftHandWorldLandmarks: [leftHand], rightHandWorldLandmarks: [rightHand] }),
  }));
  const opened = await open(JSON.stringify(saved.filter((_, f) => f !== 9)));
  const [clip] = opened.clips;
  assert.deepEqual(
    [opened.layout, clip.frameCount, clip.frameTime, codesOf(opened)],
    ["mediapipe", 240, 1 / 30, []],
  );
  const at = placesOf(clip, ["left_foot", "pelvis", "left_index1", "left_index2", "left_index3"]);
  for (const f of range(240))
    assertBelow(at(f, 0).distanceTo(at(0, 0).setY(0)), 0.04, `the foot's move by frame ${f}`);
  assert.ok(
    at(0, 1).y - Math.min(...range(240).map((f) => at(f, 1).y)) > 0.2,
    "the squat lowers the hips",
  );
  const curl = (f) =>
    at(f, 3)
      .sub(at(f, 2))
      .angleTo(at(f, 4).sub(at(f, 3)));
  assertClose([curl(10), curl(180)], [0.15, 1.25], 0.05);
});

test("legs that are out of view stand, and a picture's own landmarks are warned of", async () => {
  const table = (frames) => JSON.stringify(frames.map(({ pose }) => pose));
  const [clip] = (await open(table(mediaPipeFrames(20, { seesLegs: false }, 0.5)))).clips;
  const at = placesOf(clip, ["left_hip", "left_ankle"]);
  assertBelow(
    at(9, 1)
      .sub(at(9, 0))
      .angleTo(new Vector3(0, -1, 0)),
    0.1,
  );
  const normalised = mediaPipeFrames(5, {}).map(({ pose }) => ({
    pose: pose.map(({ x, y, z }) => ({ x: 0.5 + x / 2.2, y: 0.55 + y / 2, z: z / 2.2 })),
  }));
  assert.ok(codesOf(await open(table(normalised))).includes("image-points"));
});

test("a generator's samples are a clip each", async () => {
  const { clips } = await open(npy([coco, coco.toReversed()]), { fileName: "samples.npy" });
  assert.deepEqual(
    clips.map(({ name }) => name),
    ["samples 1", "samples 2"],
  );
  assertBelow(
    limbError({ clips: clips.slice(1) }, (f, i) => truth(29 - f, i)),
    0.1,
  );
});

test("points that make a person in two layouts need one named", async () => {
  // Of the places that COCO reads as limbs, Human3.6M reads some as others.
  const seen = {
    1: [-0.1, 0.88, 0],
    4: [0.1, 0.88, 0],
    5: [0.15, 1.02, 0.39],
    6: [-0.23, 1.05, 0.39],
    11: [0.17, 1.4, 0],
    12: [0.17, 1.38, 0.23],
    14: [-0.17, 1.4, 0],
  };
  const frame = range(17).map((i) => seen[i] ?? [NaN, NaN, NaN]);
  await refused(npy([frame, frame]), "bad-keypoints", /as h36m and as coco.*--layout/);
  assert.equal((await open(npy([frame, frame]), { layout: "H36M" })).layout, "h36m");
  assert.ok(codesOf(await open(npy(coco), { layout: "h36m" })).includes("odd-proportions"));
  await refused(npy(coco), "bad-keypoints", /17 points.*mediapipe has 33/, { layout: "mediapipe" });
  await refused(npy(coco), "bad-argument", /layout must be one of humanml3d/, { layout: "kinect" });
});

test("2D points are refused as such, in every form", async () => {
  const pixels = (third) =>
    coco.map((points) => points.map(([x, y]) => [300 + 200 * x, 500 - 200 * y, ...third]));
  const header = LAYOUTS.coco.flatMap((name) => [`${name}_x`, `${name}_y`, `${name}_score`]);
  for (const file of [
    npy(pixels([])),
    npy(pixels([0.9])),
    npy(pixels([0])),
    writeNpz({ keypoints: arrayOf(pixels([])) }),
    JSON.stringify({ people: [{ pose_keypoints_2d: pixels([0.8])[0].flat() }] }),
    JSON.stringify(pixels([]).map((points) => points.map(([x, y]) => ({ x, y, score: 1 })))),
    [header, ...pixels([1]).map((points) => points.flat())].join("\n"),
  ])
    await refused(file, "bad-keypoints", /2D points/);
});

test("what is no person, or is damaged, is refused with its cause", async () => {
  const wide = namedFiles(coco, LAYOUTS.coco, 20)["wide.csv"];
  const rows = wide.split("\n");
  await refused(
    npy(coco.map((points) => points.slice(0, 14))),
    "unknown-motion",
    /14 points a frame.*coco \(17\)/,
  );
  await refused(
    npy(coco.map((points) => points.toSorted((a, b) => a[0] - b[0]))),
    "unknown-motion",
    /as h36m or coco/,
  );
  await refused(npy(range(9).map(() => range(7))), "unknown-motion", /shape \(9, 7\)/);
  await refused(npy(range(9).map(() => Array(263).fill(-1))), "bad-keypoints", /normalised/);
  await refused(wide.slice(0, -200), "bad-keypoints", /line 31 .*cut off/);
  assert.equal((await open(wide.slice(0, -200), { repair: true })).clips[0].frameCount, 29);
  await refused(
    rows.with(4, rows[4].replace(/,[^,]*$/, ",oops")).join("\n"),
    "bad-keypoints",
    /line 5, column 53: "oops"/,
  );
  await refused(
    [...rows.slice(0, 9), ...rows.slice(1, 9)].join("\n"),
    "bad-keypoints",
    /line 10 goes back in time/,
  );
  await refused(
    JSON.stringify([coco[0], coco[1].slice(1)]),
    "bad-keypoints",
    /frame 1 has 16 points/,
  );
  await refused(JSON.stringify(coco).slice(0, -9), "unknown-motion", /not sound JSON/);
  await refused(Buffer.from(wide, "utf16le"), "bad-encoding", /utf-16le/, { fileName: "a.csv" });
  await refused(wide.replace("\n29,1.45,", "\n9e9,9e9,"), "limit-exceeded", /frames/);
});

test("a pickle is never opened, and gets the Python that converts it", async () => {
  const objects = Buffer.from(npy([1]));
  objects.write("'|O' ", objects.indexOf("'<f8'"));
  await refused(
    objects,
    "unknown-motion",
    /import numpy as np\n.*np\.load\("a \\"b\\".npy", allow_pickle=True\)/,
    { fileName: 'a "b".npy' },
  );
  await refused(
    Uint8Array.of(0x80, 4, 0),
    "unknown-motion",
    /joblib\.load\("motion.pkl"\)\n.*np\.savez/,
  );
});

test("the commands take keypoints, alone and in a folder", (t) => {
  const files = namedFiles(coco, LAYOUTS.coco, 20);
  const folder = folderWith(t, {
    "in/a.trc": files["tabs.trc"],
    "in/b.npy": npy(coco),
    "in/notes.json": "{}",
  });
  const batch = runMarrow(
    folder,
    "convert",
    "in",
    "--out-dir",
    "out",
    "--to",
    "bvh",
    "--report",
    "report.jsonl",
  );
  assert.equal(batch.status, 0, batch.stderr);
  assert.match(batch.stdout, /passed over in.notes.json[^]*Converted 2 of 2/);
  assert.match(batch.stdout, /coco's layout/);
  for (const out of ["a.bvh", "a.npz"]) {
    const fit = runMarrow(folder, "fit", "in/a.trc", "--out", out);
    assert.equal(fit.status, 0, fit.stderr);
  }
  for (const file of ["out/a.bvh", "a.bvh"])
    assertBelow(limbError({ clips: [readBvh(readFileSync(join(folder, file)))] }), 0.1, file);
  assert.equal(readNpz(readFileSync(join(folder, "a.npz"))).fps.data[0], 20);
  const summary = JSON.parse(
    runMarrow(folder, "inspect", "in/b.npy", "--json", "--layout", "coco").stdout,
  );
  assert.deepEqual([summary.layout, summary.shape, summary.humanoid], ["coco", [30, 17, 3], true]);
});

test("real estimators' files are recognised, upright and not mirrored", needsShared(), async () => {
  for (const [file, layout, upAxis, units, fps] of [
    ["humanml3d_joints.npy", "humanml3d", "+Y", "m", 20],
    ["humanml3d_vecs.npy", "humanml3d", "+Y", "m", 20],
    ["videopose3d.npy", "h36m", "+Z", "mm", 30],
    ["pose2sim_balance.trc", "named", "+Y", "m", 60],
    ["motionx.npy", undefined, "-Z", "m", 30],
    ["gvhmr.npz", undefined, "+Y", "m", 30],
  ]) {
    const found = await inspect(readShared("motions", file));
    assert.deepEqual(
      [found.layout, found.upAxis, found.units, found.fps],
      [layout, upAxis, units, fps],
      file,
    );
    assert.deepEqual(
      codesOf(found).filter((code) => /left-handed|swaps|up-/.test(code)),
      [],
      file,
    );
  }
});
