// What Marrow writes as FBX plays as its GLB does, in three.js and Blender, and opens in assimp.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { sliceClip } from "marrow-motion";
import { open, save } from "marrow-motion/io";
import { init, mannequin, sampleWalkBvh } from "marrow-motion/tools";
import { Euler, Quaternion, Vector3 } from "three";

import { assertBelow, assertClose } from "../support/assertions.mjs";
import { runBlender } from "../support/blender.mjs";
import {
  folderWith,
  needsProgram,
  needsShared,
  readShared,
  runMarrow,
} from "../support/environment.mjs";
import { objectsOf, parseBinaryFbx, propertyOf } from "../support/fbx-records.mjs";
import { generatedCharacter, packGlb, unpackGlb } from "../support/generated-character.mjs";
import { cloudDistance, playedFbx, playedGlb } from "../support/played-scene.mjs";
import { Y_BOT } from "../support/rendering.mjs";

await init();
const MILLIMETRE = 0.001;
const walk = sliceClip((await open(sampleWalkBvh(), { fileName: "walk.bvh" })).clips[0], 0, 31);
const made = async (options) => (await open(packGlb(generatedCharacter(options)))).character;

/** The walk, tumbling through every gimbal lock. */
function tumbling() {
  const clip = structuredClone({ ...walk, name: "tumble" });
  for (let frame = 0; frame < clip.frameCount; frame++) {
    const turn = new Quaternion().setFromEuler(new Euler(frame * 0.11, frame * 0.3, 0.02, "YXZ"));
    turn.toArray(clip.rotations, frame * clip.parents.length * 4);
  }
  return { ...clip, space: { upAxis: "+Y", facing: "+Z", floorHeight: 0 } };
}

async function madeContents() {
  const smile = { name: "happy", weights: Float64Array.from({ length: 31 }, (_, f) => f / 30) };
  return {
    skeleton: { clips: [walk] },
    tumble: { clips: [tumbling()] },
    mannequin: { character: mannequin(), clips: [walk] },
    "a glTF": { character: await made(), clips: [walk] },
    "a VRM": { character: await made({ vrm: 0 }), clips: [{ ...walk, morphTracks: [smile] }] },
    "Y Bot": { character: (await open(readFileSync(Y_BOT))).character, clips: [walk] },
  };
}

async function realContents() {
  const contents = {};
  const [clip] = (await open(readShared("motions/mixamo_walk_noskin.fbx"))).clips;
  for (const path of [
    ...["cesium-man.gltf", "quaternius-male.glb", "vrm1-human-male.vrm"].map(
      (name) => `characters/${name}`,
    ),
    ...["michelle.glb", "kaykit_rogue.glb", "maya_kenney.fbx", "larry.fbx"].map(
      (name) => `rigs/${name}`,
    ),
    ...["z_up_rig.glb", "posed_mid_stride.glb"].map((name) => `rig-cases/${name}`),
  ]) {
    contents[path] = { character: (await open(readShared(path))).character, clips: [clip] };
  }
  for (const path of ["motions/unitychan_walk.fbx", "motions/ue4_prone_to_stand.fbx"])
    contents[path] = await open(readShared(path));
  return contents;
}

/** Each with one take. The FBX of every other one is Z up. */
async function filesOf(contents, mayBeZUp) {
  const files = [];
  for (const [name, each] of Object.entries(contents)) {
    const options = { keepOwnClips: false, cleanup: "none" };
    const fbx = await save(each, "fbx", { ...options, zUp: mayBeZUp && files.length % 2 === 1 });
    files.push({ name, fbx, glb: await playedGlb(await save(each, "glb", options)) });
  }
  return files;
}

/** `shown` has the places of bones by name, and all vertices. */
function distanceFrom(glb, time, { nodes, vertices }) {
  glb.seek(glb.animations[0], time);
  // Marrow may add a root, and Blender numbers a name that repeats.
  const known = nodes.filter(([name]) => !/^Root_*$|\.\d{3}$/.test(name));
  const bones = known.map(([name, place]) =>
    Math.min(...glb.positions(name).map((own) => own.distanceTo(place))),
  );
  assert.ok(bones.length + vertices.length > 0);
  return Math.max(...bones, cloudDistance(vertices, glb.vertices()));
}

for (const [kind, contents, needs] of [
  ["made", madeContents, {}],
  ["real", realContents, needsShared()],
]) {
  test(`${kind} characters play within 1 mm of their GLB in three.js`, needs, async (t) => {
    let worst = 0;
    for (const { name, fbx, glb } of await filesOf(await contents(), false)) {
      const scene = playedFbx(fbx);
      const [{ duration }] = scene.animations;
      assertClose(duration, glb.animations[0].duration, 1e-5, `${name}: the length`);
      for (const time of [0, duration * 0.37, duration]) {
        scene.seek(scene.animations[0], time);
        const bones = scene.nodes.filter(([, node]) => node.isBone);
        const nodes = bones.map(([own, bone]) => [own, bone.getWorldPosition(new Vector3())]);
        const distance = distanceFrom(glb, time, { nodes, vertices: scene.vertices() });
        assertBelow(distance, MILLIMETRE, `${name} at ${time} s: the distance`);
        worst = Math.max(worst, distance);
      }
    }
    t.diagnostic(`within ${(worst * 1000).toFixed(4)} mm`);
  });

  test(
    `${kind} characters play within 1 mm of their GLB in Blender, Y or Z up`,
    { ...needsProgram("blender"), ...needs },
    async (t) => {
      const files = await filesOf(await contents(), true);
      const folder = folderWith(
        t,
        Object.fromEntries(files.map(({ fbx }, i) => [`${i}.fbx`, fbx])),
      );
      runBlender("play_fbx.py", ...files.map((_, i) => join(folder, `${i}.fbx`)));
      let worst = 0;
      files.forEach(({ name, glb }, i) => {
        const { moments, images } = JSON.parse(readFileSync(join(folder, `${i}.fbx.json`), "utf8"));
        assert.ok(moments.length > 2, `${name} has a take`);
        assert.ok(
          images.every(({ size, packed }) => packed && size[0] > 0),
          `${name}'s images open`,
        );
        if (name === "a glTF") assert.equal(images.length, 1);
        for (const { time, nodes, vertices } of moments) {
          const distance = distanceFrom(glb, time, {
            nodes: Object.entries(nodes).map(([own, place]) => [own, new Vector3(...place)]),
            vertices: vertices.map((place) => new Vector3(...place)),
          });
          assertBelow(distance, MILLIMETRE, `${name} at ${time} s: the distance`);
          worst = Math.max(worst, distance);
        }
      });
      t.diagnostic(`within ${(worst * 1000).toFixed(4)} mm`);
    },
  );

  test(`${kind} characters open in assimp`, { ...needsProgram("assimp"), ...needs }, async (t) => {
    for (const { name, fbx, glb } of await filesOf(await contents(), true)) {
      const path = join(folderWith(t, { "a.fbx": fbx }), "a.fbx");
      const report = execFileSync("assimp", ["info", path, "--raw"], { encoding: "utf8" });
      const count = (what) => Number(new RegExp(`^${what}: +(\\d+)`, "m").exec(report)[1]);
      const faces = glb.meshes.reduce(
        (sum, { geometry: { index, attributes } }) =>
          sum + (index ?? attributes.position).count / 3,
        0,
      );
      assert.deepEqual([name, count("Animations"), count("Faces")], [name, 1, faces]);
    }
  });
}

test("Euler curves are continuous, through a tumble and through a full turn", async () => {
  const turning = structuredClone(walk);
  for (let frame = 0; frame < turning.frameCount; frame++) {
    const turn = new Quaternion().setFromEuler(new Euler(0.05, frame * 0.25, 0.03, "YXZ"));
    turn.toArray(turning.rotations, frame * turning.parents.length * 4);
  }
  for (const [clip, mostDegrees] of [
    [turning, 30],
    [tumbling(), 60],
  ]) {
    const root = parseBinaryFbx(await save({ clips: [clip] }, "fbx"));
    const curves = objectsOf(root, "AnimationCurve").map(
      (curve) => curve.child("KeyValueFloat").values[0],
    );
    assert.ok(
      curves.some((keys) => Math.abs(keys.at(-1) - keys[0]) > 300),
      "a curve runs on past 180°",
    );
    const steps = curves.flatMap((keys) => keys.slice(1).map((key, i) => Math.abs(key - keys[i])));
    assertBelow(Math.max(...steps), mostDegrees, "the largest step");
  }
});

test("a file is in centimetres, with one root bone, no scale, and every take by name", async () => {
  const character = (await open(readFileSync(Y_BOT))).character;
  const root = parseBinaryFbx(
    await save({ character, clips: [walk, { ...walk, name: '歩く "x"' }] }, "fbx"),
  );
  const settings = root.child("GlobalSettings");
  assert.deepEqual(
    ["UnitScaleFactor", "UpAxis", "TimeMode"].map((name) => propertyOf(settings, name)[0]),
    [1, 1, 6],
  );
  const bones = objectsOf(root, "Model").filter(({ values }) => values[2] === "LimbNode");
  assert.equal(bones.length, 65);
  for (const bone of bones) assert.deepEqual(propertyOf(bone, "Lcl Scaling"), [1, 1, 1]);
  const tops = root.child("Connections").children.filter(({ values }) => values[2] === 0);
  assert.equal(
    bones.filter(({ values }) => tops.some((link) => link.values[1] === values[0])).length,
    1,
  );
  assertClose(propertyOf(bones[0], "Lcl Translation")[1], 99.8, 0.1);
  const names = root
    .child("Takes")
    .children.slice(1)
    .map(({ values }) => values[0]);
  assert.deepEqual(names, ["walk", '歩く "x"']);
});

test("materials, maps and morphs come back from an FBX as they went in", async () => {
  const glb = packGlb(generatedCharacter());
  const before = await open(glb);
  const { character, clips, warnings } = await open(await save(before, "fbx"));
  assert.deepEqual(warnings, []);
  const { json, binary } = unpackGlb(glb);
  const { byteOffset, byteLength } = json.bufferViews[json.images[0].bufferView];
  assert.deepEqual(
    Buffer.from(character.materials[0].colourMap),
    Buffer.from(binary.subarray(byteOffset, byteOffset + byteLength)),
  );
  const namesOf = (list) => list.map(({ name }) => name);
  assert.deepEqual(namesOf(character.morphs), namesOf(before.character.morphs));
  assert.deepEqual(namesOf(clips), namesOf(before.clips));
});

test("an FBX character keeps its own takes, as a glTF keeps its animations", async () => {
  const opened = await open(await save({ character: mannequin(), clips: [walk] }, "fbx"));
  const namesAfter = async (clips, options) =>
    (await open(await save({ character: opened.character, clips }, "fbx", options))).clips.map(
      ({ name }) => name,
    );
  assert.deepEqual(await namesAfter([tumbling()]), ["walk", "tumble"]);
  assert.deepEqual(await namesAfter(opened.clips), ["walk"]);
  assert.deepEqual(await namesAfter([tumbling()], { keepOwnClips: false }), ["tumble"]);
});

test("the command writes FBX, replaces only its own, and offers Z up", async (t) => {
  const folder = folderWith(t, {
    "walk.bvh": sampleWalkBvh(),
    "hero.glb": packGlb(generatedCharacter()),
    "theirs.fbx": readFileSync(Y_BOT),
  });
  const statusOf = (line) => runMarrow(folder, "convert", ...line.split(" ")).status;
  for (const line of [
    "walk.bvh a.fbx",
    "walk.bvh a.fbx --z-up",
    "walk.bvh a.fbx --character hero.glb",
  ])
    assert.equal(statusOf(line), 0, line);
  const written = readFileSync(join(folder, "a.fbx"));
  const contents = {
    ...(await open(sampleWalkBvh(), { fileName: "walk.bvh" })),
    character: await made(),
  };
  assert.deepEqual(written, Buffer.from(await save(contents, "fbx")));
  assert.notEqual(statusOf("walk.bvh a.fbx"), 0, "bones alone would lose the character");
  assert.notEqual(statusOf("walk.bvh theirs.fbx --character hero.glb"), 0);
  assert.deepEqual(readFileSync(join(folder, "theirs.fbx")), readFileSync(Y_BOT));
  assert.equal(statusOf("walk.bvh b.glb --z-up"), 2);
  assert.equal(statusOf("walk.bvh z.fbx --z-up"), 0);
  const settings = parseBinaryFbx(readFileSync(join(folder, "z.fbx"))).child("GlobalSettings");
  assert.deepEqual(propertyOf(settings, "UpAxis"), [2]);
});
