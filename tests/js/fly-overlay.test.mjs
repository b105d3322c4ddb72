import assert from "node:assert/strict";
import { before, test } from "node:test";

import { readNpz, writeNpz } from "marrow-motion";
import { fitFly, FlyOverlay, init, readFlyPack, readRecording } from "marrow-motion/ik";
import { FlyMesh } from "marrow-motion/three";
import { Box3, Color, Matrix4, Raycaster, Triangle, Vector3 } from "three";

import { readFlyPackFolder } from "../../dist/node/fly-pack.js";
import { assertBelow, assertClose, assertRefused } from "../support/assertions.mjs";
import { needsShared, readShared, sharedPath } from "../support/environment.mjs";
import * as newt from "../support/made-up-pack.mjs";

const at = (values, index) => new Vector3().fromArray(values, index * 3);
const slotsDrawn = ({ faces }) => [...faces].filter((_, i) => i % 3 === 0).map((v) => v / 3);
const pointOf = (fit, frame, name) =>
  at(fit.modelPoints, frame * fit.pointNames.length + fit.pointNames.indexOf(name));

let pack, fit;
before(async () => {
  await init();
  pack = readFlyPack(newt.packFiles());
  const recording = newt.madeUpRecording({ roaming: true });
  newt.lose(recording, ["knee of T1_port", "toe of T1_port"], [3]);
  fit = fitFly(pack, newt.lose(recording, newt.POINT_NAMES, [4]), { freeBody: true });
});

test("the body, chains and bones carry their vertices onto the fitted points", () => {
  const overlay = new FlyOverlay(pack);
  const normals = new Float32Array(overlay.vertexCount * 3);
  for (const frame of [0, 20]) {
    const positions = overlay.pose(fit, frame, undefined, normals);
    newt.SLOTS.forEach(({ point }, slot) => {
      const corners = [0, 1, 2].map((corner) => at(positions, slot * 3 + corner));
      assertBelow(corners[0].distanceTo(pointOf(fit, frame, point)), 1e-4, point);
      const normal = Triangle.getNormal(...corners, new Vector3());
      assertBelow(normal.distanceTo(at(normals, slot * 3)), 1e-4, `the normal at ${point}`);
    });
  }
});

test("with too few anchors in the fit, its root places the body", () => {
  const recording = newt.madeUpRecording();
  const [whole, part] = [{}, { legs: ["T1_port"] }].map((options) =>
    new FlyOverlay(pack).pose(fitFly(pack, recording, options), 5).subarray(0, 9),
  );
  assertClose(part, whole, 1e-4);
});

test("hidden parts and unfitted segments leave the faces, and change no bounds", () => {
  const overlay = new FlyOverlay(pack, { hide: ["ends", "no such part"] });
  const positions = overlay.pose(fit, 3);
  assert.deepEqual(slotsDrawn(overlay), [0, 5, 6, 7, 8, 9, 10]);
  const box = new Box3().setFromPoints([...overlay.faces].map((vertex) => at(positions, vertex)));
  assert.deepEqual(new Box3().setFromArray(positions), box);
  assert.deepEqual([...overlay.bounds], [...box.min, ...box.max]);
  overlay.pose(fit, 4);
  assert.deepEqual(slotsDrawn(overlay), []);
  overlay.hide([]);
  overlay.pose(fit, 5);
  assert.equal(slotsDrawn(overlay).length, newt.SLOTS.length);
});

test("a vertex between faces of two colours is doubled", () => {
  const mesh = {
    ...newt.meshMembers(),
    faces: { data: Int32Array.of(0, 1, 2, 2, 1, 3), shape: [2, 3] },
    face_rgb: { data: Uint8Array.of(1, 2, 3, 7, 8, 9), shape: [2, 3] },
  };
  const overlay = new FlyOverlay(
    readFlyPack({ ...newt.packFiles(), "models/newt/skin.npz": writeNpz(mesh) }),
  );
  const positions = overlay.pose(fit, 0);
  assert.deepEqual(
    [...overlay.faces].map((vertex) => overlay.colours[vertex * 3]),
    [1, 1, 1, 7, 7, 7],
  );
  assert.deepEqual(at(positions, overlay.faces[3]), at(positions, 2));
});

test("a FlyMesh follows the fit, for bounds and rays too", () => {
  const overlay = new FlyOverlay(pack);
  const mesh = new FlyMesh(overlay);
  const { attributes, drawRange } = mesh.geometry;
  assertClose(
    at(attributes.color.array, 3).toArray(),
    new Color("rgb(20,100,200)").toArray(),
    1e-6,
  );
  for (const [frame, faces] of [
    [0, 11],
    [3, 9],
    [20, 11],
  ]) {
    mesh.setFrame(fit, frame);
    const positions = overlay.pose(fit, frame);
    assert.equal(drawRange.count, faces * 3);
    assert.deepEqual(new Box3().setFromObject(mesh), new Box3().setFromArray(positions));
    const last = new Triangle(...[30, 31, 32].map((vertex) => at(positions, vertex)));
    const [middle, normal] = [last.getMidpoint(new Vector3()), last.getNormal(new Vector3())];
    const ray = new Raycaster(middle.addScaledVector(normal, 0.01), normal.negate());
    assert.equal(ray.intersectObject(mesh)[0].face.a, 30);
  }
  assert.deepEqual(mesh.clone().geometry.attributes.position.array, attributes.position.array);
});

test("wrong arguments and disposed overlays are refused", () => {
  const overlay = new FlyOverlay(pack);
  for (const call of [
    () => overlay.pose(fit, fit.frameCount),
    () => overlay.pose(null, 0),
    () => overlay.pose({ ...fit, angles: [1] }, 0),
    () => overlay.pose({ ...fit, pointNames: [] }, 0),
    () => overlay.pose({ ...fit, bodyScale: NaN }, 0),
    () => overlay.pose(fit, 0, new Float32Array(3)),
    () => overlay.hide("ends"),
    () => new FlyMesh({}),
  ]) {
    assertRefused(call, "bad-argument");
  }
  const huge = { ...fit, modelPoints: fit.modelPoints.map((value) => value * 1e300) };
  assert.ok(overlay.pose(huge, 0).every(Number.isFinite));
  overlay.dispose();
  assertRefused(() => overlay.pose(fit, 0), "disposed");
});

/** A frame at `from` whose z reaches `to`, by three.js's own `lookAt`. */
function boneFrame(from, to, up) {
  const size = new Vector3().setScalar(from.distanceTo(to));
  return new Matrix4().lookAt(to, from, up).scale(size).setPosition(from);
}

test("the real mesh is posed as three.js's matrices pose it", needsShared(), () => {
  const fly = readFlyPackFolder(sharedPath("fly"));
  const real = fitFly(fly, readRecording(readShared("fly", "recordings", "synthetic.npz")));
  const members = readNpz(readShared("fly", "models", "neuromechfly", "mesh.npz"));
  const mesh = Object.fromEntries(Object.entries(members).map(([name, { data }]) => [name, data]));
  const { rot, scale, trans } = real.plan["x-deeperfly"].body_sim;
  const body = new Matrix4().set(
    ...rot.flatMap((row, r) => [...row.map((v) => v * scale), trans[r]]),
    0,
    0,
    0,
    1,
  );
  const up = new Vector3(0, 0, 1);
  const slots = Array.from(mesh.slot_prox, (proximal, slot) => {
    if (proximal < 0) return slot === 0 ? body : undefined;
    const ends = [Number(proximal), Number(mesh.slot_dist[slot])];
    const [from, to] = ends.map((point) => at(mesh.kp_neutral, point));
    if (!mesh.slot_prox.includes(mesh.slot_dist[slot])) {
      const along = to.sub(from).normalize();
      const reach = (most, s, v) =>
        s === BigInt(slot) ? Math.max(most, at(mesh.vertices, v).sub(from).dot(along)) : most;
      to.multiplyScalar(mesh.vert_slot.reduce(reach, 0)).add(from);
    }
    const live = ends.map((point) => at(real.modelPoints, 170 * 38 + point));
    return boneFrame(...live, up.clone().transformDirection(body)).multiply(
      boneFrame(from, to, up).invert(),
    );
  });
  const positions = new FlyOverlay(fly).pose(real, 170);
  const errors = Array.from(mesh.vert_slot, (slot, v) =>
    slots[slot] ? at(mesh.vertices, v).applyMatrix4(slots[slot]).distanceTo(at(positions, v)) : 0,
  );
  assertBelow(
    errors.reduce((a, b) => Math.max(a, b)),
    1e-5,
  );
});
