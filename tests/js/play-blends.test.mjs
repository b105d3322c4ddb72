import assert from "node:assert/strict";
import { test } from "node:test";

import { AnimationClip, Quaternion, Vector3 } from "three";

import { assertBelow, assertClose, assertRefused, maxDifference } from "../support/assertions.mjs";
import {
  body,
  clips,
  FRAME,
  measureSoles,
  newPlayer,
  placeOf,
  playFor,
  soleReader,
  WALKERS,
} from "../support/gaits.mjs";
import { swayClip, worldMatrices } from "../support/three-scenes.mjs";

const { idle, walk, run, hop } = clips;

/** The same gait, with the hips turned and travelling that way. */
function turned(clip, radians) {
  const turn = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), radians);
  const tracks = clip.tracks.map((track) => track.clone());
  for (const { name, values } of tracks.filter((track) => track.name.includes("Hips"))) {
    const isTurn = name.endsWith("quaternion");
    for (let at = 0; at < values.length; at += isTurn ? 4 : 3) {
      if (isTurn) new Quaternion().fromArray(values, at).premultiply(turn).toArray(values, at);
      else new Vector3().fromArray(values, at).applyQuaternion(turn).toArray(values, at);
    }
  }
  return new AnimationClip(clip.name, clip.duration, tracks);
}

test("a blend measures its clips' speeds, in the units of the character's parent", () => {
  const player = newPlayer();
  const move = player.blend([run, idle, walk]);
  assertClose(move.speeds, [3.6, 0, 1.25], 1e-3);
  player.root.scale.multiplyScalar(2);
  assertClose(move.speeds, [7.2, 0, 2.5], 2e-3);
  assert.equal(player.blend([run, idle, walk]), move);
  assertRefused(() => player.blend([idle, hop]), "bad-argument", /options\.at/);
  assertRefused(() => (move.x = 1), "bad-argument", /speed/);
});

for (const [name, needs, load, measure] of WALKERS) {
  test(`${name} goes at any blended speed, and its feet do not slide`, needs, async (t) => {
    const walker = await load();
    const worst = [];
    for (const speed of [0.2, 0.5, 0.9, 1.25, 1.8, 2.4, 3, 3.6, 4.5, -0.8]) {
      const player = newPlayer(walker.body);
      const readSoles = soleReader(player.root);
      player.blend(["idle", "walk", "run"].map((each) => walker.clips[each])).speed = speed;
      player.groundFeet(() => 0);
      playFor(player, 0.5);
      const { down, ...slides } = measureSoles(player, readSoles, 3);
      assert.ok(down > 0.2, `at ${speed}, a foot is down for ${down} of the time`);
      worst.push(slides);
      playFor(player, 16.5);
      assertClose(player.root.position.z / 20, speed, 0.02 * Math.abs(speed), "the speed");
    }
    const most = (key) => Math.max(...worst.map((slides) => slides[key]));
    t.diagnostic(`worst plant ${most("slide")} m/s, worst frame ${most("frameSlide")} m/s`);
    assertBelow(most(measure), 0.05, "the slide");
  });

  test(`${name} keeps its stride through a fade from walk to run`, needs, async () => {
    const walker = await load();
    const strideOf = (from, to, start) => {
      const player = newPlayer(walker.body);
      player.play(walker.clips[from], { time: start });
      player.play(walker.clips[to], { fade: 3 });
      playFor(player, 1);
      let widest = 0;
      playFor(player, 1, () => {
        const [left, right] = ["Left", "Right"].map((side) => placeOf(player.root, `${side}Foot`));
        widest = Math.max(widest, Math.abs(left.z - right.z));
      });
      return widest;
    };
    const least = Math.min(strideOf("walk", "walk", 0), strideOf("run", "run", 0));
    for (const start of [0, 0.25, 0.5, 0.75])
      assertBelow(0.9 * least, strideOf("walk", "run", start), "nine tenths of the stride");
  });
}

test("a blend of directions travels whichever way it is sent", () => {
  const ways = [0, 1, 2, 3].map((quarter) => turned(walk, (quarter * Math.PI) / 2));
  for (const [speed, direction] of [
    [1.25, 0],
    [1.25, Math.PI / 2],
    [0.8, 0.6],
    [1.2, -2.3],
  ]) {
    const player = newPlayer();
    Object.assign(player.blend([idle, ...ways]), { speed, direction });
    playFor(player, 10);
    const expected = [Math.sin(direction), 0, Math.cos(direction)].map((x) => x * speed * 10);
    assertClose([...player.root.position], expected, 0.2);
  }
});

test("a blend with places of its own is the mix of its nearest clips", () => {
  const sways = [1, 2, 3].map((seed) => swayClip(body, seed));
  const corners = [
    [0, 0],
    [1, 0],
    [0, 1],
  ];
  for (const [at, point, weights] of [
    [[0, 2, 3], { x: 0.5 }, [0.75, 0.25, 0]],
    [[0, 2, 3], { x: 9 }, [0, 0, 1]],
    [corners, { x: 0, y: 1 }, [0, 0, 1]],
    [corners, { x: 0.5, y: 0 }, [0.5, 0.5, 0]],
  ]) {
    const [blended, mixed] = [newPlayer(), newPlayer()];
    Object.assign(blended.blend(sways, { at }), point);
    mixed.mix(sways, { weights });
    for (const each of [blended, mixed]) each.update(0.4);
    assertClose(worldMatrices(blended.root), worldMatrices(mixed.root), 1e-5);
  }
});

test("an inertial transition keeps the pose and its speed, and ends on the new clip", () => {
  const [player, before, after] = [newPlayer(), newPlayer(), newPlayer()];
  const [from, to] = [swayClip(body, 1), swayClip(body, 2)];
  for (const each of [player, before]) {
    each.play(from);
    each.update(0.3);
  }
  const start = worldMatrices(before.root);
  player.play(to, { fade: 0.4, inertial: true });
  after.play(to);
  for (const each of [player, before, after]) each.update(0.001);
  const moved = maxDifference(worldMatrices(before.root), start);
  assertClose(worldMatrices(player.root), worldMatrices(before.root), moved / 10);
  for (const each of [player, after]) each.update(0.4);
  assertClose(worldMatrices(player.root), worldMatrices(after.root), 1e-6);
});

const MACHINE = {
  parameters: { speed: 0, jump: "trigger", tired: false },
  states: {
    move: { blend: ["idle", "walk", "run"], by: "speed" },
    jump: { clip: "hop", loop: "once" },
    rest: { clip: "idle" },
  },
  transitions: [
    { from: "*", to: "jump", when: { jump: true }, fade: 0.1 },
    { from: "jump", to: "move", exitTime: 0.9, fade: 0.1, inertial: true },
    { from: "move", to: "rest", when: { tired: true, speed: { below: 0.1 } } },
  ],
};

test("a state machine of plain data follows conditions, exit times and any-state transitions", () => {
  const player = newPlayer();
  const machine = player.stateMachine(JSON.parse(JSON.stringify(MACHINE)), Object.values(clips));
  const log = [];
  player.on("state", ({ from, to }) => log.push(`${from}>${to}`));
  machine.set("speed", 2);
  machine.set("tired");
  playFor(player, 1);
  assertClose(player.travel.z / FRAME, 2, 0.1);
  machine.set("jump");
  playFor(player, 0.9 * hop.duration - FRAME);
  assert.equal(machine.state, "jump");
  playFor(player, 3 * FRAME);
  assert.equal(machine.state, "move");
  machine.set("speed", 0);
  playFor(player, 1);
  machine.set("jump");
  playFor(player, 0.1);
  assert.deepEqual(log, ["move>jump", "jump>move", "move>rest", "rest>jump"]);

  player.play(walk);
  playFor(player, 3);
  assert.equal(player.base.clip, walk);
});

test("a state machine's mistakes are named when it is made", () => {
  const make = (change) => () =>
    newPlayer().stateMachine({ ...MACHINE, ...change }, Object.values(clips));
  assertRefused(make({ initial: "mvoe" }), "bad-argument", /state "mvoe"/);
  assertRefused(make({ parameters: {} }), "bad-argument", /parameter "speed"/);
  assertRefused(make({ states: { a: { clip: "wlak" } } }), "bad-argument", /clip "wlak"/);
  assertRefused(make({ states: { a: {} } }), "bad-argument", /clip or a blend/);
  assertRefused(
    make({ transitions: [{ from: "*", to: "rest", exit: 1 }] }),
    "bad-argument",
    /exit/,
  );
});
