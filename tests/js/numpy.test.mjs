import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as tools from "marrow-motion/tools";

import { assertRefused } from "../support/assertions.mjs";
import { needsNumpy, PYTHON, ROOT, scratchFolder } from "../support/environment.mjs";

await tools.init();

const numpy = (...args) =>
  execFileSync(PYTHON, [join(ROOT, "tests/js/numpy_oracle.py"), ...args]).toString();

function expectedValues(name) {
  const counts = Array.from({ length: 24 }, (_, i) => i);
  if (name[0] === "c") return counts.flatMap((i) => [i, 0.5]);
  return name[0] === "?" ? counts.map(Math.sign) : counts;
}

test("reads numpy's archives, and numpy reads ours", needsNumpy(), (t) => {
  const folder = scratchFolder(t);
  const read = (name) => readFileSync(join(folder, name));
  numpy("write", folder);
  for (const name of ["stored", "deflated", "zip64"]) {
    const members = marrow.readNpz(read(`${name}.npz`));
    assert.equal(Object.keys(members).length, 64);
    for (const [key, member] of Object.entries(members)) {
      assert.deepEqual(
        [member.shape, Array.from(member.data, Number)],
        [[2, 3, 4], expectedValues(key)],
        key,
      );
      Object.assign(member, {
        bigEndian: key.includes("big"),
        fortranOrder: key.includes("fortran"),
      });
    }
    writeFileSync(
      join(folder, `marrow-${name}.npz`),
      name === "deflated" ? tools.compressNpz(marrow.writeNpz(members)) : marrow.writeNpz(members),
    );
  }
  assert.deepEqual(
    Buffer.from(marrow.writeNpy(marrow.readNpy(read("single.npy")))),
    read("single.npy"),
  );

  assert.deepEqual(marrow.readNpz(read("odd.npz")), {
    scalar: { data: Float64Array.of(2.5), shape: [], dtype: "float64" },
    empty: { data: new Float64Array(), shape: [0, 3], dtype: "float64" },
    text: { data: ["", "größe 🦴"], shape: [2], dtype: "str" },
    long: { data: Float64Array.of(1.5, -3), shape: [2], dtype: "float64" },
    ["__proto__"]: { data: Int32Array.of(1), shape: [], dtype: "int32" },
  });
  const skipped = marrow.listNpz(read("odd.npz")).filter((member) => member.skipped);
  assert.deepEqual(
    skipped.map(({ name }) => name),
    ["pickled", "record", "date"],
  );

  const { take } = marrow.clipToTake(marrow.readBvh(tools.sampleWalkBvh()));
  writeFileSync(join(folder, "take.npz"), marrow.writeTake(take));
  writeFileSync(join(folder, "rig.npz"), tools.writeRigArchive(tools.mannequin()));
  assert.equal(numpy("check", folder).trim(), "checked");
});

test("a damaged archive is refused, naming the place", () => {
  const sound = () => Buffer.from(marrow.writeNpz({ ramp: { data: Float32Array.of(1, 2, 3) } }));
  const flipped = sound();
  flipped[190] ^= 1;
  assertRefused(() => marrow.readNpz(flipped), "bad-npz", /member "ramp".*CRC-32/);
  assertRefused(() => marrow.readNpz(sound().subarray(0, 200)), "bad-npz", /byte 200.*cut off/);
  assertRefused(() => marrow.readNpz(new Uint8Array()), "bad-npz", /not an npz/);
  const bomb = sound();
  bomb.writeUInt32LE(0xfffffff0, bomb.indexOf("PK\x01\x02") + 24);
  assertRefused(() => marrow.readNpz(bomb), "limit-exceeded", /"ramp.npy"/);
  assert.deepEqual(marrow.readNpz(sound()).ramp.data, Float32Array.of(1, 2, 3));
});

test("a damaged array is refused, naming the place", () => {
  const text = Buffer.from(marrow.writeNpy({ data: Float32Array.of(1, 2, 3) })).toString("latin1");
  for (const [from, to, code, pattern] of [
    ["NUMPY", "NUMPX", "bad-npy", /byte 0/],
    ["(3,)", "(4,)", "bad-npy", /needs 16 bytes/],
    ["(3,)", "[3,]", "bad-npy", /character 50/],
    ["<f4", "<f3", "bad-npy", /"<f3"/],
    ["'<f4'", "'|O' ", "bad-npy", /never unpickled/],
    [/\(3,\), } {20}/, "(4294967295,4294967295), } ", "limit-exceeded", /shape/],
  ]) {
    assertRefused(
      () => marrow.readNpy(Buffer.from(text.replace(from, to), "latin1")),
      code,
      pattern,
    );
  }
  assertRefused(
    () => marrow.writeNpz({ a: { data: new Int8Array(5), shape: [2, 3] } }),
    "bad-argument",
    /a\.data/,
  );
});
