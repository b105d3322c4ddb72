// A rerun replaces Marrow's own output of that kind. Any other file needs --force.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as tools from "marrow-motion/tools";

import { folderWith, MARROW, runMarrow } from "../support/environment.mjs";
import { generatedSmplx } from "../support/generated-body.mjs";
import { generatedCharacter, packGlb, png, unpackGlb } from "../support/generated-character.mjs";
import * as newt from "../support/made-up-pack.mjs";
import { walkBytes } from "../support/oracle.mjs";

await tools.init();
const capture = tools.sampleWalkBvh();
const hero = packGlb(generatedCharacter());
const zeros = (...shape) => ({ data: new Float32Array(shape.reduce((a, b) => a * b)), shape });
const amass = marrow.writeNpz({ poses: zeros(3, 165), trans: zeros(3, 3) });

function project(t, more = {}) {
  const { points, frameCount, pointNames } = newt.madeUpRecording({ frameCount: 4 });
  const pack = Object.entries(newt.packFiles()).map(([path, bytes]) => [`pack/${path}`, bytes]);
  return folderWith(t, {
    "walk.bvh": capture,
    "hero.glb": hero,
    "rig.npz": tools.writeRigArchive(tools.mannequin()),
    "body/SMPLX_NEUTRAL.npz": marrow.writeNpz(generatedSmplx(60, { directions: 10 })),
    "points.npz": marrow.writeNpz({
      pts3d: { data: points, shape: [frameCount, pointNames.length, 3] },
      point_names: { data: pointNames },
    }),
    ...Object.fromEntries(pack),
    ...more,
  });
}

function succeed(folder, line) {
  const { status, stderr } = runMarrow(folder, ...line.split(" "));
  assert.equal(status, 0, `${line}: ${stderr}`);
}

function snapshot(folder) {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((e) => join(e.parentPath, e.name));
  return Object.fromEntries(paths.map((path) => [path, fs.readFileSync(path)]));
}

function assertKeeps(folder, line, pattern = /--force/) {
  const before = snapshot(folder);
  const { status, stderr } = runMarrow(folder, ...line.split(" "));
  assert.equal(status, 1, line);
  assert.match(stderr, /--force.*\[output-exists\]/);
  assert.match(stderr, pattern);
  assert.deepEqual(snapshot(folder), before);
}

const FIT = "fit points.npz --model pack";
for (const [line, stranger] of [
  ["convert walk.bvh out.bvh", capture],
  ["convert walk.bvh out.npz", walkBytes()],
  ["convert walk.bvh out.glb", hero],
  ["convert walk.bvh --character hero.glb out.glb", hero],
  ["convert walk.bvh out.vrma", hero],
  ["convert rig.npz out.npz", amass],
  ["skin walk.bvh --body body --out out.npz", amass],
  [`${FIT} --out out.npz`, amass],
  [`${FIT} --out out.csv`, "frame,weight\n0,1\n"],
  [`${FIT} --out out.bvh`, capture],
  [`${FIT} --out fit.npz --plan-out out.json`, '{"joints": []}\n'],
  [`${FIT} --out fit.npz --plot out.svg`, "<svg></svg>\n"],
  [`${FIT} --out fit.npz --overlay out.png`, png(1, 2, 3)],
]) {
  test(`${line} replaces its own output, and another only when forced`, (t) => {
    const name = line.split(" ").at(-1);
    const folder = project(t, { [name]: stranger });
    assertKeeps(folder, line, new RegExp(`${name} exists`));
    succeed(folder, `${line} --force`);
    assert.notDeepEqual(fs.readFileSync(join(folder, name)), Buffer.from(stranger));
    succeed(folder, line);
  });
}

test("Marrow's output of another kind is kept", (t) => {
  const folder = project(t);
  succeed(folder, "convert walk.bvh out.glb");
  succeed(folder, "convert walk.bvh out.glb --character hero.glb");
  assertKeeps(folder, "convert walk.bvh out.glb", /not a skeleton/);
  assertKeeps(folder, "convert walk.bvh rig.npz", /not a take/);
  succeed(folder, "convert walk.bvh take.npz");
  assertKeeps(folder, "skin walk.bvh --body body --out take.npz");
  assertKeeps(folder, `${FIT} --out take.npz`);
});

test("an animated character that was edited and saved again is the user's", (t) => {
  const folder = project(t);
  const line = "convert walk.bvh out.glb --character hero.glb";
  succeed(folder, line);
  const { json, binary } = unpackGlb(fs.readFileSync(join(folder, "out.glb")));
  json.buffers[0].byteLength += 4;
  const edited = packGlb({ json, binary: Buffer.concat([binary, Buffer.alloc(4)]) });
  fs.writeFileSync(join(folder, "out.glb"), edited);
  assertKeeps(folder, line);
});

test("a read-only output is kept, an empty one is not, and an input always is", (t) => {
  const folder = project(t, { "empty.npz": "" });
  succeed(folder, "convert walk.bvh empty.npz");
  fs.chmodSync(join(folder, "empty.npz"), 0o444);
  assertKeeps(folder, "convert walk.bvh empty.npz", /read-only/);
  succeed(folder, "convert walk.bvh empty.npz --force");
  assert.equal(runMarrow(folder, "convert", "walk.bvh", "walk.bvh", "--force").status, 2);
});

test("a batch is refused whole, for an original that it had passed over", (t) => {
  const folder = folderWith(t, { "in/a.bvh": capture, "in/b.bvh": capture, "in/b.npz": amass });
  assertKeeps(folder, "convert in --out-dir in --to npz", /b\.npz exists/);
});

/** Runs a conversion that sends itself a signal once its temporary file is there. */
function stoppedWhileWriting(folder, signal) {
  const hook = `import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
fs.fsync = () => (process.kill(process.pid, "${signal}"), setTimeout(() => {}, 60000));
syncBuiltinESMExports();`;
  const preload = ["--import", `data:text/javascript,${encodeURIComponent(hook)}`];
  const args = [...preload, MARROW, "convert", "walk.bvh", "out.npz"];
  return spawnSync(process.execPath, args, { cwd: folder }).signal;
}

test("Ctrl-C leaves no temporary file, and the next run removes a killed one's", async (t) => {
  const folder = folderWith(t, { "walk.bvh": capture });
  for (const signal of ["SIGINT", "SIGTERM"]) {
    assert.equal(stoppedWhileWriting(folder, signal), signal);
    assert.deepEqual(fs.readdirSync(folder), ["walk.bvh"]);
  }
  assert.equal(stoppedWhileWriting(folder, "SIGKILL"), "SIGKILL");
  const [left] = fs.readdirSync(folder);
  assert.match(left, /^\.marrow-.*\.tmp$/);

  const living = spawn("sleep", ["60"]);
  t.after(() => living.kill());
  await once(living, "spawn");
  const inUse = left.replace(/-\d+-([\da-f]+\.tmp)$/, `-${living.pid}-$1`);
  fs.writeFileSync(join(folder, inUse), "");
  succeed(folder, "convert walk.bvh out.npz");
  assert.deepEqual(fs.readdirSync(folder), [inUse, "out.npz", "walk.bvh"]);
});
