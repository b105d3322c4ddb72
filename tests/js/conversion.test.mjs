import assert from "node:assert/strict";
import { test } from "node:test";

import { analyseClip, clipToTake, jointPositions, readBvh } from "marrow-motion";
import * as dropIn from "marrow-motion/cozyclay";
import { init, sampleWalkBvh } from "marrow-motion/tools";

import {
  assertBelow,
  assertClose,
  assertRefused,
  maxDifference,
  maxDistance,
  seededRandom,
} from "../support/assertions.mjs";
import { edited, repeated, resampled, withJumpAndSpin } from "../support/bvh-edits.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { cozyclay } from "../support/oracle.mjs";

const oracle = await cozyclay("tools/ardy/bvh-cskel27.mjs");
await init();

function assertMatchesCozyclay(t, text) {
  const expected = oracle.bvhToCskel27Motion(oracle.parseBvh(text));
  const replaced = dropIn.bvhToCskel27Motion(dropIn.parseBvh(text));
  const result = clipToTake(readBvh(text), { cleanup: "video" });
  for (const take of [replaced, result.take]) {
    assert.deepEqual([take.frames, take.fps], [expected.frames, expected.fps]);
    assertBelow(maxDistance(take.posedJoints, expected.posedJoints), 1e-4, "joints");
    assertBelow(maxDistance(take.rootPos, expected.rootPos), 1e-4, "the root");
    assertClose(take.rotMats, expected.rotMats, 1e-4, "rotations");
    assertClose(take.personScale, expected.personScale, 1e-12);
  }
  assert.deepEqual(Object.keys(replaced), Object.keys(expected));
  assertClose(
    [replaced.rawRootStart, replaced.lockPullMax],
    [expected.rawRootStart, expected.lockPullMax],
    1e-5,
  );
  t.diagnostic(
    `joints ${maxDistance(replaced.posedJoints, expected.posedJoints)} m, rotations ${maxDifference(replaced.rotMats, expected.rotMats)}`,
  );
  return result;
}

const boxing = () => readShared("bvh", "sam3d_cozyclay.bvh").toString();

test("the boxing clip converts as cozyclay converts it", needsShared(), (t) => {
  assert.deepEqual(dropIn.parseBvh(boxing()), oracle.parseBvh(boxing()));
  const { stance, contact, report } = assertMatchesCozyclay(t, boxing());
  assert.equal(report.filteredJoints, 22);
  for (const track of [stance.left, stance.right, contact.left, contact.right]) {
    assert.deepEqual([track.length, track.includes(0), track.includes(1)], [514, true, true]);
  }
});

for (const fps of [24, 60, 120]) {
  test(`the boxing clip at ${fps} fps converts as cozyclay converts it`, needsShared(), (t) => {
    assertMatchesCozyclay(t, resampled(boxing(), fps));
  });
}

test(
  "the boxing clip with a jump and a root spin converts as cozyclay converts it",
  needsShared(),
  (t) => {
    const { report } = assertMatchesCozyclay(t, withJumpAndSpin(boxing(), 4));
    assert.ok(report.jumps.some(({ firstFrame }) => firstFrame >= 85 && firstFrame <= 93));
    const plain = clipToTake(readBvh(boxing()), { cleanup: "video" }).report;
    assert.equal(report.spinFrames, plain.spinFrames + 6);
  },
);

test("a noisy sample walk converts as cozyclay converts it", (t) => {
  const random = seededRandom(1);
  const noisy = edited(sampleWalkBvh(), (row) => row.forEach((_, c) => (row[c] += random() - 0.5)));
  assertMatchesCozyclay(t, withJumpAndSpin(noisy, 5));
});

test("`none` keeps the source's legs and reports no change", () => {
  const clip = readBvh(sampleWalkBvh());
  const { take, report, contact } = clipToTake(clip, { cleanup: "none" });
  const floor = analyseClip(clip).floorHeight;
  const source = jointPositions(clip).map((cm, i) => (i % 3 === 1 ? cm - floor : cm) / 100);
  const toe = clip.jointNames.indexOf("mixamorig:LeftToeBase");
  for (let f = 0; f < take.frames; f++) {
    const at = (f * clip.parents.length + toe) * 3;
    assertClose(
      take.posedJoints.subarray((f * 27 + 26) * 3, (f + 1) * 81),
      source.subarray(at, at + 3),
      1e-5,
    );
  }
  assert.doesNotMatch(JSON.stringify(report), /[1-9]/);
  assert.ok(contact.left.includes(1));
});

test("`body` is the default, and `feet` grounds the take but leaves its upper body and the clip alone", () => {
  const clip = readBvh(edited(sampleWalkBvh(), (row) => (row[1] += 30)));
  const before = structuredClone(clip);
  const { take } = clipToTake(clip, { cleanup: "feet" });
  assert.deepEqual(clipToTake(clip).take, clipToTake(clip, { cleanup: "body" }).take);
  assert.deepEqual(clip, before);
  const heights = take.posedJoints.filter((_, i) => i % 3 === 1);
  assertClose(Math.min(...heights), 0, 1e-3);
  const upperBody = (rotMats) => rotMats.filter((_, i) => i % 243 < 19 * 9);
  assert.deepEqual(
    upperBody(take.rotMats),
    upperBody(clipToTake(clip, { cleanup: "none" }).take.rotMats),
  );
});

test("a rate that CozyClay refuses is resampled, keeping the duration", () => {
  const long = repeated(sampleWalkBvh(), 10);
  for (const [frameTime, fps, frames] of [
    [1 / 29.97, 30, 1201],
    [1 / 480, 240, 600],
  ]) {
    const { take, warnings } = clipToTake({ ...readBvh(long), frameTime });
    assert.deepEqual([take.fps, take.frames], [fps, frames]);
    assert.ok(warnings.some(({ code }) => code === "resampled"));
  }
});

test("a clip too long for a take is refused", () => {
  assertRefused(
    () => clipToTake({ ...readBvh(repeated(sampleWalkBvh(), 201)) }),
    "too-long",
    /24000/,
  );
});

test("the drop-in throws cozyclay's errors", () => {
  const walk = sampleWalkBvh();
  for (const text of ["", 7, walk.slice(0, -40), walk.replace("mixamorig:Neck", "Nape")]) {
    const [expected, actual] = [oracle, dropIn].map((module) => {
      try {
        return module.bvhToCskel27Motion(module.parseBvh(text));
      } catch (error) {
        return [error.constructor, error.message];
      }
    });
    assert.deepEqual(actual, expected);
  }
});

test("the drop-in's helpers match cozyclay's", () => {
  const random = seededRandom(2);
  const depths = Float64Array.from({ length: 200 }, () => random() - 0.8);
  assertClose(
    dropIn.shapeFloorCorrection(depths, 3),
    oracle.shapeFloorCorrection(depths, 3),
    1e-12,
  );
  const ankles = Float64Array.from(
    { length: 600 },
    (_, i) => random() * (i % 3 === 1 ? 0.3 : 0.15),
  );
  const track = Array.from(depths, (depth) => depth > -0.1);
  const [expected, actual] = [[...track], [...track]];
  oracle.bridgeOcclusionGaps(expected, ankles, 0, 30);
  dropIn.bridgeOcclusionGaps(actual, ankles, 0, 30);
  assert.deepEqual(actual, expected);
  assert.notDeepEqual(actual, track);
});
