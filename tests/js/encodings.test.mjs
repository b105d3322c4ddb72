import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as gltf from "marrow-motion/gltf";
import * as tools from "marrow-motion/tools";

import { assertRefused } from "../support/assertions.mjs";
import { folderWith, runMarrow } from "../support/environment.mjs";

await tools.init();
const [before, after] = tools.sampleWalkBvh().split("mixamorig:Spine1");
const line = before.split("\n").length;
const withName = (...bytes) =>
  Buffer.concat([before, bytes, after].map((part) => Buffer.from(part)));

for (const [encoding, name, bytes] of [
  ["latin1", "Hü", [0x48, 0xfc]],
  ["shift_jis", "腰", [0x8d, 0x98]],
  // Its second byte is a brace.
  ["shift_jis", "ボ", [0x83, 0x7b]],
]) {
  test(`${name} in ${encoding} is refused with its line, and read with its encoding`, (t) => {
    const file = withName(...bytes);
    const cause = new RegExp(`line ${line} is not UTF-8.*--encoding`);
    assertRefused(() => tools.readMotion(file), "bad-encoding", cause);
    assert.ok(marrow.readBvh(file, { encoding }).jointNames.includes(name));

    const folder = folderWith(t, { "in.bvh": file });
    assert.match(runMarrow(folder, "convert", "in.bvh", "out.bvh").stderr, cause);
    runMarrow(folder, "convert", "in.bvh", "out.bvh", "--encoding", encoding);
    assert.ok(readFileSync(join(folder, "out.bvh"), "utf8").includes(`JOINT ${name}\n`));
  });
}

test("UTF-16 is read when named, and an encoding that does not exist is refused", (t) => {
  const text = `${before}骨${after}`;
  const read = marrow.readBvh(Buffer.from(`\ufeff${text}`, "utf16le"), { encoding: "utf-16" });
  assert.deepEqual(read, marrow.readBvh(text));
  assertRefused(() => marrow.readBvh(withName(65), { encoding: "klingon" }), "bad-argument");
  const folder = folderWith(t, { "in.bvh": text });
  assert.equal(runMarrow(folder, "inspect", "in.bvh", "--encoding", "klingon").status, 2);
});

test("a glTF or a bone map that is not UTF-8 is refused", async (t) => {
  const json = '{"asset": {"version": "2.0"},\n"nodes": [{"name": "Hüfte"}]}';
  await assert.rejects(gltf.readCharacter(Buffer.from(json, "latin1")), {
    code: "bad-encoding",
    message: /line 2 is not UTF-8/,
  });
  const files = { "in.bvh": withName(65), "map.json": Buffer.from('{"hips": "Hüfte"}', "latin1") };
  const { stderr } = runMarrow(folderWith(t, files), "inspect", "in.bvh", "--bone-map", "map.json");
  assert.match(stderr, /map\.json: line 1 is not UTF-8/);
});
