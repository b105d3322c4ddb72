import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

import * as marrow from "marrow-motion";
import * as tools from "marrow-motion/tools";

import { assertRefused } from "../support/assertions.mjs";
import { ROOT } from "../support/environment.mjs";
import { walkBytes } from "../support/oracle.mjs";

test("calls before init say so, and a failed init can be tried again", async () => {
  assertRefused(() => marrow.readBvh(""), "not-initialised", /await init\(\)/);
  await assert.rejects(marrow.init(Uint8Array.of(1, 2, 3)), {
    name: "MarrowError",
    code: "init-failed",
  });
  await marrow.init(new WebAssembly.Module(readFileSync(join(ROOT, "dist/wasm/core.wasm"))));
  assertRefused(() => tools.mannequin(), "not-initialised", /marrow-motion\/tools/);
  await tools.init();
  assert.equal(marrow.readTake(walkBytes()).frames, 360);
});

test("results and handles outlive memory growth", () => {
  const walk = marrow.readTake(walkBytes());
  const rig = new marrow.Rig(tools.mannequin());
  const before = rig.skin(rig.pose(walk, 50));
  marrow.writeNpy({ data: new Uint8Array(40e6) });
  assert.ok(before.length > 0);
  assert.deepEqual(rig.skin(rig.pose(walk, 50)), before);
});

test("a take edited in place is seen at once", () => {
  const walk = marrow.readTake(walkBytes());
  const rig = new marrow.Rig(tools.mannequin());
  const height = rig.pose(walk, 0)[13];
  walk.posedJoints[1] += 1;
  assert.ok(rig.pose(walk, 0)[13] > height + 0.99);
});

test("a disposed handle throws, and disposing twice is harmless", () => {
  const rig = new marrow.Rig(tools.mannequin());
  rig[Symbol.dispose]();
  rig.dispose();
  assertRefused(() => rig.skin([]), "disposed");
  assertRefused(() => marrow.fitCamera(rig, marrow.readTake(walkBytes())), "disposed");
});

test("arrays from another realm work, and detached ones are refused", () => {
  const foreign = runInNewContext("new Float32Array([0, 0, 0, 1])");
  assert.equal(marrow.convertRotations(foreign, "quaternion", "matrix")[0], 1);
  const bytes = new Uint8Array(walkBytes());
  structuredClone(bytes, { transfer: [bytes.buffer] });
  assertRefused(() => marrow.readTake(bytes), "bad-argument", /transferred/);
});

test("every function answers a wrong argument with a MarrowError or a result", () => {
  const clip = marrow.readBvh(tools.sampleWalkBvh());
  const { take } = marrow.clipToTake(clip);
  const rig = new marrow.Rig(tools.mannequin());
  const camera = marrow.fitCamera(rig, take);
  const values = [
    undefined,
    null,
    NaN,
    -1,
    "x",
    [],
    {},
    new Float32Array(3),
    new BigInt64Array(3),
    clip,
    take,
    rig,
    camera,
  ];
  const calls = Object.entries(marrow).filter(([name]) => /^[a-z]/.test(name) && name !== "init");
  calls.push(
    ["pose", (a, b) => rig.pose(a, b)],
    ["skin", (a, b) => rig.skin(a, b)],
    ["Rig", (a) => new marrow.Rig(a)],
    ["Skin", (a, b) => new marrow.Skin(a, b)],
  );
  for (const [name, call] of calls) {
    for (const a of values) {
      for (const b of values) {
        try {
          call(a, b, a);
        } catch (error) {
          assert.ok(
            error instanceof marrow.MarrowError && error.code !== "internal",
            `${name}: ${error.stack}`,
          );
        }
      }
    }
  }
  assert.deepEqual(marrow.fitCamera(rig, take), camera);
});
