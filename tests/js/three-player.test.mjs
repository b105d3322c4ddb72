import assert from "node:assert/strict";
import { before, test } from "node:test";

import { readBvh } from "marrow-motion";
import { characterToThree, clipToThree, init, Player } from "marrow-motion/three";
import { init as initTools, mannequin, sampleWalkBvh } from "marrow-motion/tools";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { assertBelow, assertClose, assertRefused } from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { loadBot } from "../support/oracle.mjs";
import {
  bonesOf,
  loadSharedCharacter,
  mixerPlaying,
  nodesOf,
  parseGltf,
  swayClip,
  worldMatrices,
} from "../support/three-scenes.mjs";

let body, walk;
before(async () => {
  await Promise.all([init(), initTools()]);
  body = characterToThree(mannequin());
  walk = readBvh(sampleWalkBvh());
});

/** A player and a mixer, each on its own copy. `follow` steps both and compares every node. */
function rivals(character = body) {
  const [own, peer] = [clone(character), clone(character)];
  const player = new Player(own);
  const mixer = new THREE.AnimationMixer(peer);
  const follow = (steps, seconds = 0.071) => {
    for (let step = 0; step < steps; step++) {
      player.update(seconds);
      mixer.update(seconds);
      assertClose(worldMatrices(own), worldMatrices(peer), 2e-5, `step ${step}`);
    }
  };
  return { own, peer, player, mixer, follow };
}

const LOOPS = { repeat: THREE.LoopRepeat, once: THREE.LoopOnce, "ping-pong": THREE.LoopPingPong };
for (const [loop, threeLoop] of Object.entries(LOOPS)) {
  test(`"${loop}" samples between frames as the mixer does`, () => {
    const { player, mixer, follow } = rivals();
    const clip = swayClip(body, 1);
    assert.deepEqual(player.play(clip, { loop, speed: 1.3, time: 0.2 }), []);
    const action = mixer.clipAction(clip).setLoop(threeLoop, Infinity).play();
    Object.assign(action, { timeScale: 1.3, time: 0.2, clampWhenFinished: true });
    follow(40);
    assert.equal(player.base.finished, loop === "once");
  });
}

test("a clip plays backwards, and its time and speed can be set", () => {
  const { player, mixer, follow } = rivals();
  player.play(walk, { speed: -2 });
  const action = mixer.clipAction(clipToThree(walk)).play();
  action.timeScale = -2;
  follow(40);
  player.base.time = action.time = 1.25;
  player.base.speed = action.timeScale = 0.5;
  follow(3);
  assertClose(player.base.time, action.time, 1e-9);
});

test("uneven, stepped, smooth and scale tracks play as the mixer's do", () => {
  const { player, mixer, follow } = rivals();
  const clip = swayClip(body, 2, { keys: 5, step: 0.4 });
  clip.tracks.forEach((track, i) => (track.times = track.times.map((t) => t ** (1 + (i % 3) / 2))));
  clip.tracks[3].setInterpolation(THREE.InterpolateDiscrete);
  clip.tracks[4].values.set([0.6, 0, 0.8, 0], 4);
  const scale = [1, 1, 1, 1.5, 0.7, -1];
  clip.tracks.push(new THREE.VectorKeyframeTrack("mixamorigSpine.scale", [0.3, 1], scale));
  player.play(clip.resetDuration());
  mixer.clipAction(clip).play();
  follow(40);

  const curve = new THREE.VectorKeyframeTrack(".position", [0, 1, 2], [0, 0, 0, 1, 1, 0, 2, 0, 0]);
  curve.setInterpolation(THREE.InterpolateSmooth);
  player.play(new THREE.AnimationClip("curve", 2, [curve]), { time: 0.5 });
  player.update(0);
  assertClose([...player.root.position], [...curve.createInterpolant().evaluate(0.5)], 1e-6);
});

test("a cross-fade follows the mixer's, also where a clip lacks tracks", () => {
  const { player, mixer, follow } = rivals();
  const [first, second] = [swayClip(body, 1), swayClip(body, 2)];
  second.tracks.splice(2, 5);
  player.play(first);
  const action = mixer.clipAction(first).play();
  follow(3);
  player.play(second, { fade: 0.6 });
  action.crossFadeTo(mixer.clipAction(second).play(), 0.6);
  follow(12);
  player.base.stop({ fade: 0.3 });
  mixer.clipAction(second).fadeOut(0.3);
  follow(6);
  assertClose(worldMatrices(player.root), worldMatrices(body), 1e-6);
});

test("interrupting a fade makes no jump", () => {
  const { own, player } = rivals();
  const clips = [1, 2, 3].map((seed) => swayClip(body, seed));
  for (let i = 0; i < 6; i++) {
    player.update(0.1);
    const before = worldMatrices(own);
    player.play(clips[i % 3], { fade: 0.5 });
    player.update(0);
    assertClose(worldMatrices(own), before, 1e-5);
  }
});

test("a masked layer blends over its bones alone", () => {
  const { own, player, mixer, follow } = rivals();
  const [lower, upper] = [swayClip(body, 1), swayClip(body, 2)];
  player.play(lower);
  player
    .addLayer({ mask: { "mixamorig:Spine1": 1, mixamorigLeftArm: 0 }, weight: 0.25 })
    .play(upper);

  const below = (name) => nodesOf(own.getObjectByName(name)).map((node) => node.name);
  const masked = below("mixamorigSpine1").filter(
    (name) => !below("mixamorigLeftArm").includes(name),
  );
  const part = (clip, inside, weight) => {
    const tracks = clip.tracks.filter(({ name }) => masked.includes(name.split(".")[0]) === inside);
    mixer.clipAction(new THREE.AnimationClip("", clip.duration, tracks)).play().weight = weight;
  };
  part(lower, false, 1);
  part(lower, true, 0.75);
  part(upper, true, 0.25);
  follow(20);
});

for (const premade of [false, true]) {
  test(`an additive layer adds ${premade ? "three.js's additive clip" : "a plain clip"}`, () => {
    const { player, mixer, follow } = rivals();
    const [base, extra] = [swayClip(body, 1), swayClip(body, 2)];
    const differences = THREE.AnimationUtils.makeClipAdditive(extra.clone());
    player.play(base);
    player.addLayer({ additive: true, weight: 0.6 }).play(premade ? differences : extra);
    mixer.clipAction(base).play();
    mixer.clipAction(differences).play().weight = 0.6;
    follow(20);
    assertRefused(() => player.play(differences), "bad-argument", /additive layer/);
  });
}

test("a played bone's Euler angles can be read and changed, as under the mixer", () => {
  const { own, peer, player, mixer, follow } = rivals();
  const clip = swayClip(body, 1);
  player.play(clip);
  mixer.clipAction(clip).play();
  const heads = [own, peer].map((root) => root.getObjectByName("mixamorigHead"));
  const stateOf = ({ rotation, quaternion }) => [rotation.x, rotation.clone().z, ...quaternion];
  for (const change of [
    ({ rotation }) => (rotation.y += 3),
    ({ rotation }) => (rotation.x = 0.5),
    ({ rotation }) => (rotation.order = "ZYX"),
    (bone) => bone.rotateZ(1),
  ]) {
    follow(1);
    heads.forEach(change);
    assertClose(...heads.map(stateOf), 1e-5);
  }
  player.dispose();
  assertClose(stateOf(heads[0]), stateOf(body.getObjectByName("mixamorigHead")), 0);
});

test("nodes that no clip drives are left to the app", () => {
  const { own, player } = rivals();
  const clip = swayClip(body, 1);
  clip.tracks = clip.tracks.filter(({ name }) => !name.startsWith("mixamorigHead."));
  player.play(clip);
  own.getObjectByName("mixamorigHead").rotation.y = 1;
  player.update(0.1);
  assert.equal(own.getObjectByName("mixamorigHead").rotation.y, 1);
});

const bonePlaces = (root) =>
  bonesOf(root).flatMap((bone) => bone.getWorldPosition(new THREE.Vector3()).toArray());

for (const rootMotion of ["travel", "travel-and-turn"]) {
  test(`root motion "${rootMotion}" moves the root, and leaves the body where it was`, () => {
    const bot = loadBot("y");
    bot.rotation.y = 0.7;
    const { own, peer, player, mixer } = rivals(bot);
    const clip = swayClip(bot, 3);
    // Root motion starts with the hips over the root.
    clip.tracks.at(-1).values.set([0, 100, 0]);
    player.play(clip, { rootMotion });
    mixer.clipAction(clip).play();
    for (let step = 0; step < 9; step++) {
      player.update(0.1);
      mixer.update(0.1);
      assertClose(bonePlaces(own), bonePlaces(peer), 1e-5);
      const hips = bonesOf(own)[0].getWorldPosition(new THREE.Vector3());
      assertClose([hips.x, hips.z], [own.position.x, own.position.z], 1e-6);
    }
    assert.ok(own.position.length() > 0.5);
    assert.equal(own.quaternion.angleTo(bot.quaternion) > 0.01, rootMotion === "travel-and-turn");
  });

  test(`root motion "${rootMotion}" joins laps, whatever the steps`, () => {
    const clip = swayClip(body, 3);
    const after = (...steps) => {
      const { own, player } = rivals();
      player.play(clip, { rootMotion });
      for (const seconds of steps) player.update(seconds);
      return [...own.position, own.rotation.y];
    };
    assertClose(after(...Array(33).fill(0.1)), after(3.3), 1e-5);
    assertClose(after(3.3, -3.3), [0, 0, 0, 0], 1e-5);
    if (rootMotion === "travel")
      assertClose(
        after(3),
        after(1).map((value) => 3 * value),
        1e-5,
      );
  });
}

test("a layer hides root motion only as far as it places the hips", () => {
  const travelUnder = (options, clip) => {
    const { own, player } = rivals();
    player.play(walk, { rootMotion: "travel" });
    player.addLayer(options).play(clip);
    player.update(2);
    return own.position.z;
  };
  const sway = swayClip(body, 1);
  const wave = new THREE.AnimationClip(
    "wave",
    1,
    sway.tracks.filter(({ name }) => /Arm/.test(name)),
  );
  const full = travelUnder({ weight: 0 }, sway);
  assert.ok(full > 2);
  assert.equal(travelUnder({}, wave), full);
  assert.equal(travelUnder({ mask: ["mixamorigSpine"] }, sway), full);
  assert.equal(travelUnder({ additive: true }, sway), full);
  assertClose(travelUnder({ weight: 0.25 }, sway), 0.75 * full, 1e-6);
});

test("a step that lands on the end wraps, but seeking there shows the last frame", () => {
  const { player, mixer, follow } = rivals();
  const clip = swayClip(body, 1);
  player.play(clip);
  mixer.clipAction(clip).play();
  follow(4, 0.5);
  player.base.time = mixer.clipAction(clip).time = 1;
  follow(1, 0);
});

test("root motion follows a character that the app turns, or can be left to the app", () => {
  const { own, player } = rivals();
  player.play(walk, { rootMotion: "travel" });
  own.rotation.y = Math.PI / 2;
  player.movesRoot = false;
  player.update(2);
  assert.equal(own.position.length(), 0);
  assert.ok(player.travel.x > 1.5);
  assertBelow(Math.abs(player.travel.z), 0.1);
});

test(
  "a glTF file's own clip plays, on nameless bones under a Z-up node",
  needsShared(),
  async () => {
    const { scene, animations } = await loadSharedCharacter("cesium-man.gltf");
    const player = new Player(scene);
    const mixer = mixerPlaying(scene, animations[0]);
    assert.deepEqual(player.play(animations[0]), []);
    for (let step = 0; step < 40; step++) {
      player.update(0.07);
      const own = worldMatrices(scene);
      mixer.update(0.07);
      assertClose(own, worldMatrices(scene), 2e-5);
    }
  },
);

test("a glTF cubic spline plays as its interpolant gives it", needsShared(), async () => {
  const json = JSON.parse(readShared("characters", "cesium-man.gltf"));
  const floats = (type, count, values) => {
    const bytes = Buffer.from(Float32Array.from(values).buffer);
    const uri = `data:application/octet-stream;base64,${bytes.toString("base64")}`;
    const buffer = json.buffers.push({ uri, byteLength: bytes.length }) - 1;
    const bufferView = json.bufferViews.push({ buffer, byteLength: bytes.length }) - 1;
    return json.accessors.push({ bufferView, type, count, componentType: 5126 }) - 1;
  };
  const output = floats("VEC3", 6, [0, 0, 0, 0, 0, 0, 3, 0, 0, 0, -2, 0, 1, 1, 1, 0, 0, 0]);
  const samplers = [{ input: floats("SCALAR", 2, [0, 1]), output, interpolation: "CUBICSPLINE" }];
  json.animations = [
    { samplers, channels: [{ sampler: 0, target: { node: 2, path: "translation" } }] },
  ];
  const { scene, animations } = await parseGltf(JSON.stringify(json));
  const player = new Player(scene);
  player.play(animations[0]);
  player.update(0.25);
  const expected = animations[0].tracks[0].createInterpolant().evaluate(0.25);
  assertClose([...bonesOf(scene)[0].position], [...expected], 1e-6);
});

test("what does not match is reported, and bad input is refused", () => {
  const { player } = rivals();
  const renamed = (count) => ({
    ...walk,
    jointNames: walk.jointNames.map((n, i) => (i < count ? `x${i}` : n)),
  });
  assert.match(player.play(renamed(2))[0].message, /"x0", "x1"/);
  const pendulum =
    readBvh(`HIERARCHY ROOT rod { OFFSET 0 0 0 CHANNELS 1 Xrotation End Site { OFFSET 0 1 0 } }
    MOTION\nFrames: 1\nFrame Time: 1\n0\n`);
  assertRefused(() => player.play(pendulum), "no-matching-joints", /retarget/);
  const clip = swayClip(body, 1);
  clip.tracks.push(
    new THREE.NumberKeyframeTrack("mixamorigHead.morphTargetInfluences[0]", [0], [1]),
  );
  assert.equal(player.play(clip)[0].code, "ignored-tracks");

  const broken = swayClip(body, 1);
  broken.tracks[0].values[5] = NaN;
  assertRefused(() => player.play(broken), "bad-argument", /mixamorigHips.*not finite/);
  assertRefused(() => player.play(null), "bad-argument", /clip/);
  assertRefused(() => player.play(walk, { loop: true }), "bad-argument", /loop/);
  assertRefused(() => player.addLayer({ mask: ["Tail"] }), "bad-argument", /Tail/);
  assertRefused(() => player.update(), "bad-argument", /seconds/);
  assertRefused(() => new Player({}), "bad-argument", /Object3D/);
  const onHips = new Player(bonesOf(clone(body))[0]);
  assertRefused(() => onHips.play(walk, { rootMotion: "travel" }), "bad-argument", /Group/);

  player.forget(clip);
  assert.ok(player.base.finished);
  player.dispose();
  assertRefused(() => player.update(0), "disposed");
  assertRefused(() => player.base.time, "disposed");
});
