import assert from "node:assert/strict";
import { test } from "node:test";

import { cameraFromRecord, fitCameraToPoints, projectPoints } from "marrow-motion";
import { BODY_PARTS, drawPoints, encodePng, init, Renderer } from "marrow-motion/render";
import { init as initTools, mannequin } from "marrow-motion/tools";
import { Ray, Vector3 } from "three";

import { assertBelow, assertClose, assertRefused, seededRandom } from "../support/assertions.mjs";
import { decodePng } from "../support/images.mjs";
import { cozyclay } from "../support/oracle.mjs";

await Promise.all([init(), initTools()]);

const SAMPLES = [[0.375, 0.875], [0.875, 0.625], [0.125, 0.375], [0.625, 0.125]]; // prettier-ignore
const NO_STAGE = { floor: false };

/** At (0, y, 0), looking down -Z. */
const cameraOf = (width, height, y = 0) =>
  cameraFromRecord({ width, height, fovDeg: 60, yaw: 0, pitch: 0, position: { x: 0, y, z: 0 } });
const soup = (positions) => ({
  positions,
  faces: Array.from({ length: positions.length / 3 }, (_, i) => i),
});
const pixel = ({ data, width, channels }, x, y) => [
  ...data.subarray((y * width + x) * channels, (y * width + x + 1) * channels),
];

/** The depth of the nearest triangle past the near plane, by three.js's ray casts. */
function castDepth(positions, { fx, fy, cx, cy }, u, v) {
  const ray = new Ray(new Vector3(), new Vector3((u - cx) / fx, (cy - v) / fy, -1).normalize());
  let nearest = Infinity;
  for (let at = 0; at < positions.length; at += 9) {
    const corners = [0, 3, 6].map((offset) => new Vector3().fromArray(positions, at + offset));
    const depth = -ray.intersectTriangle(...corners, false, new Vector3())?.z;
    if (depth >= 0.1) nearest = Math.min(nearest, depth);
  }
  return nearest;
}

test("masks and depths agree with ray casts, also through the near plane and far off the image", () => {
  const random = seededRandom(5);
  let [pixels, wrong, covered] = [0, 0, 0];
  for (const size of [0.1, 0.5, 2, 6, 6, 6, 3000]) {
    const camera = cameraOf(size === 2 ? 131 : 37, 29);
    const positions = Float32Array.from({ length: size < 1 ? 270 : 27 }, (_, at) =>
      at % 3 === 2 ? -1.5 + (random() - 0.5) * Math.min(size, 6) : (random() - 0.5) * size,
    );
    const renderer = new Renderer(soup(positions), NO_STAGE);
    const [mask, depth] = [renderer.draw(camera, "mask"), renderer.draw(camera, "depth")];
    mask.data.forEach((value, at) => {
      const [x, y] = [at % camera.width, Math.floor(at / camera.width)];
      const depths = SAMPLES.map(([u, v]) => castDepth(positions, camera, x + u, y + v));
      const hits = depths.filter(Number.isFinite);
      pixels++;
      covered += Number(value > 0);
      wrong += Number(value > 0 !== hits.length >= 2);
      assert.equal(depth.data[at] > 0, value > 0);
      if (hits.length < 4 || Math.max(...hits) / Math.min(...hits) > 1.02) return;
      assertClose(depth.data[at] / castDepth(positions, camera, x + 0.5, y + 0.5), 1, 0.02);
    });
    renderer.dispose();
  }
  assert.ok(covered > pixels / 10 && covered < pixels * 0.9);
  // Corners snap to 1/256 of a pixel, so a sample that near an edge may go either way.
  assertBelow(wrong / pixels, 0.001, "the share of pixels that differ");
});

for (const [name, place] of Object.entries({
  "a wall whose corners lie on samples": (x, y, { fx, fy, cx, cy }) => [
    (Math.round(x * 60) + 0.375 - (cx % 1)) / fx,
    (Math.round(y * 60) + 0.125 - (cy % 1)) / fy,
    -1,
  ],
  "a slope that passes behind the camera": (x, y) => [x * 40, y * 40, -0.5 + y * 4],
})) {
  test(`no sample falls through ${name}`, () => {
    const [random, camera, side] = [seededRandom(9), cameraOf(64, 48), 41];
    const jittered = (step) => (step + (random() - 0.5) * 0.4) / 20 - 1;
    const positions = Array.from({ length: side * side }, (_, at) =>
      place(jittered(at % side), jittered(Math.floor(at / side)), camera),
    ).flat();
    const faces = Array.from({ length: side * (side - 1) }, (_, at) =>
      at % side === side - 1 ? [] : [at, at + 1, at + side, at + 1, at + side + 1, at + side],
    ).flat();
    const colours = new Uint8Array(positions.length);
    const options = { floor: false, background: [255, 255, 255] };
    const { data } = new Renderer({ positions, faces, colours }, options).draw(camera);
    // One white sample in four would give 137.
    assertBelow(Math.max(...data), 40, "the brightest value");
  });
}

test("an edge is blended in quarters", () => {
  const mesh = { ...soup([-9, -1, -1, 9, 1.1, -1, 0, -9, -1]), colours: new Uint8Array(9) };
  const options = { floor: false, background: [255, 255, 255] };
  const { data } = new Renderer(mesh, options).draw(cameraOf(64, 48));
  const shares = new Set([...data].map((value) => Math.round(4 * (value / 255) ** 2.2)));
  assert.deepEqual([...shares].sort(), [0, 1, 2, 3, 4]);
});

test("the floor and the box hide, take a shadow, and have depths and normals", () => {
  const camera = cameraOf(200, 150, 1);
  const sceneBox = { x: 1, z: -3, rot: 0, sx: 1, sy: 2, sz: 1 };
  const wall = soup([-2, -1, -4, 2, -1, -4, 2, 2, -4, -2, -1, -4, 2, 2, -4, -2, 2, -4]);
  const renderer = new Renderer(wall, { sceneBox });
  const at = (picture, point) =>
    pixel(renderer.draw(camera, picture), ...projectPoints(point, camera).map(Math.floor));
  const [onWall, behindBox, belowFloor] = [[-1, 1, -4], [1.3, 1, -4], [-1, -0.5, -4]]; // prettier-ignore
  assert.deepEqual(
    [onWall, behindBox, belowFloor].flatMap((point) => at("mask", point)),
    [255, 0, 0],
  );
  assertClose(at("depth", onWall), 4, 1e-5);
  assertClose(at("depth", behindBox), 2.5, 1e-5);
  assertClose(at("depth", belowFloor), 4 / 1.5, 0.05);
  assertClose(at("normal", onWall), [128, 128, 255], 1);
  assertClose(at("normal", belowFloor), [128, 255, 128], 1);
  assert.deepEqual(at("depth", [0, 3, -4]), [0]);

  // The key light is toward (6, 9, 4).
  const [inShadow, inLight] = [[-2.5, 0, -4.5], [-1.5, 0, -2.5]]; // prettier-ignore
  assert.ok(at("shaded", inShadow)[0] < at("plate", inShadow)[0] - 25);
  assert.deepEqual(at("shaded", inLight), at("plate", inLight));
  assert.ok(at("plate", [0.2, 0, -3.4])[0] < at("plate", inLight)[0] - 25);
});

test("parts and their colours are CozyClay's", async () => {
  const { PART_COLOURS } = await cozyclay("src/part-colours.js");
  const hexOf = (colour) => `#${Buffer.from(colour).toString("hex").toUpperCase()}`;
  assert.deepEqual(
    BODY_PARTS.map(({ name, colour }) => [name, hexOf(colour)]),
    PART_COLOURS.map(({ part, hex }) => [part, hex]),
  );
  const body = mannequin();
  const camera = fitCameraToPoints(body.mesh.positions, { width: 240, height: 240 });
  const renderer = new Renderer(body);
  const parts = renderer.draw(camera, "parts").data;
  assert.deepEqual(
    parts.map((label) => label && 255),
    renderer.draw(camera, "mask").data,
  );
  for (const { label, name } of BODY_PARTS.slice(2)) {
    const column = parts.indexOf(label) % camera.width;
    assert.ok(column >= 0 && column > camera.cx === name.startsWith("left"), name);
  }
});

test("a NaN vertex hides its faces alone, and wild values draw nothing wrong", () => {
  const camera = cameraOf(33, 21);
  const positions = [-1, 0, -2, 0, 0, -2, 0, 1, -2, 1, 0, -2, 0.1, 0, -2, 0.1, 1, -2];
  const alone = new Renderer(soup(positions.slice(0, 9)), NO_STAGE).draw(camera, "mask").data;
  const renderer = new Renderer(soup(positions), NO_STAGE);
  for (const wild of [NaN, Infinity, -Infinity]) {
    renderer.setPositions(positions.with(9, wild));
    assert.deepEqual(renderer.draw(camera, "mask").data, alone);
    assert.deepEqual(pixel(renderer.draw(camera), 0, 0), [238, 244, 243]);
  }
  renderer.setPositions(positions.with(9, 1e38).with(17, 1e30));
  assert.equal(renderer.draw(camera).data.length, 33 * 21 * 3);
  assert.ok(new Renderer(soup([])).draw(camera, "mask").data.every((value) => value === 0));
});

test("PNG files hold the pixels, and depth in thousandths", () => {
  const random = seededRandom(3);
  for (const [width, height, channels] of [
    [1, 1, 1],
    [17, 3, 3],
    [300, 200, 4],
  ]) {
    const data = Uint8Array.from({ length: width * height * channels }, () => random() * 256);
    const image = { width, height, channels, data };
    assert.deepEqual(decodePng(encodePng(image)), image);
  }
  const data = Float32Array.of(0, 1.2344, 65.535, 66, NaN, -1);
  const depth = decodePng(encodePng({ width: 3, height: 2, channels: 1, data }));
  assert.deepEqual([...depth.data], [0, 1234, 65535, 0, 0, 0]);
});

test("points are drawn where they project, unless behind the camera", () => {
  const image = { width: 40, height: 20, channels: 3, data: new Uint8Array(2400).fill(200) };
  const points = [5.5, 10.5, 1, 30.5, 10.5, 1, 20, 3, -1, NaN, 0, 1];
  drawPoints(image, points, { parents: [-1, 0, 1, 2], colours: [1, 2, 3] });
  assert.deepEqual(
    [pixel(image, 5, 10), pixel(image, 20, 3)],
    [
      [1, 2, 3],
      [200, 200, 200],
    ],
  );
  assert.ok(pixel(image, 18, 10)[0] < 100);
});

test("bad arguments are refused, and the renderer works on", () => {
  const camera = cameraOf(8, 8);
  const mesh = soup([-1, -1, -1, 1, -1, -1, 0, 1, -1]);
  const renderer = new Renderer(mesh);
  const before = renderer.draw(camera).data;
  assertRefused(() => new Renderer({ ...mesh, faces: [0, 1, 3] }), "bad-argument", /vertex 3/);
  assertRefused(() => new Renderer({ ...mesh, colours: [1] }), "bad-argument", /colours/);
  assertRefused(() => renderer.draw(camera, "xray"), "bad-argument", /picture/);
  assertRefused(
    () => renderer.draw(camera, "depth", new Uint8Array(64)),
    "bad-argument",
    /Float32/,
  );
  assertRefused(() => renderer.draw({ ...camera, fx: NaN }), "bad-argument", /fx/);
  assertRefused(() => renderer.draw({ ...camera, width: 1e9 }), "limit-exceeded", /width/);
  assertRefused(() => renderer.draw(cameraOf(8000, 8000)), "limit-exceeded", /pixel count/);
  assertRefused(() => renderer.pose([]), "bad-argument", /setPositions/);
  assertRefused(() => renderer.setPositions([0]), "bad-argument", /9 numbers/);
  assertRefused(
    () => encodePng({ width: 2, height: 2, channels: 3, data: before }),
    "bad-argument",
  );
  assert.deepEqual(renderer.draw(camera).data, before);
  renderer.dispose();
  assertRefused(() => renderer.draw(camera), "disposed");
});
