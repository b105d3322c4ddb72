import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { readBvh, sliceClip } from "marrow-motion";
import { open, save } from "marrow-motion/io";
import { init as initThree, Player } from "marrow-motion/three";
import { init, mannequin, sampleWalkBvh, writeBvh } from "marrow-motion/tools";
import { Vector3 } from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";

import { assertBelow, assertClose, maxDistance } from "../support/assertions.mjs";
import { runBlender } from "../support/blender.mjs";
import {
  folderWith,
  needsProgram,
  needsShared,
  runMarrow,
  sharedPath,
} from "../support/environment.mjs";
import { generatedCharacter, packGlb, unpackGlb } from "../support/generated-character.mjs";
import { assertNoNewErrors, load } from "../support/gltf-playback.mjs";
import { played, worstDistance } from "../support/played-bones.mjs";
import { drawnVertices, seeker } from "../support/played-character.mjs";

await Promise.all([init(), initThree()]);
const text = sampleWalkBvh();
const walk = readBvh(text);
const hero = await save({ character: mannequin() }, "glb");
const FILES = { "walk.bvh": text, "step.bvh": writeBvh(sliceClip(walk, 20, 50)), "hero.glb": hero };

function workshop(t, files = {}) {
  const folder = folderWith(t, { ...FILES, ...files });
  const run = (line, status = 0) => {
    const result = runMarrow(folder, "convert", ...(Array.isArray(line) ? line : line.split(" ")));
    assert.equal(result.status, status, result.stderr);
    return result.stdout + result.stderr;
  };
  const read = (name) => readFileSync(join(folder, name));
  return {
    folder,
    run,
    read,
    names: (name) => unpackGlb(read(name)).json.animations.map((a) => a.name),
  };
}

const targetsOf = ({ channels }) => channels.map(({ target }) => `${target.node} ${target.path}`);

test("a set's warnings and errors name their clip", async (t) => {
  const jolted = { ...walk, translations: walk.translations.slice() };
  jolted.translations[30 * 3 * walk.translatedJoints.length + 1] += 5000;
  const { run } = workshop(t, {
    "jolted.bvh": writeBvh(jolted),
    "stick.bvh": `HIERARCHY ROOT stick { OFFSET 0 0 0 CHANNELS 1 Xrotation End Site { OFFSET 0 1 0 } }
MOTION\nFrames: 2\nFrame Time: 0.1\n0\n10\n`,
  });
  const said = run("walk.bvh jolted.bvh --character hero.glb --out set.glb");
  assert.match(said, /set.glb: clip "jolted": the body jumps .* in frame 30\b/);
  assert.doesNotMatch(said, /clip "walk"/);
  assert.match(
    run("walk.bvh stick.bvh --character hero.glb --out bad.glb", 1),
    /bad.glb: clip "stick": .*\[not-humanoid\]/,
  );
  assert.match(run("jolted.bvh one.glb --character hero.glb"), /jolted.bvh: the body jumps/);
});

test("many inputs go into one file, each as it would alone", async (t) => {
  const { run, read, names } = workshop(t);
  assert.match(run("walk.bvh step.bvh --character hero.glb --out set.glb"), /set.glb: 2 clips/);
  assert.deepEqual(names("set.glb"), ["walk", "step"]);
  await assertNoNewErrors(read("set.glb"));
  run("step.bvh alone.glb --character hero.glb");
  const timing = { frameCount: 30, frameTime: walk.frameTime };
  assertBelow(
    worstDistance(await played(read("set.glb"), "step"), await played(read("alone.glb")), timing),
    1e-6,
  );

  run("walk.bvh step.bvh --character hero.glb --out set.fbx --name a --name b");
  const { animations } = new FBXLoader().parse(new Uint8Array(read("set.fbx")).buffer, "");
  assert.deepEqual(
    animations.map(({ name }) => name),
    ["a", "b"],
  );
  assert.match(run("walk.bvh step.bvh --out x.glb --name a", 2), /once for each clip.*walk, step/);
  assert.match(run("walk.bvh hero.glb --out hero.glb", 2), /would replace an input/);
  assert.match(run("walk.bvh --out set.bvh", 2), /\.glb, \.vrm, \.fbx/);
  assert.match(run("walk.bvh x.fbx --compress", 2), /--compress is for/);
  assert.match(run("walk.bvh x.glb --in-place --root-motion", 2), /either/);
});

test("every clip keys the same bones, so that fingers do not leak", async () => {
  const character = mannequin();
  const [own] = (await open(await save({ character, clips: [walk] }, "glb"))).clips;
  const finger = own.jointNames.findIndex((name) => name.endsWith("LeftHandIndex1"));
  const fist = { ...own, name: "fist", rotations: own.rotations.slice() };
  for (let frame = 0; frame < own.frameCount; frame++)
    fist.rotations.set([0, 0, 0.6, 0.8], (frame * own.parents.length + finger) * 4);
  for (const options of [{}, { compress: true }]) {
    const bytes = await save({ character, clips: [fist, walk] }, "glb", options);
    const { animations, nodes } = unpackGlb(bytes).json;
    assert.deepEqual(targetsOf(animations[1]), targetsOf(animations[0]));
    const keyed = animations[1].channels.map(({ target }) => nodes[target.node].name);
    assert.deepEqual(
      keyed.filter((name) => /Hand.+1/.test(name)),
      [own.jointNames[finger]],
    );
  }
});

test("a character's old clips are kept, replaced by name, or dropped with their data", (t) => {
  const { run, read, names } = workshop(t);
  run("walk.bvh step.bvh --character hero.glb --out set.glb");
  const add = (flags) => {
    run(`step.bvh --character set.glb --out more.glb --name walk${flags}`);
    return names("more.glb");
  };
  assert.deepEqual(add(""), ["walk", "step", "walk 2"]);
  assert.deepEqual(add(" --old-clips replace"), ["step", "walk"]);
  assert.deepEqual(add(" --old-clips drop"), ["walk"]);
  run("step.bvh --character hero.glb --out fresh.glb --name walk");
  assert.equal(read("more.glb").length, read("fresh.glb").length);
});

test("clips written without the mesh bind to the character", async (t) => {
  const { run, read } = workshop(t, { "odd.glb": packGlb(generatedCharacter()) });
  for (const character of ["hero.glb", "odd.glb"]) {
    run(`walk.bvh --character ${character} --out whole.glb`);
    run(`walk.bvh --character ${character} --out bare.glb --no-mesh`);
    assert.equal(unpackGlb(read("bare.glb")).json.meshes, undefined);
    await assertNoNewErrors(read("bare.glb"));
    const bound = seeker(
      (await load(read(character))).scene,
      (await load(read("bare.glb"))).animations[0],
    );
    const whole = await played(read("whole.glb"));
    assertBelow(maxDistance(drawnVertices(bound(1.1)), drawnVertices(whole.at(1.1))), 1e-6);
  }
  assert.match(run("walk.bvh --character hero.glb --out whole.glb --no-mesh", 1), /output-exists/);
});

const SET = [
  { file: "clips\\walk.bvh", name: "Walk", loop: true },
  { file: "clips/walk.bvh", name: "Left", start: 1, end: 2, mirror: true, rate: 15 },
  { file: "clips/walk.bvh", name: "Rooted", rootMotion: true },
];

test("a set file gives each clip its own trim, name and edits", async (t) => {
  const files = { "in/set.json": JSON.stringify(SET), "in/clips/walk.bvh": text };
  const { run, read } = workshop(t, {
    ...files,
    "bad.json": '[{"file": "walk.bvh", "lop": true}]',
  });
  const said = run(
    "--set in/set.json --character hero.glb --out set.glb --in-place --report r.jsonl",
  );
  assert.match(
    said,
    /Walk: .* the cycle from .*, 1\.\d\d m\/s taken out\n {2}Left: 16 frames at 15 fps/,
  );
  const [left, rooted] = [
    await played(read("set.glb"), "Left"),
    await played(read("set.glb"), "Rooted"),
  ];
  for (const each of [left, rooted]) each.at(9);
  assertBelow(left.placeOf(/Hips/).setY(0).length(), 0.05);
  assertBelow(3, rooted.placeOf(/^root$/).z, "the least travel");
  assert.deepEqual(
    JSON.parse(read("r.jsonl")).clips.map(({ name }) => name),
    ["Walk", "Left", "Rooted"],
  );
  assert.match(
    run("--set bad.json --out x.glb", 1),
    /bad.json.*entry 1.*Did you mean loop.*bad-set/,
  );
});

async function assertRootCarries(run, read, character, rootName) {
  run(["walk.bvh", "plain.glb", "--character", character]);
  run(["walk.bvh", "rooted.glb", "--character", character, "--root-motion"]);
  run(["walk.bvh", "still.glb", "--character", character, "--in-place"]);
  await assertNoNewErrors(read("rooted.glb"), read("plain.glb"));
  const [plain, rooted, still] = await Promise.all(
    ["plain", "rooted", "still"].map((name) => played(read(`${name}.glb`))),
  );
  const root = rooted.nodes.find(({ name }) => name === rootName);
  assert.ok(root.isBone);
  for (const time of [0, 0.7, 2.9]) {
    const expected = drawnVertices(plain.at(time));
    assertBelow(maxDistance(drawnVertices(rooted.at(time)), expected), 1e-4);
    const travel = root.getWorldPosition(new Vector3()).setY(0);
    assertBelow(
      rooted.placeOf(/hips/i).setY(0).distanceTo(travel),
      0.1,
      "the hips' distance from the root",
    );
    const moved = drawnVertices(still.at(time)).map(
      (value, at) => value + travel.getComponent(at % 3),
    );
    assertBelow(
      maxDistance(moved, expected),
      1e-4,
      "in place plus the root's travel, the distance",
    );
  }
}

test("--root-motion adds a root bone, whose travel added to --in-place is the original", async (t) => {
  const { run, read } = workshop(t);
  await assertRootCarries(run, read, "hero.glb", "root");
  const { character } = await open(read("rooted.glb"));
  assertBelow(
    maxDistance(character.mesh.positions, (await open(hero)).character.mesh.positions),
    1e-5,
  );
  run("walk.bvh rooted.fbx --character hero.glb --root-motion");
  assert.ok((await open(read("rooted.fbx"))).clips[0].jointNames.includes("root"));
});

test("or uses the one that is there, under any armature", needsShared(), async (t) => {
  const { run, read } = workshop(t);
  await assertRootCarries(run, read, sharedPath("rig-cases/root_bone.glb"), "Root");
  await assertRootCarries(run, read, sharedPath("rigs/xbot.glb"), "root");
});

test("foot contacts are saved as markers, which the player takes for its footsteps", async () => {
  const bytes = await save({ character: mannequin(), clips: [walk] }, "glb");
  const { scene, clip, at, placeOf } = await played(bytes);
  const { markers } = clip.userData;
  const downs = markers.filter(({ name }) => name.endsWith("Down"));
  assert.ok(downs.length >= 5);
  for (const { name, time } of downs) {
    at(time + 0.05);
    assertBelow(
      placeOf(name.startsWith("left") ? /LeftFoot/ : /RightFoot/).y,
      0.13,
      "the ankle's height",
    );
  }
  for (const format of ["glb", "fbx"])
    assert.deepEqual(
      (await open(await save({ character: mannequin(), clips: [walk] }, format))).clips[0].markers,
      markers,
    );

  clip.userData.markers = [{ name: "rightFootDown", time: 1.5 }];
  const player = new Player(scene);
  const steps = [];
  player.on("footstep", ({ foot }) => steps.push([foot, player.base.time]));
  player.play(clip);
  for (let step = 0; step < 12; step++) player.update(0.25);
  assert.deepEqual(steps, [["right", 1.5]]);
});

test(
  "Mixamo's files are named after themselves, and the one with a skin is the character",
  needsShared(),
  (t) => {
    const { run, names } = workshop(t);
    const files = ["mixamo_walk_noskin.fbx", "mixamo_flair_skin.fbx"].map((name) =>
      sharedPath("motions", name),
    );
    run([...files, "walk.bvh", ..."--out set.glb --rate 30 --in-place --compress".split(" ")]);
    assert.deepEqual(names("set.glb"), ["mixamo_walk_noskin", "mixamo_flair_skin", "walk"]);
  },
);

test("Blender opens a set with its names and poses", needsProgram("blender"), async (t) => {
  const { folder, run, read } = workshop(t);
  run("walk.bvh step.bvh --character hero.glb --out set.glb --root-motion --tolerance 1");
  run("walk.bvh step.bvh --character hero.glb --out set.fbx --root-motion");
  for (const file of ["set.glb", "set.fbx"]) {
    runBlender("set_poses.py", join(folder, file), join(folder, "poses.json"));
    const poses = Object.entries(JSON.parse(read("poses.json")));
    assert.deepEqual(poses.map(([name]) => /step|walk/.exec(name)[0]).sort(), ["step", "walk"]);
    for (const [name, bones] of poses) {
      const expected = await played(read("set.glb"), /step|walk/.exec(name)[0]);
      expected.at(0.5);
      assert.ok("root" in bones);
      for (const [bone, [x, y, z]] of Object.entries(bones))
        assertClose(
          [x, z, -y],
          [...expected.placeOf(new RegExp(`^${bone.replace(":", "")}$`))],
          1.2e-3,
          bone,
        );
    }
  }
});
