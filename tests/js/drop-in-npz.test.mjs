import assert from "node:assert/strict";
import { once } from "node:events";
import { lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { init, writeNpz } from "marrow-motion";
import * as own from "marrow-motion/cozyclay";

import { assertAlike, assertSameFailure, loadWalk } from "../support/drop-in.mjs";
import { scratchFolder } from "../support/environment.mjs";
import { cozyclay, unevenBoneScale, walkBytes } from "../support/oracle.mjs";

const peer = { ...(await cozyclay("src/ardy/npz.js")), ...(await cozyclay("tools/ardy/npz.mjs")) };
const walk = await loadWalk();
const filmed = { ...walk, personScale: 1.17, boneScale: unevenBoneScale() };
const members = peer.motionArraysToNpzMembers(filmed);
await init();

const edited = (name, change) => writeNpz({ ...members, [name]: { ...members[name], ...change } });

test("takes decode as in cozyclay", async () => {
  for (const bytes of [
    walkBytes(),
    writeNpz(members, { compress: true }),
    edited("posed_joints", { bigEndian: true }),
    edited("fps", { data: BigInt64Array.of(30n), shape: [1] }),
    edited("person_scale", { data: Float64Array.of(0.9) }),
    edited("extra", { data: ["a note"] }),
  ]) {
    assertAlike(await own.decodeMotionNpz(bytes), await peer.decodeMotionNpz(bytes), 0);
  }
});

test("what cozyclay will not decode is an NpzError", async () => {
  const whole = writeNpz(members);
  for (const bytes of [
    new Uint8Array(0),
    whole.subarray(0, 5000),
    whole.with(5000, whole[5000] ^ 1),
    writeNpz({ fps: members.fps }),
    edited("root_positions", { data: Float64Array.from(walk.rootPos) }),
    edited("root_positions", { fortranOrder: true }),
    edited("root_positions", { data: walk.rootPos.with(4, NaN) }),
    edited("root_positions", { shape: [3, 360] }),
    edited("local_rot_mats", { data: walk.rotMats.with(4, 2) }),
    edited("fps", { data: Float32Array.of(20) }),
    edited("fps", { data: Int32Array.of(241) }),
    edited("person_scale", { data: Float32Array.of(0) }),
    edited("bone_scale", { data: filmed.boneScale.with(3, -1) }),
  ]) {
    const error = await assertSameFailure(own, peer, (m) => m.decodeMotionNpz(bytes));
    assert.ok(error instanceof own.NpzError);
  }
  await assertSameFailure(own, peer, (m) => m.decodeMotionNpz(null));
});

test("takes load from a URL, and every failure is an NpzError", async (t) => {
  const server = createServer(({ url }, response) => {
    if (url === "/huge") return response.writeHead(200, { "content-length": 3e8 }).write("PK");
    response.writeHead(url === "/gone" ? 404 : 200).end(url === "/walk" ? walkBytes() : "no");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;

  const { sourceBytes, ...loaded } = await own.loadMotionFromUrl(`${origin}/walk`);
  assertAlike(loaded, walk, 0);
  assert.deepEqual(sourceBytes, new Uint8Array(walkBytes()));
  for (const [path, pattern, signal] of [
    ["/gone", /HTTP 404/],
    ["/huge", /300000000 bytes/],
    ["/text", /./],
    ["/walk", /abort/, AbortSignal.abort()],
  ]) {
    const load = (m) => m.loadMotionFromUrl(origin + path, { signal });
    assert.match((await assertSameFailure(own, peer, load)).message, pattern);
  }
});

test("takes are written byte for byte as by cozyclay", (t) => {
  const folder = scratchFolder(t);
  const plain = { ...walk, personScale: null, boneScale: new Float32Array(27).fill(1) };
  for (const take of [walk, filmed, plain]) {
    assert.deepEqual(own.motionArraysToNpzMembers(take), peer.motionArraysToNpzMembers(take));
    const [actual, expected] = [own, peer].map((m) => {
      m.writeNpz(join(folder, "take.npz"), m.motionArraysToNpzMembers(take));
      return readFileSync(join(folder, "take.npz"));
    });
    assert.ok(actual.equals(expected));
  }
  assert.deepEqual(readdirSync(folder), ["take.npz"]);
});

test("writeNpz takes a URL, and writes through a link", async (t) => {
  const folder = scratchFolder(t);
  const [file, link] = [join(folder, "take.npz"), join(folder, "link.npz")];
  own.writeNpz(pathToFileURL(file), { fps: members.fps });
  symlinkSync(file, link);
  own.writeNpz(link, members);
  assert.ok(lstatSync(link).isSymbolicLink());
  assert.equal((await peer.decodeMotionNpz(readFileSync(file))).frames, 360);
});

test("what cozyclay will not write is refused, and the old file stays", async (t) => {
  const path = join(scratchFolder(t), "take.npz");
  writeFileSync(path, "old");
  for (const arrays of [
    {},
    { "a/b": members.fps },
    { a: null },
    { a: { data: Float64Array.of(1), shape: [1] } },
    { a: { data: Float32Array.of(1) } },
    { a: { data: Float32Array.of(1), shape: [2] } },
    { a: { data: Float32Array.of(1, Infinity), shape: [2] } },
  ]) {
    await assertSameFailure(own, peer, (m) => m.writeNpz(path, arrays));
  }
  assert.equal(readFileSync(path, "utf8"), "old");
  assert.throws(() => own.writeNpz(`${path}-absent/take.npz`, members), { code: "ENOENT" });

  for (const change of [
    { frames: 0 },
    { fps: 29.97 },
    { rootPos: Float64Array.from(walk.rootPos) },
    { posedJoints: walk.rootPos },
    { personScale: 0 },
    { boneScale: filmed.boneScale.with(2, 0) },
    { boneScale: [...filmed.boneScale] },
  ]) {
    await assertSameFailure(own, peer, (m) => m.motionArraysToNpzMembers({ ...walk, ...change }));
  }
});
