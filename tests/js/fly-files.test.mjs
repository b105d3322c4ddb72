import assert from "node:assert/strict";
import { basename } from "node:path";
import { before, test } from "node:test";

import { writeNpy, writeNpz } from "marrow-motion";
import { FlyOverlay, init, planFly, readFlyPack, readRecording } from "marrow-motion/ik";

import { assertRefused } from "../support/assertions.mjs";
import { madeUpRecording, meshMembers, packFiles, POINT_NAMES } from "../support/made-up-pack.mjs";

const [BINDING, TEMPLATE] = ["bindings/dots@newt.toml", "models/newt/limbs.toml"];
const [MESH, ARTICULATION] = ["models/newt/skin.npz", "models/newt/frame.json"];

before(() => init());

const planOf = (files, options) =>
  planFly(readFlyPack(files, options), madeUpRecording({ frameCount: 2 })).plan;
const changed = (change) => Object.entries(packFiles()).map(([path, file]) => change(path, file));
const edited = (path, from, to) => ({
  ...packFiles(),
  [path]: packFiles()[path].replace(from, to),
});

test("a pack tells its names, edges and colours", () => {
  const { name, legNames, chainNames, partNames, skeleton } = readFlyPack(packFiles());
  assert.deepEqual([name, legNames.length, chainNames], ["newt", 4, ["snout", "tail"]]);
  assert.deepEqual([partNames, skeleton.edges], [["shell", "ends", "limbs"], [[3, 5]]]);
  const colourOf = (point) => skeleton.colours[skeleton.pointNames.indexOf(point)];
  assert.deepEqual(["hip of T2_port", "toe of T1_port", "tip"].map(colourOf), [
    "#ff0000",
    "#123456",
    "#808080",
  ]);
});

test("a pack is the same however its files arrive", () => {
  const windows = (file) =>
    typeof file === "string" ? `\uFEFF${file.replaceAll("\n", "\r\n")}` : file;
  const strangers = [
    ["notes.toml", "= not TOML"],
    ["._model.toml", new Uint8Array(9)],
    ["a.txt", ""],
  ];
  for (const files of [
    changed((path, file) => [basename(path), file]),
    changed((path, file) => [`/My Packs/newt/${path}`, file]),
    changed((path, file) => [`.\\${path.replaceAll("/", "\\")}`, Buffer.from(windows(file))]),
    Object.entries(edited(BINDING, 'model = "newt"', 'model = "Newt v2"')),
    changed((path, file) => [path.replace("@newt", "@newt (1)"), file]),
    [...strangers, ...Object.entries(packFiles())],
  ]) {
    assert.deepEqual(planOf(new Map(files)), planOf(packFiles()));
  }
});

test("among several models or skeletons, one is chosen by name", () => {
  const renamed = (from, to) => (text) =>
    typeof text === "string" ? text.replaceAll(from, to) : text;
  const twin = (rename) => ({
    ...packFiles(),
    ...Object.fromEntries(changed((p, f) => [rename(p), rename(f)])),
  });
  const [models, skeletons] = [twin(renamed("newt", "eft")), twin(renamed("dots", "spots"))];
  assertRefused(() => readFlyPack(models), "pack-ambiguous", /newt.*eft/);
  assert.equal(planOf(models, { model: "eft" })["x-deeperfly"].template, "eft");
  assertRefused(() => readFlyPack(skeletons), "pack-ambiguous", /dots.*spots/);
  assert.equal(readFlyPack(skeletons, { skeleton: "spots" }).skeleton.name, "spots");
  assertRefused(
    () => readFlyPack(models, { model: "frog" }),
    "pack-missing-file",
    /frog, only newt, eft/,
  );
});

test("each missing file is named", () => {
  for (const path of Object.keys(packFiles())) {
    const files = packFiles();
    delete files[path];
    const pattern = new RegExp(basename(path).replace("dots@", "SKELETON@"));
    assertRefused(() => readFlyPack(files), "pack-missing-file", pattern);
  }
});

test("a fault in a pack names its file and its place", () => {
  for (const [path, from, to, pattern] of [
    [BINDING, 'model = "newt"', "model = ", /dots@newt.toml: line 2/],
    [BINDING, '"tip.body"', '"ring.body"', /ring and tip are both at the origin/],
    [BINDING, '"knee.T1_port"', '"shin"', /knee.T1_port needs exactly one point/],
    [BINDING, /"hip.T1_/g, '"x', /three of the anchors/],
    [TEMPLATE, 'side = "l"', 'side = "port"', /limbs.toml: legs\[0\].side/],
    [TEMPLATE, "[ 0, 0, 1 ]", "[ 0, 0, 0 ]", /joints\[0\].dofs\[0\].axis/],
    [TEMPLATE, "[ -150, 0 ]", "[ -150, nan ]", /knee_bend/],
    [TEMPLATE, /\{dof\}_\{leg\}/g, "{dof}", /"swing" twice/],
    [ARTICULATION, '"hip.T2_port"', '"x"', /model.toml: anchors: there is no hip.T2_port/],
    [ARTICULATION, /^/, "[".repeat(100_000), /frame.json/],
    ["skeletons/dots.toml", '[ "ring", "tip" ]', '[ "ring", "top" ]', /edges\[0\].*top/],
  ]) {
    assertRefused(() => planOf(edited(path, from, to)), "bad-pack", pattern);
  }
  assertRefused(() => readFlyPack(edited(TEMPLATE, /^/, " ".repeat(2 ** 24))), "limit-exceeded");
  assertRefused(() => readFlyPack({ ...packFiles(), [MESH]: "PK" }), "bad-npz", /skin.npz/);
  assertRefused(() => readFlyPack({ a: 3 }), "bad-argument");
});

test("a mesh's indices are checked", () => {
  for (const name of ["faces", "vert_slot", "slot_prox", "slot_depth", "anchor_idx"]) {
    const members = meshMembers();
    members[name].data[1] = name === "faces" ? 99 : 99n;
    const pack = readFlyPack({ ...packFiles(), [MESH]: writeNpz(members) });
    assertRefused(() => new FlyOverlay(pack), "bad-pack", new RegExp(`skin.npz: .*${name}`));
  }
});

test("keypoints read the same from any number type, order and container", () => {
  const shape = [2, POINT_NAMES.length, 3];
  const expected = Float64Array.from({ length: shape[1] * 6 }, (_, i) => i - 9);
  for (const bytes of [
    writeNpz({ pts3d: { data: Float32Array.from(expected), shape, fortranOrder: true } }),
    writeNpz({ pts3d: { data: BigInt64Array.from(expected, BigInt), shape, bigEndian: true } }),
    writeNpz({ arr_0: { data: expected, shape }, fps: { data: Int32Array.of(100) } }),
    writeNpy({ data: expected, shape }),
  ]) {
    const { frameCount, points } = readRecording(bytes);
    assert.deepEqual([frameCount, points], [2, expected]);
  }
});

test("keypoints of the wrong shape are refused by member", () => {
  const zeros = (...shape) => ({ data: new Float32Array(shape.reduce((a, b) => a * b)), shape });
  for (const [members, pattern] of [
    [{ a: zeros(2, 4, 3), b: zeros(2, 4, 3) }, /no member pts3d.*a, b/],
    [{ pts3d: zeros(2, 3, 4) }, /\(2, 3, 4\)/],
    [{ pts3d: zeros(0, 4, 3) }, /empty/],
    [{ pts3d: zeros(2, 4, 3), weights: zeros(4, 2) }, /weights/],
    [{ pts3d: zeros(2, 4, 3), point_names: { data: ["a"] } }, /4 strings/],
  ]) {
    assertRefused(() => readRecording(writeNpz(members)), "bad-keypoints", pattern);
  }
});

test("the points' names are found under any key, and two rival lists are refused", () => {
  const pts3d = { data: new Float64Array(6), shape: [1, 2, 3] };
  const read = (members) => readRecording(writeNpz({ pts3d, ...members })).pointNames;
  const [names, others] = [{ data: ["tip", "base"] }, { data: ["left", "right"] }];
  for (const key of ["joint_names", "keypoint_names", "bodyparts", "labels", "whatever"]) {
    assert.deepEqual(read({ [key]: names, units: { data: ["m"] } }), names.data, key);
  }
  assert.deepEqual(read({ camera_names: others, joint_names: names }), names.data);
  assert.equal(read({ camera_names: others }), undefined);
  assertRefused(() => read({ joint_names: names, marker_names: others }), "bad-keypoints", /each/);
  assertRefused(
    () => read({ joint_names: { data: ["one"] } }),
    "bad-keypoints",
    /joint_names must/,
  );
});
