// What a render may replace, and how it shares a folder and stops.
import assert from "node:assert/strict";
import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

import { renderMotions } from "marrow-motion/node";
import { init } from "marrow-motion/tools";

import { folderWith, MARROW, ROOT, runMarrow } from "../support/environment.mjs";
import { readJson, writeShortWalk } from "../support/rendering.mjs";

await init();
const SMALL = ["--out", "out", "--width", "104", "--height", "60", "--workers", "1"];
const MASKS = ["render", ...SMALL, "--no-video"];

function project(t, files = {}) {
  const folder = folderWith(t, { "a/.keep": "", "b/.keep": "", ...files });
  writeShortWalk(folder, "a/motion.bvh", 10);
  writeShortWalk(folder, "b/motion.bvh", 5);
  return folder;
}

function render(folder, ...args) {
  const result = runMarrow(folder, ...MASKS, ...args);
  assert.equal(result.status, 0, result.stderr);
  return result.stdout;
}

function assertRefusal(folder, args, pattern) {
  const { status, stderr } = runMarrow(folder, ...MASKS, ...args);
  assert.equal(status, 1);
  assert.match(stderr, pattern);
  assert.match(stderr, /--force/);
}

const masks = (folder) => fs.readdirSync(join(folder, "out/motion/mask"));

test("another motion of the same name is refused before any motion is drawn", async (t) => {
  const folder = project(t);
  render(folder, "a/motion.bvh");
  writeShortWalk(folder, "first.bvh");
  assertRefusal(folder, ["first.bvh", "b/motion.bvh"], /another motion, .*a\/motion\.bvh/);
  assert.deepEqual([fs.readdirSync(join(folder, "out")), masks(folder).length], [["motion"], 8]);
  const options = { out: join(folder, "out"), video: false };
  await assert.rejects(renderMotions([join(folder, "b/motion.bvh")], options), {
    code: "output-exists",
  });
  render(folder, "b/motion.bvh", "--force");
  assert.equal(masks(folder).length, 4);
});

test("a motion that was moved or edited replaces its own render", (t) => {
  const folder = project(t);
  render(folder, "a/motion.bvh", "--extras", "depth");
  fs.renameSync(join(folder, "a/motion.bvh"), join(folder, "motion.bvh"));
  assert.match(render(folder, "motion.bvh", "--azimuth", "20"), /8 frames/);
  writeShortWalk(folder, "motion.bvh", 5);
  // The last meta.json is not the one that wrote depth/.
  assert.match(render(folder, "motion.bvh", "--extras", "depth"), /4 frames/);
});

test("a stranger's files are never deleted", (t) => {
  const folder = project(t, { "out/motion/joints.json": "mine" });
  assertRefusal(folder, ["a/motion.bvh"], /joints\.json exists/);
  render(folder, "a/motion.bvh", "--force");
  fs.writeFileSync(join(folder, "out/motion/mask/.DS_Store"), "");
  render(folder, "a/motion.bvh", "--azimuth", "10");
  fs.writeFileSync(join(folder, "out/motion/mask/labels.txt"), "mine");
  assertRefusal(folder, ["a/motion.bvh"], /labels\.txt exists/);
  render(folder, "b/motion.bvh", "--force");
  const frames = [0, 1, 2, 3].map((frame) => `00000${frame}.png`);
  assert.deepEqual(masks(folder), [".DS_Store", ...frames, "labels.txt"]);
});

test("a read-only result is kept", (t) => {
  const folder = project(t);
  render(folder, "a/motion.bvh");
  fs.chmodSync(join(folder, "out/motion/mask/000002.png"), 0o444);
  assert.match(render(folder, "a/motion.bvh"), /skipped/);
  assertRefusal(folder, ["a/motion.bvh", "--azimuth", "5"], /000002\.png is read-only/);
});

test("renders that share a folder all finish, and leave one whole result", async (t) => {
  const folder = project(t);
  const run = (fps) =>
    promisify(execFile)(process.execPath, [MARROW, ...MASKS, "a/motion.bvh", "--fps", fps], {
      cwd: folder,
    });
  await Promise.all(["200", "220", "240"].map(run));
  assert.deepEqual(fs.readdirSync(join(folder, "out")), ["motion"]);
  assert.equal(masks(folder).length, readJson(folder, "out/motion/meta.json").frames);
});

test("with Windows paths, a rerun's meta.json replaces the old one", (t) => {
  const folder = project(t);
  const preload = ["--import", join(ROOT, "tests/support/windows-paths.mjs")];
  const run = (lens) => {
    const args = [...preload, MARROW, ...MASKS, "a/motion.bvh", "--azimuth=0,90", "--f-mm", lens];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder });
    assert.equal(status, 0, String(stderr));
    return /skipped/.test(stdout);
  };
  assert.deepEqual(["35", "50", "35", "35"].map(run), [false, false, false, true]);
});

for (const [when, listing] of [
  ["takes no frame", "echo libx264"],
  ["never answers", "hang"],
]) {
  test(`SIGTERM ends the render and an ffmpeg that ${when}`, async (t) => {
    const script = `#!/bin/sh
hang() { trap "" TERM INT; echo $$ >pid.tmp; mv pid.tmp pid; exec sleep 600; }
case "$*" in *-encoders*) ${listing} ;; *) hang ;; esac`;
    const folder = project(t, { "bin/ffmpeg": script });
    fs.chmodSync(join(folder, "bin/ffmpeg"), 0o755);
    const env = { ...process.env, PATH: join(folder, "bin") + delimiter + process.env.PATH };
    const args = [MARROW, "render", ...SMALL, "a/motion.bvh"];
    const child = spawn(process.execPath, args, { cwd: folder, env });
    const ended = once(child, "exit");
    while (child.exitCode === null && !fs.existsSync(join(folder, "pid"))) await sleep(10);
    await sleep(500);
    child.kill("SIGTERM");
    assert.equal((await ended)[0], 143);
    const pid = fs.readFileSync(join(folder, "pid"), "utf8").trim();
    const state = spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout;
    assert.match(state.trim(), /^(Z.*)?$/);
    const out = join(folder, "out");
    assert.deepEqual(fs.existsSync(out) ? fs.readdirSync(out) : [], []);
  });
}
