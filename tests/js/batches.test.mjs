import assert from "node:assert/strict";
import {
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { jointPositions, MarrowError, readBvh, sliceClip } from "marrow-motion";
import { open, save } from "marrow-motion/io";
import { convertFile } from "marrow-motion/node";
import { init, mannequin, sampleWalkBvh, writeBvh } from "marrow-motion/tools";

import { LongBvh } from "../../dist/node/long-bvh.js";
import { assertBelow, assertClose, seededRandom } from "../support/assertions.mjs";
import { folderWith, runMarrow } from "../support/environment.mjs";
import { longBvh } from "../support/long-bvh.mjs";
import { played, worstDistance } from "../support/played-bones.mjs";

await init();
const walk = readBvh(sampleWalkBvh());
const hero = await save({ character: mannequin() }, "glb");
const glitchy = sliceClip(walk, 0, 40);
glitchy.translations[13 * 3 + 1] = -5000;

function workshop(t) {
  const takes = [0, 1, 2, 3, 4].map((i) => [
    `in/take${i}.bvh`,
    writeBvh(sliceClip(walk, i, 30 + i)),
  ]);
  const folder = folderWith(t, {
    ...Object.fromEntries(takes),
    "in/day2/take0.bvh": writeBvh(glitchy),
    "in/broken.bvh": "HIERARCHY\nROOT",
    "in/notes.txt": "",
    "in/statue.glb": hero,
    "hero.glb": hero,
  });
  const run = (flags) =>
    runMarrow(folder, ...`convert in --character hero.glb --to glb ${flags}`.split(" "));
  const filesIn = (name) =>
    readdirSync(join(folder, name), { recursive: true })
      .filter((path) => path.endsWith(".glb"))
      .sort();
  return { folder, run, filesIn, read: (...path) => readFileSync(join(folder, ...path)) };
}

test("threads give the same bytes, text and report as one, and every file is accounted for", (t) => {
  const { run, filesIn, read } = workshop(t);
  const [one, two] = [1, 2].map((workers) => {
    const { status, stdout, stderr } = run(
      `--recursive --out-dir out --workers ${workers} --report out/r.jsonl`,
    );
    assert.equal(status, 1);
    return {
      stdout,
      stderr,
      report: String(read("out/r.jsonl")),
      files: filesIn("out").map((name) => [name, read("out", name)]),
    };
  });
  assert.deepEqual(two, one);
  assert.deepEqual(
    one.files.map(([name]) => name),
    [join("day2", "take0.glb"), ...[0, 1, 2, 3, 4].map((i) => `take${i}.glb`)],
  );
  assert.match(
    one.stdout,
    /passed over in.notes.txt: its name[^]*passed over in.statue.glb: it holds no motion[^]*Converted 6 of 7/,
  );

  const lines = one.report
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.equal(lines.length, 9);
  assert.equal(lines.find(({ status }) => status === "failed").error.code, "bvh-malformed");
  const {
    clips: [clip],
    warnings,
  } = lines.find(({ input }) => input.includes("day2"));
  assert.deepEqual(
    [clip.detected.units, clip.detected.upAxis, clip.glitchFrames],
    ["cm", "+Y", [13]],
  );
  assert.equal(warnings[0].code, "glitch-frames");
  assert.ok(["depth", "slide"].every((kind) => Number.isInteger(clip.worst[kind].frame)));
});

test("shards share the files out, and what is done is skipped until its input changes", (t) => {
  const { folder, run, filesIn } = workshop(t);
  assert.match(run("--out-dir a --shard 1/2").stdout, /passed over in.day2: it is a folder/);
  run("--out-dir b --shard 2/2");
  assert.deepEqual(
    [...filesIn("a"), ...filesIn("b")].sort(),
    [0, 1, 2, 3, 4].map((i) => `take${i}.glb`),
  );

  const { mtimeMs } = statSync(join(folder, "a", filesIn("a")[0]));
  const done = filesIn("a");
  const later = new Date(Date.now() + 5000);
  utimesSync(join(folder, "in", done[1].replace(".glb", ".bvh")), later, later);
  assert.match(
    run("--out-dir a --skip-done").stdout,
    new RegExp(`${done.length - 1} already done`),
  );
  assert.equal(statSync(join(folder, "a", done[0])).mtimeMs, mtimeMs);
  assert.equal(filesIn("a").length, 5);
});

test("a report replaces only a report, and a stranger's file is not taken for done", (t) => {
  const { folder, run } = workshop(t);
  assert.match(run("--out-dir out --report in/notes.txt/x").stderr, /cannot write/);
  writeFileSync(join(folder, "diary.txt"), "mine");
  assert.match(run("--out-dir out --report diary.txt").stderr, /output-exists/);
  assert.equal(run("--out-dir out --report hero.glb --force").status, 2);
  writeFileSync(join(folder, "take1.glb"), "mine");
  assert.match(run("--out-dir . --skip-done").stderr, /output-exists/);
  assert.ok(!existsSync(join(folder, "take0.glb")));
});

test("a long capture, read in pieces, gives what it does when read whole", async (t) => {
  const text = longBvh(26_000)
    .replace("\nMOTION\n", "\nMOTION\n# by a tracker\n")
    .replaceAll("\n", "\r\n");
  assert.ok(text.length > 34e6);
  const folder = folderWith(t, { "long.bvh": text, "hero.glb": hero });
  const at = (name) => join(folder, name);
  const whole = readBvh(text);

  await convertFile(at("long.bvh"), at("part.bvh"), { start: 100, end: 110 });
  const part = sliceClip(whole, 12_000, 13_200);
  assertClose(jointPositions(readBvh(readFileSync(at("part.bvh")))), jointPositions(part), 1e-3);

  const progress = [];
  const options = {
    character: at("hero.glb"),
    rate: 15,
    onProgress: (done) => progress.push(done),
  };
  const { clips } = await convertFile(at("long.bvh"), at("long.glb"), options);
  assert.ok(progress.length > 3 && clips[0].report && clips[0].frameCount === progress.at(-1));
  const expected = await save({ character: (await open(hero)).character, clips: [whole] }, "glb", {
    rate: 15,
  });
  const [own, theirs] = [await played(readFileSync(at("long.glb"))), await played(expected)];
  assertBelow(
    worstDistance(own, theirs, { frameCount: clips[0].frameCount, frameTime: 1 / 15 }),
    0.015,
  );
  assertClose(own.clip.userData.markers.length, theirs.clip.userData.markers.length, 0);

  const lines = text.split("\n");
  const line = lines.length - 9000;
  lines[line - 1] = lines[line - 1].replace(/ \S+/, " oops");
  writeFileSync(at("long.bvh"), lines.join("\n"));
  const message = (() => {
    try {
      readBvh(lines.join("\n"));
    } catch (error) {
      return `${at("long.bvh")}: ${error.message}`;
    }
  })();
  await assert.rejects(convertFile(at("long.bvh"), at("other.glb")), { message });
});

test("a damaged file, read in pieces, gives the whole reader's frames or a clear error", (t) => {
  const path = join(folderWith(t, {}), "fuzzed.bvh");
  const random = seededRandom(19);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const junk = [
    "",
    "\n",
    "\r\n",
    "\n\n \t\n",
    "\n# 1 2\n",
    "\n// x\n",
    " ",
    "-",
    "nan",
    "\0",
    "é",
    "Frames: 9\n",
  ];
  const outcome = (read) => {
    try {
      return read();
    } catch (error) {
      assert.ok(error instanceof MarrowError && error.code !== "internal", error.stack);
    }
  };
  let agreed = 0;
  for (let round = 0; round < 150; round++) {
    let text = sampleWalkBvh();
    const anywhere = Math.floor(random() * text.length);
    const at = pick([
      anywhere,
      text.indexOf("\n", anywhere),
      text.indexOf("Frames") + (anywhere % 40),
    ]);
    text =
      text.slice(0, at) +
      pick(junk) +
      pick([text.slice(at), text.slice(at), text.slice(at + 3), ""]);
    writeFileSync(path, text);
    const options = { repair: random() < 0.3 };
    const whole = outcome(() => readBvh(text, options));
    const pieces = outcome(() => {
      const file = LongBvh.open(path, options);
      return file ? file.read(0, file.frameCount) : whole;
    });
    assert.deepEqual(pieces?.rotations, whole?.rotations, `round ${round}`);
    agreed += whole ? 1 : 0;
  }
  assert.ok(agreed > 30);
});
