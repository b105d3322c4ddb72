import assert from "node:assert/strict";
import { test } from "node:test";

import * as own from "marrow-motion/cozyclay/playback";
import { retimeMotion } from "marrow-motion/cozyclay/retime";
import { Group, Vector3 } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { assertClose } from "../support/assertions.mjs";
import {
  assertAlike,
  assertSameFailure,
  assertSamePose,
  bonesOf,
  freshBot,
  loadWalk,
} from "../support/drop-in.mjs";
import { cozyclay, unevenBoneScale } from "../support/oracle.mjs";

const peer = await cozyclay("src/ardy/playback.js");
const { primeBindPose } = await cozyclay("src/poses.js");
const walk = await loadWalk();

function assertPlaysLike(rig, twin, take = walk, frame = 77) {
  own.applyMotionFrame(rig, take, frame);
  peer.applyMotionFrame(twin, take, frame);
  assertSamePose(rig, twin);
}

for (const letter of ["x", "y"]) {
  for (const primed of [true, false]) {
    test(`${letter} bot, ${primed ? "with" : "without"} poseBind, plays as in cozyclay`, () => {
      const rigs = [freshBot(letter, { primed }), freshBot(letter, { primed })];
      for (const rig of rigs) {
        rig.position.set(1, 0, -2);
        rig.rotation.y = 0.7;
      }
      for (const take of [walk, { ...walk, boneScale: unevenBoneScale(), anchorFrame: 90 }]) {
        for (let frame = 0; frame < walk.frames; frame += 7) {
          assertPlaysLike(...rigs, take, frame);
          assertAlike(own.captureArdyRoot(rigs[0]), peer.captureArdyRoot(rigs[1]), 1e-7);
        }
      }
      assertAlike(own.debugPrep(rigs[0]), peer.debugPrep(rigs[1]), 1e-9);
      assert.deepEqual(own.motionBones(rigs[0]), peer.motionBones(rigs[0]));
    });
  }
}

test("frames are rounded and clamped, and nothing happens without a rig or a take", () => {
  const rigs = [freshBot(), freshBot()];
  for (const frame of [-4, 10.5, 10.49, NaN, 1e9, Infinity, "12", null]) {
    assertPlaysLike(...rigs, walk, frame);
  }
  for (const anchorFrame of [-3, 5000, null]) assertPlaysLike(...rigs, { ...walk, anchorFrame });
  own.applyMotionFrame(null, walk, 0);
  own.applyMotionFrame(rigs[0], null, 0);
  own.restorePlaybackBones(rigs[0], null);
  assertSamePose(...rigs);
});

test("Euler angles follow, and snapshots have cozyclay's rows and restore exactly", () => {
  const [rig, twin] = [freshBot(), freshBot()];
  const rest = own.snapshotPlaybackBones(rig);
  assertPlaysLike(rig, twin);
  const angles = (root) => bonesOf(root).map((bone) => bone.rotation.toArray().slice(0, 3));
  assertClose(angles(rig), angles(twin), 1e-5);
  const rows = (snapshot) => snapshot.map(([bone, ...numbers]) => [bone.name, ...numbers]);
  assertAlike(rows(own.snapshotPlaybackBones(rig)), rows(peer.snapshotPlaybackBones(twin)), 1e-4);

  const turnsOnly = (snapshot) => snapshot.map((row) => row.slice(0, 5));
  const hips = rest[0][0].position.clone();
  own.restorePlaybackBones(rig, turnsOnly(rest));
  assert.deepEqual(rest[0][0].position, hips);
  own.restorePlaybackBones(rig, rest);
  assert.deepEqual(rows(own.snapshotPlaybackBones(rig)), rows(rest));
});

test("the captured root follows hips that were moved by hand", () => {
  const rigs = [freshBot(), freshBot()];
  assertPlaysLike(...rigs);
  for (const rig of rigs) own.motionBones(rig)[0].translateX(12).rotateZ(0.4);
  assertAlike(own.captureArdyRoot(rigs[0]), peer.captureArdyRoot(rigs[1]), 1e-7);
});

test("world matrices are exactly three.js's, whatever the nodes ask for", (t) => {
  const rig = freshBot();
  new Group().add(rig).translateX(3).rotateY(1).updateMatrix();
  rig.parent.updateMatrixWorld();
  const bone = (name) => rig.getObjectByName(`mixamorig${name}`);
  bone("LeftLeg").matrixAutoUpdate = false;
  bone("RightLeg").matrixWorldAutoUpdate = false;
  bone("Neck").pivot = new Vector3(1, 2, 3);
  bone("LeftHand").add(new Group().translateY(5));
  bone("RightHandIndex1").rotateX(1).scale.setScalar(2);
  const overridden = t.mock.method(bone("RightArm"), "updateMatrixWorld");
  const state = () => {
    const rows = [];
    rig.traverse((node) => {
      const { matrix, matrixWorld, bindMatrixInverse, matrixWorldNeedsUpdate } = node;
      rows.push(structuredClone([matrix, matrixWorld, bindMatrixInverse, matrixWorldNeedsUpdate]));
    });
    return rows;
  };
  own.applyMotionFrame(rig, walk, 77);
  assert.equal(overridden.mock.callCount(), 1);
  const actual = state();
  rig.updateMatrixWorld(true);
  assert.deepEqual(actual, state());
});

test("a scaled node above the bones, as in glTF exports, only changes the units", () => {
  const [bot, twin] = [freshBot(), freshBot()];
  const rig = new Group().add(bot);
  assertPlaysLike(rig, twin, { ...walk, boneScale: unevenBoneScale() });
});

test("a take edited in place plays as edited", async () => {
  const rig = freshBot();
  const take = { ...(await loadWalk()), boneScale: unevenBoneScale() };
  own.applyMotionFrame(rig, take, 77);
  take.rotMats.copyWithin(77 * 243, 200 * 243, 201 * 243);
  take.posedJoints.forEach((value, i) => (take.posedJoints[i] = value * 1.1));
  take.boneScale.reverse();
  take.anchorFrame = 30;
  assertPlaysLike(rig, freshBot(), take);
});

test("bodies and takes alternate, also while wasm memory grows", () => {
  const pairs = ["x", "y"].map((letter) => [freshBot(letter), freshBot(letter)]);
  for (const fps of [24, 240, 2000]) {
    const take = retimeMotion(walk, fps);
    for (const pair of [...pairs, pairs[0]]) assertPlaysLike(...pair, take);
  }
});

test("a clone made in mid-take moves its own bones, from the original's bind pose", () => {
  const [rig, twin] = [freshBot(), freshBot()];
  assertPlaysLike(rig, twin, walk, 150);
  const copy = clone(rig);
  assert.deepEqual(copy.userData.poseBind, {});
  assertPlaysLike(copy, freshBot());
  assertSamePose(rig, twin);
});

test("a poseBind that is replaced is followed", () => {
  const [rig, twin] = [freshBot(), freshBot()];
  own.applyMotionFrame(rig, walk, 150);
  for (const root of [rig, twin]) {
    const taller = structuredClone([...root.userData.poseBind.values()]);
    for (const { position } of taller) position.y *= 1.2;
    root.userData.poseBind = new Map(bonesOf(root).map((bone, i) => [bone, taller[i]]));
  }
  assertPlaysLike(rig, twin);
});

test("a poseBind primed in mid-take, or deleted, does not make that frame the rest pose", () => {
  const [rig, twin] = [freshBot("y", { primed: false }), freshBot()];
  own.applyMotionFrame(rig, walk, 150);
  primeBindPose(rig);
  assertPlaysLike(rig, twin);
  delete rig.userData.poseBind;
  assertPlaysLike(rig, twin, walk, 20);
});

test("a rig with few matching bones warns once, and a body put in later is found", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const rigs = [freshBot(), freshBot()];
  assertPlaysLike(...rigs);
  assert.equal(warn.mock.callCount(), 0);

  const strangers = [freshBot(), freshBot()];
  for (const bone of strangers.flatMap(bonesOf)) bone.name = bone.name.replace(/Left|Right/, "");
  assertPlaysLike(...strangers);
  assert.match(warn.mock.calls[0].arguments[0], /only 6 of the 20 bones/);

  const holder = new Group();
  holder.scale.setScalar(0.01);
  own.applyMotionFrame(holder, walk, 3);
  await assertSameFailure(own, peer, (m) => m.captureArdyRoot(new Group()));
  for (const letter of ["x", "y"]) {
    holder.clear().add(...freshBot(letter).children);
    assertPlaysLike(holder, freshBot(letter));
  }
  assert.equal(warn.mock.callCount(), 1);
});

test("a broken frame throws as in cozyclay, and playback goes on", async () => {
  const rigs = [freshBot(), freshBot()];
  const broken = { ...walk, rotMats: walk.rotMats.with(5 * 243 + 30, NaN) };
  for (const [take, frame] of [
    [broken, 5],
    [{ ...walk, frames: 999 }, 998],
    [{ frames: 3 }, 0],
  ]) {
    await assertSameFailure(own, peer, (m) => m.applyMotionFrame(freshBot(), take, frame));
  }
  assertPlaysLike(...rigs, broken, 6);
});
