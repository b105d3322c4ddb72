import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";

import { init, jointPositions, readBvh, readNpy } from "marrow-motion";

import { assertClose, assertRefused } from "../support/assertions.mjs";
import { needsShared, readShared, sharedPath } from "../support/environment.mjs";

await init();

const CLEAN = `HIERARCHY
ROOT Post
{
\tOFFSET 0 0 0
\tCHANNELS 4 Xposition Yposition Zposition Zrotation
\tJOINT Beam
\t{
\t\tOFFSET 0 2.5 0
\t\tCHANNELS 1 Xrotation
\t\tEnd Site
\t\t{
\t\t\tOFFSET 0 1 0
\t\t}
\t}
}
MOTION
Frames: 2
Frame Time: 0.025
0 0 0 0 0
1.5 -2 3 90 45
`;
const POSITIONS = [0, 0, 0, 0, 2.5, 0, 1.5, -2, 3, -1, -2, 3];

function assertFrames(clip, frames, key, tolerance) {
  const positions = jointPositions(clip);
  const width = clip.parents.length * 3;
  for (const frame of frames) {
    assertClose(
      positions.subarray(frame.index * width, (frame.index + 1) * width),
      frame[key],
      tolerance,
    );
  }
}

for (const [name, text] of Object.entries({
  "as written": CLEAN,
  "CR line ends": CLEAN.replaceAll("\n", "\r"),
  "a byte-order mark and no final newline": `\ufeff${CLEAN.trim()}`,
  "blank lines and trailing spaces": CLEAN.replaceAll("\n", "  \r\n\r\n"),
  "a title and comments": `Take 12\n${CLEAN.replace("MOTION", "# ok\nMOTION")}// done\n`,
  "upper case": CLEAN.toUpperCase(),
  "other spacing of the labels": CLEAN.replace("Frames: ", "Frames :").replace(" Time: ", "Time:"),
  "decimal commas throughout": CLEAN.replaceAll(".", ","),
  "no-break spaces and Unicode minus": CLEAN.replaceAll(" ", "\u00a0").replace("-", "\u2212"),
  "a DOS end mark and NULs": `${CLEAN}\x1a\0\0`,
  "everything on one line": CLEAN.replace(/\s+/g, " "),
  "rows wrapped": CLEAN.replace("0 0 0 0 0", "0 0 0\n0 0").replace(" 90", "\n90"),
})) {
  test(`reads a file with ${name}`, () => {
    for (const file of [text, Buffer.from(text), new TextEncoder().encode(text).buffer]) {
      const clip = readBvh(file);
      assertClose(jointPositions(clip), POSITIONS, 1e-12);
      assert.deepEqual([clip.frameTime, clip.warnings], [0.025, []]);
    }
  });
}

test("keeps names whole, whatever they look like", () => {
  for (const name of [
    "End Site",
    "MOTION",
    "OFFSET 1",
    "Bip01 L.Arm:2",
    "腕 é",
    "Bone{1}",
    "#1",
    "",
  ]) {
    assert.deepEqual(readBvh(CLEAN.replace("Beam", name)).jointNames, ["Post", name]);
  }
});

test("a refusal names the line, and the next call works", () => {
  for (const [from, to, code, pattern] of [
    ["OFFSET 0 2.5 0", "OFFSET 0 2.5", "bvh-malformed", /line 9: .*"Beam"/],
    ["1 Xrotation", "1 Wrotation", "bvh-malformed", /line 9: .*Wrotation/],
    ["}\nMOTION", "MOTION", "bvh-malformed", /line 15: .*"Post"/],
    ["Frames: 2", "Frames: two", "bvh-malformed", /line 17/],
    ["Frames: 2", "Frames: 1000000000", "limit-exceeded", /line 17/],
    ["0.025", "0", "bvh-malformed", /line 18/],
    ["0.025", "1e-9", "limit-exceeded", /line 18/],
    ["0 0 0 0 0\n", "0 0 0 0\n", "bvh-malformed", /line 19: frame 0 has 4 values/],
    ["0 0 0 0 0\n", "0,0,0,0,0\n", "bvh-malformed", /line 19: .*not commas/],
    [" 45", " 4x5", "bvh-malformed", /line 20: frame 1, joint "Beam", Xrotation/],
    [" 45", " 1e999", "bvh-malformed", /line 20: .*--repair/],
    [" 45", " 1,045", "bvh-malformed", /line 20: .*thousands/],
    [" 45\n", "", "bvh-motion-truncated", /line 20: .*--repair/],
    [" 45\n", " -", "bvh-motion-truncated", /line 20/],
    [/0 0 0 0 0[^]*/, "", "bvh-motion-truncated", /no frames/],
    [CLEAN, "", "bvh-malformed", /empty/],
  ]) {
    assertRefused(() => readBvh(CLEAN.replace(from, to)), code, pattern);
    assertClose(jointPositions(readBvh(CLEAN)), POSITIONS, 1e-12);
  }
  assertRefused(() => readBvh(Buffer.from(`\ufeff${CLEAN}`, "utf16le")), "bvh-malformed", /UTF-16/);
  const nested = `HIERARCHY\n${"JOINT a\n{\nOFFSET 0 0 0\n".repeat(100000)}`;
  assertRefused(() => readBvh(nested), "limit-exceeded", /4096/);
});

test("repair keeps the whole frames of a cut-off file", () => {
  const clip = readBvh(CLEAN.slice(0, -6), { repair: true });
  assert.equal(clip.frameCount, 1);
  assert.deepEqual(
    clip.warnings.map((w) => w.code),
    ["dropped-cut-row", "frame-count-mismatch"],
  );
});

test("the position rule can be overridden", () => {
  const text = CLEAN.replace("OFFSET 0 0 0", "OFFSET 7 0 0");
  assert.equal(jointPositions(readBvh(text))[0], 0);
  assert.equal(jointPositions(readBvh(text, { positionRule: "add" }))[0], 7);
});

test("every labelled case gives its stated result", needsShared(), () => {
  for (const { file, expect } of JSON.parse(readShared("bvh-cases", "cases.json")).cases) {
    const bytes = readShared("bvh-cases", file);
    if (file.endsWith(".npy")) {
      const { data, shape } = readNpy(bytes);
      assert.deepEqual([Array.from(data, Number), shape], [expect.values.flat(), expect.shape]);
    } else if (expect.outcome === "refuse") {
      assert.throws(() => readBvh(bytes), {
        name: "MarrowError",
        message: RegExp(`^line ${expect.line}:`),
      });
    } else {
      const clip = readBvh(bytes);
      const { jointNames, frameCount, frameTime, warning } = expect;
      assert.deepEqual(
        [clip.jointNames, clip.frameCount, clip.frameTime],
        [jointNames, frameCount, frameTime],
      );
      assert.deepEqual(
        clip.warnings.map((w) => w.code),
        warning ? [warning] : [],
        file,
      );
      assertFrames(clip, expect.frames, "positions", 1e-5);
    }
  }
});

test("every real file gives its expected positions", needsShared(), () => {
  for (const file of readdirSync(sharedPath("bvh")).filter((name) => name.endsWith(".bvh"))) {
    const expected = JSON.parse(readShared("bvh", file.replace(".bvh", ".expected.json")));
    const clip = readBvh(readShared("bvh", file));
    const adds = expected.fileFits === "add";
    assert.equal(clip.positionRule, adds ? "add" : "replace", file);
    assert.deepEqual([clip.jointNames, [...clip.parents]], [expected.jointNames, expected.parents]);
    assertFrames(clip, expected.frames, adds ? "positionsIfAdded" : "positions", 1e-4);
  }
});
