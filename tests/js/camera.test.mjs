import assert from "node:assert/strict";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as studio from "marrow-motion/cozyclay";
import * as three from "marrow-motion/three";
import { Box3, Euler, Matrix4, PerspectiveCamera, Vector3 } from "three";

import {
  assertBelow,
  assertClose,
  assertRefused,
  maxDifference,
  seededRandom,
} from "../support/assertions.mjs";
import { loadBot, walkBytes } from "../support/oracle.mjs";

await Promise.all([marrow.init(), three.init()]);
const walk = marrow.readTake(walkBytes());
const rig = new marrow.Rig(three.characterFromThree(loadBot("y")));
const vertices = new Float32Array(rig.vertexCount * 3);
const rowsOf = (matrix) => matrix.clone().transpose().elements;

/** Built from the record alone, as another program would build it. */
function threeCamera({ fovDeg, width, height, position, yaw, pitch }) {
  const camera = new PerspectiveCamera(fovDeg, width / height, 0.1, 100);
  camera.position.copy(position);
  camera.setRotationFromEuler(new Euler(pitch, yaw, 0, "YXZ"));
  camera.updateMatrixWorld();
  return camera;
}

/** Pixels between the outermost point and each side of the margin box: left, right, top, bottom. */
function clearances(pointSets, { width, height, margin, fx, fy, cx, cy, worldToCameraCv }) {
  const [a, b, c] = worldToCameraCv;
  let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const p of pointSets) {
    for (let i = 0; i < p.length; i += 3) {
      const depth = c[0] * p[i] + c[1] * p[i + 1] + c[2] * p[i + 2] + c[3];
      const u = (fx * (a[0] * p[i] + a[1] * p[i + 1] + a[2] * p[i + 2] + a[3])) / depth + cx;
      const v = (fy * (b[0] * p[i] + b[1] * p[i + 1] + b[2] * p[i + 2] + b[3])) / depth + cy;
      if (u < left) left = u;
      if (u > right) right = u;
      if (v < top) top = v;
      if (v > bottom) bottom = v;
    }
  }
  return [
    left - margin * width,
    (1 - margin) * width - right,
    top - margin * height,
    (1 - margin) * height - bottom,
  ];
}

function* everyFrame({ placement }) {
  for (let frame = 0; frame < walk.frames; frame++)
    yield rig.skin(rig.pose(walk, frame, { placement }), vertices);
}

for (const [bindingAxis, options] of [
  ["y", { width: 2400, height: 240 }],
  ["x", {}],
  ["x", { azimuthDeg: 80, elevationDeg: 25, fMm: 50, margin: 0.15, placement: { offsetX: 4 } }],
]) {
  test(`the whole walk is inside the margin, touching it in ${bindingAxis}: ${JSON.stringify(options)}`, (t) => {
    const camera = marrow.fitCamera(rig, walk, options);
    assert.equal(camera.bindingAxis, bindingAxis);
    const gaps = clearances(everyFrame(options), camera);
    t.diagnostic(`clearances ${gaps} px`);
    assertBelow(-Math.min(...gaps), 1e-6, "the overshoot in pixels");
    assertClose(bindingAxis === "x" ? gaps.slice(0, 2) : gaps.slice(2), [0, 0], 1e-6);
  });
}

test("projections and matrices are those of a three.js camera", (t) => {
  const camera = marrow.fitCamera(rig, walk, {
    azimuthDeg: -130,
    elevationDeg: 20,
    width: 640,
    height: 960,
  });
  const record = marrow.cameraToRecord(camera);
  const reference = threeCamera(record);
  const points = rig.skin(rig.pose(walk, 200));
  const expected = new Float64Array(points.length);
  for (let i = 0; i < points.length; i += 3) {
    const point = new Vector3().fromArray(points, i);
    const depth = -point.clone().applyMatrix4(reference.matrixWorldInverse).z;
    point.project(reference);
    expected.set([(point.x + 1) * 320, (1 - point.y) * 480, depth], i);
  }
  const worst = maxDifference(marrow.projectPoints(points, camera), expected);
  t.diagnostic(`${worst} px`);
  assertBelow(worst, 1e-3);
  assertClose(record.worldToCameraGl, rowsOf(reference.matrixWorldInverse), 1e-12);
  const converted = three.cameraToThree(camera);
  assertClose(converted.projectionMatrix.elements, reference.projectionMatrix.elements, 1e-12);
  assertClose(converted.matrixWorld.elements, reference.matrixWorld.elements, 1e-12);
});

test("the lens, supports and placement follow CozyClay's rules", () => {
  assertClose(
    studio.gvhmrFocalPx(35, 832, 480),
    (35 * Math.hypot(832, 480)) / studio.FULL_FRAME_DIAGONAL_MM,
    1e-9,
  );
  assertClose(
    studio.gvhmrFMmFromFocalPx(studio.gvhmrFocalPx(35.5, 832, 480), 832, 480),
    35.5,
    1e-12,
  );
  const lens = studio.intrinsicsFromFov({
    width: 832,
    height: 480,
    fovDeg: studio.fovDegFromFMm(35, 832, 480),
  });
  assertClose([lens.fx, lens.cx, lens.cy], [studio.gvhmrFocalPx(35, 832, 480), 416, 240], 1e-9);
  assertClose(studio.orbitRotation(90, 0).R, [0, 0, 1, 0, 1, 0, -1, 0, 0], 1e-15);
  assert.throws(() => studio.marginSlopes(lens, 0.5), /margin/);

  const R = studio.rotationYXZ(0, 0);
  const support = studio.supportValues([1, 2, 3, NaN, 0, 99], R, 2, 3);
  assert.deepEqual(support, { axp: 5, axm: 1, ayp: 9, aym: -3, zmax: 3, count: 2 });
  const none = studio.supportValues([], R, 2, 3);
  assert.deepEqual([none.axp, studio.mergeSupports([none, support])], [-Infinity, support]);
  assert.throws(() => studio.solvePlacement(none, R, { kx: 2, ky: 3 }), /no points/);
  assert.deepEqual(studio.solvePlacement(support, R, { kx: 2, ky: 3 }), {
    position: { x: 1, y: 2, z: 3.3 },
    rotated: [1, 2, 3.3],
    bindingAxis: "depth",
  });
  assert.equal(
    studio.solvePlacement(support, R, { kx: 2, ky: 3 }, 0).bindingAxis,
    "x",
    "the earlier wins a tie",
  );
  assert.throws(() => studio.buildCamera({ fMm: 35.5, support }), /fMm/);

  const camera = studio.translateCamera(marrow.fitCameraToPoints([0, 0, 0], { elevationDeg: 0 }), {
    x: 0,
    y: 0,
    z: -1,
  });
  assertClose(studio.projectPoint([0, 0, 0], camera), [416, 240, -0.7], 1e-12);
  assert.deepEqual(
    studio.worldToCameraCv(camera.cameraToWorldRotation, camera.position),
    camera.worldToCameraCv,
  );
});

test("camera.json goes both ways, and one that contradicts itself is refused", () => {
  const camera = marrow.fitCameraToPoints([0, 0, 0, 1, 2, 3], { azimuthDeg: 33 });
  const record = marrow.cameraToRecord(camera);
  assert.deepEqual(
    marrow.cameraFromRecord(`\ufeff${JSON.stringify(record, null, "\t")}\r\n`),
    camera,
  );
  const { width, height, fovDeg, yaw, pitch, position } = record;
  assert.deepEqual(marrow.cameraFromRecord({ width, height, fovDeg, yaw, pitch, position }), {
    ...camera,
    gvhmrFMm: null,
    azimuthDeg: null,
    elevationDeg: null,
    margin: null,
    bindingAxis: "given",
  });
  for (const [change, pattern] of [
    [{ fx: record.fx + 1e-3 }, /fx/],
    [{ yaw: yaw + 1e-5 }, /worldToCamera\[0\]/],
    [{ position: { x: 1, y: 2 } }, /position\.z/],
    [{ fovDeg: "35" }, /fovDeg/],
    [{ fovDeg: 5e-324 }, /fovDeg/],
  ]) {
    assertRefused(() => marrow.cameraFromRecord({ ...record, ...change }), "bad-camera", pattern);
  }
  assertRefused(() => marrow.cameraFromRecord("{,}"), "bad-camera", /position 1/);
});

function bruteForceContact(points, { min, max }) {
  const box = new Box3(new Vector3(...min), new Vector3(...max));
  const result = {
    minSignedDistance: Infinity,
    closestIndex: -1,
    insideCount: 0,
    count: points.length / 3,
  };
  const point = new Vector3();
  for (let i = 0; i < result.count; i++) {
    let distance = box.distanceToPoint(point.fromArray(points, i * 3));
    if (box.containsPoint(point)) {
      distance = -Math.min(
        ...[...point].flatMap((value, axis) => [value - min[axis], max[axis] - value]),
      );
      result.insideCount++;
    }
    if (distance < result.minSignedDistance)
      Object.assign(result, { minSignedDistance: distance, closestIndex: i });
  }
  return result;
}

test("contact agrees with brute force, frame by frame", () => {
  const [x, , z] = rig.pose(walk, 120).subarray(12);
  const box = { min: [x - 0.3, 0.2, z - 0.2], max: [x + 0.3, 0.9, z + 0.2] };
  const contact = marrow.takeContact(rig, walk, box);
  assert.ok(contact.insideCount[120] > 0 && contact.insideCount[0] === 0);
  for (let frame = 0; frame < walk.frames; frame += 24) {
    const expected = bruteForceContact(rig.skin(rig.pose(walk, frame), vertices), box);
    assertClose(Object.values(marrow.boxContact(vertices, box)), Object.values(expected), 1e-12);
    assertClose(
      Object.values(contact).map((track) => track[frame]),
      Object.values(expected).slice(0, 3),
      1e-12,
    );
  }
});

test("boxes follow CozyClay's rules", () => {
  const box = studio.parseBox('{"min":[0,0,0],"max":[1,1,1]}');
  assert.deepEqual(studio.boxContactValues([], box), {
    minSignedDistance: Infinity,
    closestIndex: -1,
    insideCount: 0,
    count: 0,
  });
  assert.deepEqual(studio.boxContactValues([NaN, 0, 0, 1, 1, 1, 0, 0, 0], box), {
    minSignedDistance: 0,
    closestIndex: 1,
    insideCount: 2,
    count: 3,
  });
  assert.deepEqual(studio.contactFromSigned(-0.25), { minDistanceM: 0, maxPenetrationM: 0.25 });
  assertRefused(() => marrow.parseBox({ min: [0, 2, 0], max: [1, 1, 1] }), "bad-box", /min\[1\]/);
  assertRefused(
    () => marrow.parseSceneBox({ x: 0, z: 0, sx: 0.05, sy: 1, sz: 1 }),
    "bad-box",
    /sx/,
  );
  assertRefused(
    () => marrow.parseSceneBox({ x: 241, z: 0, sx: 1, sy: 1, sz: 1 }),
    "bad-box",
    /x must/,
  );
  const { min, max } = marrow.sceneBoxRecord('{"x":1,"z":2,"scaleX":2,"scaleY":3,"scaleZ":4}');
  assert.deepEqual(
    [min, max],
    [
      [0, 0, 0],
      [2, 3, 4],
    ],
  );
});

test("a turned scene box has three.js's corners, and is framed with the take", () => {
  const random = seededRandom(6);
  const sceneBox = { x: 9, z: 3, rot: 390, sx: 1 + random(), sy: 1 + random(), sz: 1 + random() };
  const { corners, yawDeg } = marrow.sceneBoxRecord(sceneBox);
  const toWorld = new Matrix4()
    .makeRotationY(Math.PI / 6)
    .scale(new Vector3(sceneBox.sx, sceneBox.sy, sceneBox.sz))
    .setPosition(9, 0, 3);
  const expected = corners.map((_, i) =>
    new Vector3((i & 1) - 0.5, (i >> 1) & 1, (i >> 2) - 0.5).applyMatrix4(toWorld).toArray(),
  );
  assertClose([corners, yawDeg], [expected, 30], 1e-12);
  const camera = marrow.fitCamera(rig, walk, { sceneBox });
  assertClose(Math.min(...clearances([corners.flat()], camera)), 0, 1e-6);
  assertClose(
    studio.projectBox(sceneBox, marrow.cameraToRecord(camera)),
    marrow.projectPoints(corners.flat(), camera),
    0,
  );
});

test("camera.json is read when rounded to six decimals, near or far, wide or long", () => {
  const rounded = (_, value) => (typeof value === "number" ? Number(value.toFixed(6)) : value);
  for (let seed = 0; seed < 200; seed++) {
    const size = 10 ** (seed % 4);
    const options = { azimuthDeg: seed * 7.3, elevationDeg: (seed % 17) * 5, fMm: 8 + seed * 6 };
    const camera = marrow.fitCameraToPoints([0, 0, 0, size, 2 * size, 3 * size], options);
    const read = marrow.cameraFromRecord(JSON.stringify(marrow.cameraToRecord(camera), rounded));
    assertClose(read.fx / camera.fx, 1, 1e-6);
  }
});

test("the clipping planes hold all that was framed, however large or small", () => {
  for (const [points, options] of [
    [[0, 0, 0, 0, 180, 0], {}],
    [[0, 0, 0, 0, 2, -400], {}],
    [[0, 0, 0, 0, 2, 0], { fMm: 2000 }],
    [[0, 0, 0, 0, 0.003, 0], { minDepth: 0.001 }],
  ]) {
    const camera = marrow.fitCameraToPoints(points, options);
    const { near, far } = marrow.cameraToRecord(camera);
    const [, , first, , , second] = marrow.projectPoints(points, camera);
    assert.ok(near < Math.min(first, second) && far > Math.max(first, second), String(points));
    assert.deepEqual(
      marrow.cameraFromRecord(JSON.stringify(marrow.cameraToRecord(camera))),
      camera,
    );
  }
  const distant = marrow.fitCamera(rig, walk, { fMm: 1000 });
  assert.ok(marrow.cameraToRecord(distant).far > marrow.projectPoints([0, 0, 0], distant)[2]);
});

test("a placed take stands where the same placement would put the character", () => {
  const hips = (take, options) => rig.pose(take, 50, options).slice(12, 15);
  const placement = { offsetX: 2, offsetZ: -3 };
  const placed = marrow.placeTake(walk, placement);
  assertClose(hips(placed), hips(walk, { placement }), 1e-5);
  const turned = hips(walk, { placement: { yawDeg: 90, offsetX: -3 + 1, offsetZ: -2 } });
  assertClose(hips(placed, { placement: { yawDeg: 90, offsetX: 1 } }), turned, 1e-5);
  const twice = marrow.placeTake(placed, { offsetX: 1 });
  assertClose(hips(twice), hips(walk, { placement: { offsetX: 3, offsetZ: -3 } }), 1e-5);
});
