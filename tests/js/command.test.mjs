import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as tools from "marrow-motion/tools";

import { runMarrow, scratchFolder } from "../support/environment.mjs";

await tools.init();
const walk = tools.sampleWalkBvh();

function folderWith(t, files) {
  const folder = scratchFolder(t);
  for (const [name, content] of Object.entries(files))
    fs.writeFileSync(join(folder, name), content);
  return folder;
}

test("convert writes what the library gives, at each level of clean-up", (t) => {
  const folder = folderWith(t, { "my walk é.BVH": walk });
  for (const cleanup of [undefined, "none", "video"]) {
    const { status, stdout } = runMarrow(
      folder,
      "convert",
      "my walk é.BVH",
      "new/out.npz",
      ...(cleanup ? ["--cleanup", cleanup] : []),
    );
    assert.equal(status, 0);
    assert.match(stdout, /120 frames at 30 fps/);
    const { take } = marrow.clipToTake(marrow.readBvh(walk), { cleanup });
    assert.deepEqual(
      new Uint8Array(fs.readFileSync(join(folder, "new/out.npz"))),
      marrow.writeTake(take),
    );
  }
  assert.deepEqual(fs.readdirSync(join(folder, "new")), ["out.npz"]);
});

test("bad input exits 1, names the file and line, and loses nothing", (t) => {
  const folder = folderWith(t, { "cut.bvh": walk.slice(0, -50), "out.npz": "precious" });
  fs.mkdirSync(join(folder, "folder.npz"));
  for (const [args, pattern] of [
    [["cut.bvh", "out.npz"], /cut\.bvh: line \d+: .*--repair/],
    [["absent.bvh", "out.npz"], /absent\.bvh: cannot read it/],
    [["folder.npz", "out.npz"], /folder\.npz: cannot read it/],
    [["cut.bvh", "folder.npz", "--repair"], /folder\.npz: cannot write it/],
    [["cut.bvh", "out.npz/x.npz", "--repair"], /x\.npz: cannot write it/],
  ]) {
    const { status, stderr } = runMarrow(folder, "convert", ...args);
    assert.equal(status, 1);
    assert.match(stderr, pattern);
    assert.doesNotMatch(stderr, /\n\s+at /);
  }
  assert.equal(fs.readFileSync(join(folder, "out.npz"), "utf8"), "precious");
  assert.deepEqual(fs.readdirSync(folder), ["cut.bvh", "folder.npz", "out.npz"]);
  assert.match(runMarrow(folder, "convert", "cut.bvh", "out.npz", "--repair").stdout, /119 frames/);
});

test("bad usage exits 2 and shows the help", (t) => {
  const folder = folderWith(t, { "a.bvh": walk });
  for (const args of [
    [],
    ["dance"],
    ["inspect"],
    ["convert", "a.bvh"],
    ["convert", "a.bvh", "b.txt"],
    ["convert", "a.bvh", "b.npz", "--cleanup", "all"],
    ["inspect", "a.bvh", "--what"],
  ]) {
    const { status, stderr } = runMarrow(folder, ...args);
    assert.equal(status, 2, args.join(" "));
    assert.match(stderr, /\[options\]/);
  }
  assert.equal(runMarrow(folder, "convert", "--help").status, 0);
});

test("inspect knows each format by its content", (t) => {
  const files = {
    bvh: walk.replace("mixamorig:Head", "\u009b2JHead"),
    take: marrow.writeTake(marrow.clipToTake(marrow.readBvh(walk)).take),
    "rig archive": tools.writeRigArchive(tools.mannequin()),
    npz: marrow.writeNpz({ a: { data: ["b"] } }),
    npy: marrow.writeNpy({ data: new Int16Array(3) }),
    camera: JSON.stringify(marrow.cameraToRecord(marrow.fitCameraToPoints([0, 0, 0]))),
  };
  const folder = folderWith(t, files);
  for (const name of Object.keys(files)) {
    assert.equal(JSON.parse(runMarrow(folder, "inspect", name, "--json").stdout).format, name);
  }
  const { stdout } = runMarrow(folder, "inspect", "bvh");
  assert.match(stdout, /frame count +120/);
  assert.match(stdout, /\?2JHead/, "a control character in a name is not printed");
});
