import assert from "node:assert/strict";
import { test } from "node:test";

import { Animator } from "marrow-motion/play";
import { clipFromThree, Player } from "marrow-motion/three";
import { mannequin } from "marrow-motion/tools";
import { Group, MathUtils, Object3D, Quaternion, Vector3 } from "three";

import { assertBelow, assertClose, assertRefused } from "../support/assertions.mjs";
import {
  body,
  clips,
  FRAME,
  loadXBot,
  measureSoles,
  newPlayer,
  placeOf,
  playFor,
  soleReader,
  WALKERS,
} from "../support/gaits.mjs";
import { needsShared } from "../support/environment.mjs";
import { worldMatrices } from "../support/three-scenes.mjs";

const RISE = Math.tan(MathUtils.degToRad(20));
const SLOPES = { up: (x, z) => RISE * z, down: (x, z) => -RISE * z, across: (x) => RISE * x };

for (const [name, needs, load, measure] of WALKERS) {
  test(`${name}'s planted feet stay within 1 cm of a 20° slope`, needs, async (t) => {
    const walker = await load();
    const rows = [];
    for (const [way, heightAt] of Object.entries(SLOPES)) {
      for (const speed of [0, 0.7, 1.25, 2.4]) {
        const player = newPlayer(walker.body);
        const readSoles = soleReader(player.root);
        player.blend(["idle", "walk", "run"].map((each) => walker.clips[each])).speed = speed;
        player.groundFeet(heightAt);
        playFor(player, 0.5);
        rows.push({ way, speed, ...measureSoles(player, readSoles, 3, heightAt) });
        const { x, y, z } = player.root.position;
        assertClose(y, heightAt(x, z), 1e-6, "the root's height");
      }
    }
    for (const key of ["depth", "slide", "frameSlide"])
      t.diagnostic(`worst ${key}: ${Math.max(...rows.map((row) => row[key]))}`);
    for (const { way, speed, depth, [measure]: slide, down } of rows) {
      assertBelow(depth, 0.01, `${way} at ${speed}, the depth`);
      assertBelow(slide, 0.05, `${way} at ${speed}, the slide`);
      assertBelow(
        speed < 2 ? 0.97 : 0.3,
        down,
        `${way} at ${speed}, the least time with a foot down`,
      );
    }
  });
}

test("with one foot over a step, the pelvis comes down and both soles rest", () => {
  const heightAt = (x) => (x > 0 ? -0.2 : 0);
  for (const weight of [1, 0.5]) {
    const [player, level] = [newPlayer(), newPlayer()];
    const readSoles = soleReader(player.root);
    player.groundFeet(heightAt, { weight });
    for (const each of [player, level]) {
      each.play(clips.idle);
      playFor(each, 0.5);
    }
    const lowest = readSoles().map((sole) => Math.min(...sole.map(({ y }) => y)));
    assertClose(lowest, [-0.2 * weight, 0], 0.01);
    assertBelow(placeOf(player.root, "Hips").y, placeOf(level.root, "Hips").y - 0.17 * weight);
    player.groundFeet(null);
    for (const each of [player, level]) each.update(FRAME);
    assertClose(worldMatrices(player.root), worldMatrices(level.root), 1e-6);
  }
});

/** The way that a bone faces, if it faces +Z at rest. */
function facing(root, rest, bone) {
  const [now, then] = [root, rest].map((each) =>
    each.getObjectByName(`mixamorig${bone}`).getWorldQuaternion(new Quaternion()),
  );
  return new Vector3(0, 0, 1).applyQuaternion(now.multiply(then.invert()));
}

const yawOf = ({ x, z }) => MathUtils.radToDeg(Math.atan2(x, z));

test("a look is spread over spine and head, within limits, by its weight", () => {
  const looking = (degrees, options) => {
    const player = newPlayer();
    const target = new Object3D();
    player.lookAt(target, options);
    target.position.setFromSphericalCoords(100, Math.PI / 2, MathUtils.degToRad(degrees));
    player.update(0.1);
    return ["Spine2", "Head"].map((bone) => yawOf(facing(player.root, body, bone)));
  };
  const [chest, head] = looking(60);
  assertClose(head, 60, 0.5);
  assert.ok(chest > 10 && chest < 30, `the chest turns ${chest}°`);
  assertClose(looking(-60, { weight: 0.5 })[1], -30, 0.5);
  assertClose(looking(60, { fade: 0.4 })[1], 15, 0.5);
  assertClose(looking(115)[1], 85, 0.5);
  assertClose(looking(180)[1], 0, 0.5);
});

test("the eyes take what the head cannot", needsShared(), async () => {
  const bot = await loadXBot();
  const player = newPlayer(bot.body);
  player.lookAt(new Vector3().setFromSphericalCoords(100, Math.PI / 2, MathUtils.degToRad(100)));
  player.update(0);
  assertClose(yawOf(facing(player.root, bot.body, "LeftEye")), 100, 0.5);
});

test("a hand reaches its target wherever the character stands, and stretches no bone", () => {
  for (const direct of [false, true]) {
    const player = newPlayer(body, { direct });
    const holder = new Group().add(player.root);
    holder.position.set(3, 1, -2);
    holder.rotation.y = 2;
    holder.scale.setScalar(1.5);
    const near = holder.localToWorld(new Vector3(-0.2, 1.3, 0.35));
    const forearm = () =>
      placeOf(player.root, "RightHand").distanceTo(placeOf(player.root, "RightForeArm"));
    const length = forearm();
    player.play(clips.idle);
    player.reach("rightHand", near);
    playFor(player, 0.5, () =>
      assertBelow(placeOf(player.root, "RightHand").distanceTo(near), 1e-4),
    );

    near.set(30, 3, 0);
    player.update(FRAME);
    const [shoulder, hand] = ["RightArm", "RightHand"].map((bone) => placeOf(player.root, bone));
    assertBelow(hand.sub(shoulder).angleTo(near.clone().sub(shoulder)), 1e-3);
    assertClose(forearm(), length, 1e-5);
  }
});

test("an animator blends and solves as the player does", () => {
  const [player, animator] = [newPlayer(), new Animator(mannequin())];
  const gaits = [clips.idle, clips.walk, clips.run];
  player.blend(gaits).speed = 2;
  animator.blend(gaits.map((clip) => clipFromThree(clip, body, { fps: 60 }))).speed = 2;
  for (const each of [player, animator]) {
    each.groundFeet(SLOPES.up);
    each.lookAt([5, 2, 9]);
    each.reach("leftHand", { x: 1, y: 3, z: 4 }, { weight: 0.5 });
    playFor(each, 1.5);
  }
  for (const bone of ["LeftToeBase", "RightFoot", "LeftHand", "Head"]) {
    const at = animator.boneNames.findIndex((name) => name.endsWith(bone)) * 16 + 12;
    assertClose(animator.worldMatrices().slice(at, at + 3), [...placeOf(player.root, bone)], 1e-3);
  }
});

test("IK refuses what is no humanoid or no point, and takes a hole in the ground", () => {
  assertRefused(() => new Player(new Group()).lookAt([0, 0, 1]), "bad-rig", /bones/);
  const player = newPlayer();
  assertRefused(() => player.lookAt([0, NaN, 1]), "bad-argument", /finite/);
  assertRefused(() => player.reach("left", [0, 0, 1]), "bad-argument", /leftHand/);
  player.play(clips.walk, { rootMotion: "travel" });
  player.groundFeet((x, z) => (z > 1 ? undefined : 0));
  playFor(player, 2);
  assert.ok(worldMatrices(player.root).every(Number.isFinite));
});
