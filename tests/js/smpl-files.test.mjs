// What SMPL parameter files leave unsaid, and what they bring besides the pose.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as bodies from "marrow-motion/body";
import { readBodyFolder } from "marrow-motion/node";
import * as tools from "marrow-motion/tools";
import { Euler, Quaternion, Vector3 } from "three";

import { assertBelow, assertClose, maxDistance } from "../support/assertions.mjs";
import { folderWith, needsShared, readShared, runMarrow } from "../support/environment.mjs";
import { generatedSmplx, plainSmplx } from "../support/generated-body.mjs";
import { readJson } from "../support/rendering.mjs";

await Promise.all([tools.init(), bodies.init()]);
const FRAMES = 4;
const model = generatedSmplx(120);
const modelFile = marrow.writeNpz(model);
const turn = (x, y = 0) => new Quaternion().setFromEuler(new Euler(x, y, 0, "YXZ"));
const TO_FILE = { "+Y": turn(0), "+Z": turn(Math.PI / 2), "-Y": turn(Math.PI) };
const REST_PELVIS = new Vector3(0, -0.372, 0.012);

/** A body with its pelvis at `place` and turned by `root`, both with +Y up, in a file with `up`. */
function parameters(up, { root = turn(0), place = [0, 0.97, 0], ankles = 0, ...more } = {}) {
  const rotation = TO_FILE[up].clone().multiply(root).toArray();
  const pose = new Float64Array(165);
  pose.set(marrow.convertRotations(rotation, "quaternion", "axis-angle"));
  pose[21] = pose[24] = ankles;
  const trans = new Vector3(...place).applyQuaternion(TO_FILE[up]).sub(REST_PELVIS).toArray();
  const rows = (row) => ({
    data: Float64Array.from(
      Array(FRAMES)
        .fill([...row])
        .flat(),
    ),
    shape: [FRAMES, row.length],
  });
  const rate = { data: Float64Array.of(30), shape: [] };
  return marrow.writeNpz({ poses: rows(pose), trans: rows(trans), mocap_framerate: rate, ...more });
}

/** How far the neck is above the pelvis in the first frame. */
const rise = (joints, neck = 12) => joints[neck * 3 + 1] - joints[1];

test("the up axis is found, standing or lying, wherever the body is and whichever way it faces", () => {
  for (const up of ["+Y", "+Z", "-Y"]) {
    for (const yaw of [0, 1, 2, 3].map((quarter) => (quarter * Math.PI) / 2)) {
      for (const place of [
        [0, 0.97, 0],
        [0.1, 0.97, 0.12],
        [3, 0, -2],
      ]) {
        const { clip } = tools.readMotion(parameters(up, { root: turn(0, yaw), place }));
        assert.ok(rise(marrow.jointPositions(clip)) > 0.4, `${up}, ${yaw}, ${place}`);
      }
      if (up === "-Y") continue;
      const lying = { root: turn(-Math.PI / 2, yaw), place: [2, 0.12, 2], ankles: 0.7 };
      const { clip } = tools.readMotion(parameters(up, lying));
      assertClose(marrow.jointPositions(clip)[1], 0.12, 0.01, `lying, ${up}, ${yaw}`);
    }
  }
});

test("a file that could be either is warned of, unless its axis is given", () => {
  const file = parameters("+Z", { root: turn(-Math.PI / 2), place: [2, 0.12, 2] });
  assert.deepEqual(
    tools.readMotion(file).warnings.map(({ code }) => code),
    ["up-assumed"],
  );
  assert.deepEqual(tools.readMotion(file, { upAxis: "+Z" }).warnings, []);
});

test("--up-axis is the file's own axis, in every command and in bind", (t) => {
  const files = { "y.npz": parameters("+Y"), "z.npz": parameters("+Z") };
  const folder = folderWith(t, { ...files, "body/SMPLX_NEUTRAL.npz": modelFile });
  const run = (line) => {
    const { status, stdout, stderr } = runMarrow(folder, ...line.split(" "));
    assert.equal(status, 0, stderr);
    return stdout;
  };
  const body = new bodies.BodyModel(modelFile);
  for (const [name, own, other] of [
    ["y.npz", "+Y", "+Z"],
    ["z.npz", "+Z", "+Y"],
  ]) {
    assert.equal(JSON.parse(run(`inspect ${name} --json`)).upAxis, own);
    for (const [axis, stands] of [
      [own, true],
      [other, false],
    ]) {
      const flags = `${name} --up-axis ${axis} --force`;
      run(`convert ${flags} out.npz`);
      const { posedJoints } = marrow.readTake(readFileSync(join(folder, "out.npz")));
      assert.equal(rise(posedJoints, 5) > 0.3, stands, `convert ${flags}`);

      run(`skin ${flags} --body body --out out.npz`);
      const { joints } = marrow.readNpz(readFileSync(join(folder, "out.npz")));
      assert.equal(rise(joints.data) > 0.3, stands, `skin ${flags}`);

      const bound = body.bind(tools.readMotion(files[name]), { upAxis: axis });
      const jointsOut = new Float32Array(55 * 3);
      body.pose(bound, 0, undefined, jointsOut);
      assertClose(rise(jointsOut), rise(joints.data), 1e-5);

      run(`render ${flags} --body body --out out --no-video --width 64 --height 48 --workers 1`);
      const [frame] = readJson(folder, "out", name[0], "joints.json").world;
      const heights = frame.map((joint) => joint[1]);
      assert.equal(Math.max(...heights) - Math.min(...heights) > 1, stands, `render ${flags}`);
    }
  }
});

test(
  "real Y-up and Z-up files are told apart, with no warning of their axis",
  needsShared(),
  () => {
    for (const [path, upAxis] of [
      ["rig-cases/smpl_y_up.npz", "+Y"],
      ["motions/gvhmr_amass_keys.npz", "+Y"],
      ["smplx/amass_clip.npz", "+Z"],
    ]) {
      const { clip, warnings } = tools.readMotion(readShared(path));
      assert.deepEqual(clip, tools.readMotion(readShared(path), { upAxis }).clip, path);
      assert.ok(!warnings.some(({ code }) => code === "up-assumed"), path);
    }
  },
);

test("a motion's own template and expression shape the body, for that motion only", () => {
  const larger = { ...model.v_template, data: model.v_template.data.map((value) => value * 1.1) };
  const expression = new Float64Array(FRAMES * 10).map((_, i) => (i % 7) - 3);
  const own = { v_template: larger, expression: { data: expression, shape: [FRAMES, 10] } };
  const [plain, shaped] = [{}, own].map((more) => tools.readMotion(parameters("+Y", more)));
  const body = new bodies.BodyModel(modelFile);
  const before = body.pose(plain, 2);

  const joints = new Float32Array(55 * 3);
  const vertices = body.pose(shaped, 2, undefined, joints);
  const coefficients = [...Array(300).fill(0), ...expression.subarray(20, 30)];
  const expected = plainSmplx({ ...model, v_template: larger }, coefficients);
  assertBelow(maxDistance(vertices, expected([1, 0, 0, 0, 1, 0, 0, 0, 1], joints)), 1e-5);
  assert.deepEqual(body.pose(plain, 2), before);

  const smaller = new bodies.BodyModel(marrow.writeNpz(generatedSmplx(60, { directions: 10 })));
  const [template, face] = smaller.bind(shaped).warnings.map(({ message }) => message);
  assert.match(template, /120 vertices and this body 60/);
  assert.match(face, /10 expression coefficients/);
});

test("a model is found in its gender's folder, and another gender's is warned of", (t) => {
  const motion = (gender) =>
    tools.readMotion(parameters("+Y", { gender: { data: [gender], shape: [] } }));
  const files = {
    "download/female/model.npz": marrow.writeNpz(generatedSmplx(60, { directions: 10 })),
    "download/male/model.npz": modelFile,
  };
  const folder = join(folderWith(t, files), "download");
  for (const open of [
    (wish) => readBodyFolder(folder, wish),
    (wish) => bodies.bodyFromFiles(files, wish),
  ]) {
    const [female, male] = ["female", "male"].map((gender) => open(motion(gender)));
    assert.deepEqual([female.vertexCount, male.vertexCount], [60, 120]);
    assert.deepEqual(male.bind(motion("male")).warnings, []);
    assert.equal(male.bind(motion("female")).warnings[0].code, "other-gender");
  }
  const named = readBodyFolder(join(folder, "male"));
  assert.equal(named.bind(motion("female")).warnings[0].code, "other-gender");
});
