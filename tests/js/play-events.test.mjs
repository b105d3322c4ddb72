import assert from "node:assert/strict";
import { test } from "node:test";

import { Crowd } from "marrow-motion/three";
import { AnimationMixer, LoopPingPong, LoopRepeat } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { assertBelow, assertClose, assertRefused, seededRandom } from "../support/assertions.mjs";
import { body, clips, newPlayer, playFor, soleReader, WALKERS } from "../support/gaits.mjs";
import { swayClip, worldMatrices } from "../support/three-scenes.mjs";

function markedClip() {
  const clip = swayClip(body, 1);
  const markers = Object.entries({ start: 0, early: 0.25, late: 0.75, end: 1 });
  clip.userData.markers = markers.map(([name, time]) => ({ name, time }));
  return clip;
}

function record(owner, ...types) {
  const log = [];
  for (const type of types) owner.on(type, ({ name, foot }) => log.push(name ?? foot ?? type));
  return log;
}

/** Ways to cut some seconds into updates: whole, onto the markers, and at random. */
function cutsOf(seconds) {
  const random = seededRandom(4);
  const uneven = [3, 17, 200].map((count) => {
    const parts = Array.from({ length: count }, random);
    const sum = parts.reduce((a, b) => a + b);
    return parts.map((part) => (part / sum) * seconds);
  });
  return [[seconds], Array(seconds * 8).fill(1 / 8), ...uneven];
}

for (const [options, expected] of [
  [{}, "start early late end loop start early late end loop start early"],
  [{ speed: -1 }, "end late early start loop end late early start loop end late"],
  [{ loop: "ping-pong" }, "start early late end loop late early start loop early"],
  [{ loop: "once" }, "start early late end finished"],
  [{ repetitions: 2, time: 0.5 }, "late end loop start early late end finished"],
]) {
  test(`with ${JSON.stringify(options)}, each marker fires once at any step size`, () => {
    for (const steps of cutsOf(2.5)) {
      const player = newPlayer();
      const log = record(player, "marker", "loop", "finished");
      player.play(markedClip(), options);
      for (const step of steps) player.update(step);
      assert.equal(log.join(" "), expected, `in ${steps.length} steps`);
    }
  });
}

test("loop and finished come on the updates that the mixer's do", () => {
  for (const [loop, threeLoop] of Object.entries({
    repeat: LoopRepeat,
    "ping-pong": LoopPingPong,
  })) {
    const [player, mixer, clip] = [newPlayer(), new AnimationMixer(clone(body)), markedClip()];
    const [own, peer] = [record(player, "loop", "finished"), []];
    for (const type of ["loop", "finished"]) mixer.addEventListener(type, () => peer.push(type));
    player.play(clip, { loop, repetitions: 3 });
    mixer.clipAction(clip).setLoop(threeLoop, 3).play();
    for (let step = 0; step < 50; step++) {
      for (const each of [player, mixer]) each.update(0.071);
      assert.deepEqual(own, peer);
    }
    assert.deepEqual(own, ["loop", "loop", "finished"]);
  }
});

for (const [name, needs, load] of WALKERS) {
  test(`${name}'s footsteps come as each sole lands`, needs, async () => {
    const walker = await load();
    for (const gait of [walker.clips.walk, walker.clips.run]) {
      const player = newPlayer(walker.body);
      const readSoles = soleReader(player.root);
      const log = record(player, "footstep");
      const heights = [];
      player.on("footstep", ({ foot }) =>
        heights.push(Math.min(...readSoles()[foot === "left" ? 0 : 1].map(({ y }) => y))),
      );
      player.play(gait, { time: 0.2 });
      playFor(player, 3 * gait.duration);
      assert.match(log.join(""), /^(leftright){3}$|^(rightleft){3}$/);
      // A running foot falls this far in under two frames.
      assertBelow(Math.max(...heights), 0.04, "the sole's height");
    }
  });
}

test("a blend's footsteps fire once at any step size, also backwards", () => {
  for (const speed of [0.6, 2.4, -1]) {
    const logs = cutsOf(4).map((steps) => {
      const player = newPlayer();
      const log = record(player, "footstep");
      player.blend([clips.idle, clips.walk, clips.run], { time: 0.2 }).speed = speed;
      for (const step of steps) player.update(step);
      return log.join("");
    });
    assert.match(logs[0], /^(right)?(leftright){2,}(left)?$/);
    assert.deepEqual(new Set(logs), new Set([logs[0]]));
  }
});

test("playOnce hands back to what was playing, and says whether it got to its end", async () => {
  const [player, alone] = [newPlayer(), newPlayer()];
  for (const each of [player, alone]) each.play(clips.idle);
  const jump = player.playOnce(clips.hop, { fade: 0.1 });
  assert.equal(player.base.clip, clips.hop);
  assert.equal(player.base.duration, clips.hop.duration);
  for (const each of [player, alone]) playFor(each, 1.2);
  assert.equal(await jump, true);
  assert.equal(player.base.clip, clips.idle);
  assertClose(worldMatrices(player.root), worldMatrices(alone.root), 1e-6);

  const cut = [player.playOnce(clips.hop), player.playOnce(clips.leap)];
  player.dispose();
  assert.deepEqual(await Promise.all(cut), [false, false]);
});

test("what is playing is not restarted, and a pause holds it", () => {
  const player = newPlayer();
  player.play(clips.walk);
  player.update(0.25);
  player.play(clips.walk, { fade: 0.3 });
  for (const holder of [player, player.base]) {
    holder.paused = true;
    player.update(0.25);
    holder.paused = false;
  }
  assert.equal(player.base.time, 0.25);
  player.play(clips.walk, { restart: true });
  assert.equal(player.base.time, 0);
});

test("a listener may play, dispose or take itself off, and a crowd's names its member", () => {
  const player = newPlayer();
  const off = player.on("loop", () => {
    off();
    player.play(clips.hop, { loop: "once" });
  });
  player.on("finished", () => player.dispose());
  player.play(clips.walk);
  player.update(2.5);
  assert.equal(player.base.clip, clips.hop);
  player.update(2);
  assertRefused(() => player.update(0), "disposed");
  assertRefused(() => newPlayer().on("finish", () => {}), "bad-argument", /finished/);

  const crowd = new Crowd(body, 3);
  const heard = [];
  crowd.on("loop", ({ layer, clip }) => heard.push([layer.index, clip.name]));
  crowd.members[2].play(clips.run);
  crowd.update(1);
  assert.deepEqual(heard, [[2, "run"]]);
});
