import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { init } from "marrow-motion/tools";

import { assertBelow } from "../support/assertions.mjs";
import { needsProgram, ROOT, runMarrow, scratchFolder } from "../support/environment.mjs";
import { readFrame } from "../support/images.mjs";
import { readJson, WALK, writeShortWalk, Y_BOT } from "../support/rendering.mjs";

await init();
const COMMAND = [process.execPath, join(ROOT, "dist/cli/marrow.js"), "render"];
const SMALL = ["--width", "104", "--height", "60"];
const MASKS = ["--out", "out", "--no-video", ...SMALL];

function project(t) {
  const folder = scratchFolder(t);
  writeShortWalk(folder);
  return folder;
}

function render(folder, ...args) {
  const result = runMarrow(folder, "render", ...args);
  assert.equal(result.status, 0, result.stderr);
  return result;
}

const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();
const withoutFrames = (folder) => filesIn(folder).filter((name) => !/\d{6}\.png$/.test(name));

test(
  "the walk's videos have the reference's format, folders and fields",
  needsProgram("ffmpeg"),
  (t) => {
    const folder = scratchFolder(t);
    const box = '{"x":1,"z":3,"sx":1,"sy":0.5,"sz":1}';
    const flags = [
      "--variants",
      "shaded,skin,hue+120",
      "--keep-frames",
      "--scene-box",
      box,
      "--port",
      "1",
    ];
    const { stderr } = render(folder, "--out", "a: b", "--rig", Y_BOT, ...SMALL, ...flags, WALK);
    assert.match(stderr, /--port is not needed/);
    const out = join(folder, "a: b/walk-then-stop");
    const records = ["camera.json", "joints.json", "meta.json", "scene.json", "video.mp4"];
    const expected = ["shaded", "skin", "hue+120"].flatMap((name) =>
      records.map((file) => `${name}/${file}`),
    );
    assert.deepEqual(withoutFrames(out), ["plate.png", "scene.json", ...expected].sort());
    assert.equal(filesIn(out).length - withoutFrames(out).length, 3 * 432);

    const probe = ["-v", "error", "-show_streams", "-count_frames", "-of", "json"];
    const [stream] = JSON.parse(
      execFileSync("ffprobe", [...probe, join(out, "shaded/video.mp4")]),
    ).streams;
    const tags = {
      color_space: "smpte170m",
      color_primaries: "smpte170m",
      color_transfer: "smpte170m",
    };
    const format = {
      codec_name: "h264",
      pix_fmt: "yuv420p",
      r_frame_rate: "24/1",
      color_range: "tv",
    };
    assert.deepEqual(stream, { ...stream, ...tags, ...format, nb_read_frames: "432" });

    const gapToFrame = (variant, frame) => {
      const args = [
        "-v",
        "error",
        "-i",
        join(out, variant, "video.mp4"),
        "-vf",
        "select=eq(n\\,100)",
      ];
      const decoded = execFileSync("ffmpeg", [
        ...args,
        "-frames:v",
        "1",
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgb24",
        "-",
      ]);
      const { data } = readFrame(join(out, "shaded/frames"), frame);
      return data.reduce((sum, value, at) => sum + (value - decoded[at]) ** 2, 0) / data.length;
    };
    assertBelow(gapToFrame("shaded", 100), 40, "the video's mean squared error");
    assert.ok(gapToFrame("shaded", 100) < gapToFrame("shaded", 104));
    assert.ok(gapToFrame("hue+120", 100) > 2 * gapToFrame("shaded", 100));

    const meta = readJson(out, "hue+120/meta.json");
    const fields =
      "tool toolVersion createdAt source motionName frames fps placement camera video characterModel characterScale studio plate mask checks variant variantDetail";
    assert.deepEqual(
      fields.split(" ").filter((field) => !(field in meta)),
      [],
    );
    assert.equal(meta.variantDetail.postFilter, "hue=h=120");
    assert.equal(meta.placement.renderedNpzSha256, meta.source.sha256);
    assert.equal(meta.checks.prepassVsRenderJointMaxM, 0);
    assert.ok(!("threeVsCameraJsonMaxPx" in meta.checks));
  },
);

test("no pixel or number depends on the worker count, or on where the camera came from", (t) => {
  const folder = project(t);
  const all = [
    "--keep-frames",
    "--extras",
    "all",
    "--export-vertices",
    "--box",
    '{"min":[0,0,0],"max":[1,1,1]}',
  ];
  const run = (out, ...flags) =>
    render(folder, ...MASKS, "--out", out, ...all, ...flags, "walk.bvh");
  run("one", "--workers", "1");
  run("three", "--workers", "3");
  run("given", "--camera", "one/walk/camera.json");
  const names = filesIn(join(folder, "one"));
  for (const other of ["three", "given"]) {
    assert.deepEqual(filesIn(join(folder, other)), names);
    for (const name of names.filter((path) => !/(meta|camera)\.json/.test(path))) {
      assert.deepEqual(
        fs.readFileSync(join(folder, other, name)),
        fs.readFileSync(join(folder, "one", name)),
        name,
      );
    }
  }
  assert.equal(readJson(folder, "given/walk/meta.json").camera.given, true);
});

test("a rerun skips only what is finished and the same, and keeps other files", (t) => {
  const folder = project(t);
  const run = (...flags) => render(folder, ...MASKS, ...flags, "walk.bvh");
  run("--extras", "depth");
  fs.writeFileSync(join(folder, "out/walk/notes.txt"), "mine");
  assert.match(run("--extras", "depth").stdout, /skipped/);
  fs.rmSync(join(folder, "out/walk/mask/000003.png"));
  assert.match(run("--extras", "depth").stdout, /8 frames/);
  writeShortWalk(folder, "walk.bvh", 5);
  const { stdout, stderr } = run();
  assert.match(stdout, /4 frames/);
  assert.match(stderr, /may not match the new ones: depth\./);
  assert.equal(fs.readdirSync(join(folder, "out/walk/mask")).length, 4);
  assert.equal(fs.readFileSync(join(folder, "out/walk/notes.txt"), "utf8"), "mine");
});

test("a bad motion stops no other, and leaves nothing", (t) => {
  const folder = project(t);
  fs.writeFileSync(join(folder, "bad.npz"), "PK broken");
  const { status, stderr } = runMarrow(folder, "render", ...MASKS, "bad.npz", "walk.bvh");
  assert.equal(status, 1);
  assert.match(stderr, /^marrow: bad\.npz: /);
  assert.deepEqual(fs.readdirSync(join(folder, "out")), ["walk"]);
});

for (const [signal, code] of [
  ["SIGINT", 130],
  ["SIGKILL", null],
]) {
  test(`after ${signal} nothing looks finished, and a rerun does the rest`, async (t) => {
    const folder = project(t);
    const args = [...MASKS, "--fps", "120", "walk.bvh", WALK];
    const child = spawn(COMMAND[0], [...COMMAND.slice(1), ...args], { cwd: folder });
    const ended = once(child, "exit");
    await once(child.stdout, "data");
    const out = join(folder, "out");
    while (child.exitCode === null && filesIn(out).filter((name) => name[0] === ".").length < 3)
      await sleep(5);
    child.kill(signal);
    assert.equal((await ended)[0], code);
    assert.deepEqual(
      filesIn(out).filter((name) => name.endsWith("meta.json")),
      ["walk/meta.json"],
    );
    assert.equal(fs.readdirSync(out).length, code ? 1 : 2);
    assert.match(render(folder, ...args).stdout, /walk: skipped.*\n.*2,160 frames/);
    assert.deepEqual(fs.readdirSync(out), ["walk", "walk-then-stop"]);
  });
}

test(
  "when a file cannot be written, the earlier result stays whole",
  needsProgram("ffmpeg"),
  (t) => {
    const folder = project(t);
    render(folder, "--out", "out", ...SMALL, "walk.bvh");
    const before = filesIn(folder).map((name) => fs.readFileSync(join(folder, name)));
    // A cap on file size fails writes as a full disk does.
    for (const [flags, cause] of [
      [["--export-vertices"], /too large/],
      [["--crf", "0"], /ffmpeg/],
    ]) {
      const capped = [
        "-c",
        'ulimit -f 40; exec "$@"',
        "-",
        ...COMMAND,
        "--out",
        "out",
        ...flags,
        "walk.bvh",
      ];
      const { status, stderr } = spawnSync("bash", capped, { cwd: folder, encoding: "utf8" });
      assert.equal(status, 1);
      assert.match(stderr, cause);
      assert.deepEqual(
        filesIn(folder).map((name) => fs.readFileSync(join(folder, name))),
        before,
      );
    }
  },
);

test("a missing ffmpeg is reported before any work, and --no-video needs none", (t) => {
  const folder = project(t);
  const run = (...flags) =>
    spawnSync(COMMAND[0], [...COMMAND.slice(1), ...flags, "walk.bvh"], {
      cwd: folder,
      env: { PATH: folder },
      encoding: "utf8",
    });
  const { status, stderr } = run("--out", "out");
  assert.deepEqual([status, fs.existsSync(join(folder, "out"))], [1, false]);
  assert.match(stderr, /ffmpeg was not found.*--no-video/);
  assert.equal(run(...MASKS).status, 0);
  assert.deepEqual(withoutFrames(join(folder, "out/walk")), [
    "camera.json",
    "joints.json",
    "meta.json",
  ]);
});

test("shards under GNU Parallel render each motion once", needsProgram("parallel"), (t) => {
  const folder = scratchFolder(t);
  fs.mkdirSync(join(folder, "in"));
  const names = ["$(a)", "b c", "d", "e", "é"];
  for (const name of names) writeShortWalk(join(folder, "in"), `${name}.bvh`, 3);
  const args = [
    "--quote",
    ...COMMAND,
    ...MASKS,
    "--workers",
    "1",
    "--shard",
    "{}/3",
    "in",
    ":::",
    "1",
    "2",
    "3",
  ];
  const said = execFileSync("parallel", args, { cwd: folder, encoding: "utf8" });
  assert.equal(said.match(/ frames in /g).length, names.length);
  assert.doesNotMatch(said, /skipped/);
  assert.deepEqual(fs.readdirSync(join(folder, "out")), names);
});

test("bad flags are usage errors, and a bad rig is bad input", (t) => {
  const folder = project(t);
  fs.writeFileSync(join(folder, "cut.fbx"), fs.readFileSync(Y_BOT).subarray(0, 90_000));
  const cases = [
    [2, /variant/, "--variants", "hue"],
    [2, /twice/, "--variants", "skin,skin"],
    [2, /whole number/, "--f-mm", "35.5"],
    [2, /margin/, "--margin", "0.5"],
    [2, /--azimuth/, "--azimuth", "north"],
    [2, /even/, "--width", "833"],
    [2, /limit/, "--width", "100000"],
    [2, /--transform/, "--transform", '{"yaw":1}'],
    [2, /--box/, "--box", '{"min":[1,1,1],"max":[0,0,0]}'],
    [2, /--scene-box/, "--scene-box", "{"],
    [2, /camera/, "--camera", "walk.bvh"],
    [2, /--shard/, "--shard", "0/2"],
    [2, /no such motion/, "other.npz"],
    [2, /share one output/, "./walk.bvh"],
    [1, /cut\.fbx: this FBX is damaged/, "--no-video", "--rig", "cut.fbx"],
    [1, /walk\.bvh: this is a BVH motion/, "--no-video", "--rig", "walk.bvh"],
  ];
  for (const [code, pattern, ...flags] of cases) {
    const { status, stderr } = runMarrow(folder, "render", "--out", "out", ...flags, "walk.bvh");
    assert.equal(status, code, stderr);
    assert.match(stderr.split("\n")[0], pattern);
  }
  assert.equal(fs.existsSync(join(folder, "out")), false);
});
