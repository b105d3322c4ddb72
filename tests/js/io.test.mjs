import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import * as marrow from "marrow-motion";
import {
  clipsForSet,
  identify,
  open,
  openCharacter,
  pickClip,
  save,
  saveWithReport,
  unzip,
} from "marrow-motion/io";
import * as tools from "marrow-motion/tools";
import { Euler, Quaternion } from "three";

import { assertBelow, assertClose, maxDistance } from "../support/assertions.mjs";
import { needsShared, readShared, ROOT } from "../support/environment.mjs";
import {
  generatedCharacter,
  packGlb,
  png,
  splitCharacter,
  unpackGlb,
} from "../support/generated-character.mjs";
import { assertNoNewErrors, load } from "../support/gltf-playback.mjs";
import { loadBot, threeVertices, walkBytes } from "../support/oracle.mjs";
import {
  DEGREES,
  drawnBox,
  drawnVertices,
  fileSeeker,
  placeOf,
  seeker,
} from "../support/played-character.mjs";
import { Y_BOT } from "../support/rendering.mjs";

await tools.init();
const bvh = tools.sampleWalkBvh();
const [walk] = (await open(bvh, { fileName: "takes/walk.bvh" })).clips;
const made = (options) => packGlb(generatedCharacter(options));
const namesIn = (glb) => unpackGlb(glb).json.animations?.map(({ name }) => name);

test("open tells each kind of file by its content, whatever it is called", async () => {
  const files = [
    [bvh, "bvh", 1, false],
    [new Blob([bvh]), "bvh", 1, false],
    [walkBytes(), "take", 1, false],
    [tools.writeRigArchive(tools.mannequin()), "rig archive", 0, true],
    [made(), "gltf", 1, true],
    [made({ vrm: 0 }), "vrm", 1, true],
    [await save({ clips: [walk] }, "glb"), "gltf", 1, false],
    [await save({ clips: [walk] }, "vrma"), "vrma", 1, false],
    [readFileSync(Y_BOT), "fbx", undefined, true],
  ];
  for (const [file, format, clips, hasCharacter] of files) {
    const opened = await open(file, { fileName: "misnamed.npy" });
    assert.deepEqual(
      [opened.format, clips ?? opened.clips.length, hasCharacter],
      [format, opened.clips.length, "character" in opened],
    );
  }
});

test("a file that is not read is named for what it is, with those that are", async () => {
  for (const [file, what] of [
    [png(1, 2, 3), /a PNG image/],
    [gzipSync(bvh), /gzip/],
    ["version https://git-lfs.github.com/spec/v1\n", /git lfs pull/],
    ['<?xml version="1.0"?>\n<COLLADA>', /COLLADA/],
    ["<!DOCTYPE html>", /web page/],
    ["", /empty/],
    ['{"fps": 30}', /JSON/],
    [marrow.writeNpz({ v_template: { data: new Float32Array(3) } }), /body model/],
    ["lorem ipsum", /no kind that is known/],
  ]) {
    await assert.rejects(open(file), {
      code: "unknown-motion",
      message: new RegExp(`${what.source}.*opens BVH, glTF, GLB, VRM, VRMA, FBX`),
    });
    assert.match((await identify(file)).description, what);
  }
});

test("opening needs no init, loads no wasm that the file does not need, and leaves the core ready", () => {
  const script = `
    import { analyseClip } from "marrow-motion";
    import { open } from "marrow-motion/io";
    import { readFileSync } from "node:fs";
    const compile = WebAssembly.compile;
    let count = 0;
    WebAssembly.compile = (bytes) => (count++, compile(bytes));
    console.log(analyseClip((await open(readFileSync(0))).clips[0]).units, count);`;
  const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
    cwd: ROOT,
    input: bvh,
    encoding: "utf8",
  });
  assert.equal(stdout, "cm 1\n", stderr);
});

test("a correction given to open travels with the clip", async () => {
  const [clip] = (await open(bvh, { units: "in", fps: 60, boneMap: { leftToes: null } })).clips;
  const { units, fps, humanoid } = marrow.analyseClip(marrow.sliceClip(clip, 3, 9));
  assert.deepEqual([units, fps, humanoid.boneMap.leftToes], ["in", 60, undefined]);
});

test("a take keeps its performer's size with nothing carried beside it", async () => {
  const file = marrow.writeTake({ ...marrow.readTake(walkBytes()), personScale: 1.25 });
  for (const source of [
    (await open(file)).clips[0],
    tools.readMotion(file),
    tools.readMotion(file).clip,
  ]) {
    assert.equal(marrow.analyseClip(source).metresPerUnit, 1.25);
    assert.equal(marrow.retarget(source, tools.mannequin()).source.metresPerUnit, 1.25);
  }
});

test("a glTF's clips have its scale, morph, stepped and cubic tracks, as three.js plays them", async () => {
  const file = generatedCharacter();
  const { json } = file;
  const add = (values, type, more) => {
    const bytes = Buffer.from(Float32Array.from(values).buffer);
    const bufferView =
      json.bufferViews.push({
        buffer: 0,
        byteOffset: file.binary.length,
        byteLength: bytes.length,
      }) - 1;
    json.buffers[0].byteLength = (file.binary = Buffer.concat([file.binary, bytes])).length;
    const count = values.length / { SCALAR: 1, VEC3: 3, VEC4: 4 }[type];
    return json.accessors.push({ bufferView, componentType: 5126, type, count, ...more }) - 1;
  };
  const input = add([0, 1], "SCALAR", { min: [0], max: [1] });
  const [{ samplers, channels }] = json.animations;
  for (const [name, path, interpolation, output] of [
    ["Head", "scale", "LINEAR", add([1, 1, 1, 2, 1, 3], "VEC3")],
    ["LeftArm", "rotation", "STEP", add([0, 0.6, 0, 0.8, 0, 0, 0, 1], "VEC4")],
    [
      "Hips",
      "translation",
      "CUBICSPLINE",
      add([0, 0, 0, 0, 0, 90, 80, 0, 0, 0, 50, 0, 0, 30, 90, 0, 0, 0], "VEC3"),
    ],
  ]) {
    const node = json.nodes.findIndex((each) => each.name.endsWith(`:${name}`));
    channels.push({
      sampler: samplers.push({ input, output, interpolation }) - 1,
      target: { node, path },
    });
  }
  const opened = await open(packGlb(file));
  const [clip] = opened.clips;
  assert.deepEqual(
    [clip.name, clip.scaledJoints.length, clip.morphTracks[0].name],
    ["motion", 1, "smile é 顔"],
  );
  const rewritten = await save({ ...opened, clips: [{ ...clip, name: "again" }] }, "glb");
  await assertNoNewErrors(rewritten, packGlb(file));
  const [expected, actual] = [await fileSeeker(packGlb(file)), await fileSeeker(rewritten)];
  for (let frame = 0; frame < clip.frameCount - 1; frame++) {
    const time = frame * clip.frameTime;
    assertBelow(maxDistance(drawnVertices(actual(time)), drawnVertices(expected(time))), 1e-4);
  }
});

test("a file's own clips are not written twice, and are dropped only on request", async () => {
  const opened = await open(made());
  const [own] = opened.clips;
  assert.deepEqual(namesIn(await save(opened, "glb")), ["motion"]);
  assert.deepEqual(namesIn(await save({ ...opened, clips: [own, walk] }, "glb")), [
    "motion",
    "walk",
  ]);
  assert.deepEqual(
    namesIn(await save({ ...opened, clips: [walk] }, "glb", { keepOwnClips: false })),
    ["walk"],
  );
  own.morphTracks[0].weights[3] = 1;
  assert.deepEqual(namesIn(await save(opened, "glb")), ["motion", "motion 2"]);
});

test("a retargeted clip is saved as it is, and any other is retargeted", async () => {
  const { character } = await open(made());
  const moved = await saveWithReport(
    { character, clips: [marrow.retarget(walk, character)] },
    "glb",
  );
  const raw = await saveWithReport({ character, clips: [walk] }, "glb");
  assert.deepEqual(moved.bytes, raw.bytes);
  assert.deepEqual(
    [moved, raw].map(({ clips }) => clips[0].report === undefined),
    [true, false],
  );
});

test("a clip is picked by name or index, and never by guess", async () => {
  const clips = [
    walk,
    { ...walk, name: "Run" },
    { ...marrow.sliceClip(walk, 0, 1), name: "T-pose" },
  ];
  assert.deepEqual(
    ["Run", "run", 1, "1"].map((wanted) => pickClip({ clips }, wanted)),
    Array(4).fill(clips[1]),
  );
  assert.equal(pickClip({ clips: clips.slice(1) }), clips[1]);
  await assert.rejects(save({ clips }, "bvh"), {
    code: "no-clip",
    message: /3 clips.*0 "walk", 1 "Run"/,
  });
  assert.deepEqual(namesIn(await save({ clips }, "glb")), ["walk", "Run", "T-pose"]);
});

test("a BVH file comes back from a GLB with its joints and end sites", async () => {
  const [back] = (await open(await save({ clips: [walk] }, "glb"))).clips;
  const [again] = (await open(await save({ clips: [back] }, "bvh"))).clips;
  assert.deepEqual(
    [again.jointNames, again.endSiteParents],
    [walk.jointNames, walk.endSiteParents],
  );
});

test("a missing texture is a warning until the character is to be written", async () => {
  const { json, files } = splitCharacter();
  const readFile = (path) => files[path.replace(/\.png$/, "?")];
  const { character, warnings } = await openCharacter(JSON.stringify(json), { readFile });
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ["missing-texture"],
  );
  assert.match(warnings[0].message, /maps\/skin é\.png/);
  await save({ character, clips: [walk] }, "bvh");
  await assert.rejects(save({ character, clips: [walk] }, "glb"), { code: "gltf-missing-file" });
});

test("Y Bot's FBX becomes a valid GLB with the same mesh, in metres", async () => {
  const glb = await save({ character: (await open(readFileSync(Y_BOT))).character }, "glb");
  await assertNoNewErrors(glb);
  const { scene } = await load(glb);
  scene.updateMatrixWorld(true);
  const actual = drawnBox(scene);
  const expected = actual.clone().setFromArray(threeVertices(loadBot("y")));
  assertClose([...actual.min, ...actual.max], [...expected.min, ...expected.max], 1e-5);
});

/** A walk that smiles, and looks 45° to its left and 18° up. */
const expressive = {
  ...walk,
  morphTracks: [{ name: "happy", weights: new Float64Array(walk.frameCount).fill(0.75) }],
  gaze: new Float64Array(walk.frameCount * 2).map((_, at) => (at % 2 ? -18 : 45)),
};

test("a VRMA carries expressions and gaze, as three-vrm reads them", async () => {
  const vrma = await save({ clips: [expressive] }, "vrma");
  await assertNoNewErrors(vrma);
  const [{ expressionTracks, lookAtTrack }] = (await load(vrma)).userData.vrmAnimations;
  assert.equal(
    expressionTracks.preset
      .get("happy")
      .createInterpolant()
      .evaluate(5 / walk.fps)[0],
    0.75,
  );
  const { x, y } = new Euler().setFromQuaternion(
    new Quaternion().fromArray(lookAtTrack.values),
    "YXZ",
  );
  assertClose([y * DEGREES, x * DEGREES], [45, -18], 1e-4);
  const [clip] = (await open(vrma)).clips;
  assertClose([clip.morphTracks[0].weights[5], ...clip.gaze.slice(0, 2)], [0.75, 45, -18], 1e-4);
});

for (const vrm of [0, 1]) {
  test(`they move a VRM ${vrm}'s morphs and eyes as three-vrm would`, async () => {
    const file = made({ vrm, eyes: true });
    const [clip] = (await open(await save({ clips: [expressive] }, "vrma"))).clips;
    const { bytes, warnings } = await saveWithReport(
      { character: (await open(file)).character, clips: [clip] },
      "vrm",
    );
    assert.deepEqual(warnings, []);
    await assertNoNewErrors(bytes, file);
    const avatar = (await load(file, { vrm: true })).userData.vrm;
    avatar.expressionManager.setValue("happy", 0.75);
    Object.assign(avatar.lookAt, { yaw: 45, pitch: -18 });
    avatar.update(0);
    const played = (await fileSeeker(bytes))(1);
    assertClose(
      played.getObjectByName("Body").morphTargetInfluences,
      avatar.scene.getObjectByName("Body").morphTargetInfluences,
      1e-6,
    );
    for (const name of ["leftEye", "rightEye"]) {
      const expected = avatar.humanoid.getRawBoneNode(name).quaternion;
      assert.ok(expected.w < 0.9999, "the eye has turned");
      assertBelow(played.getObjectByName(name).quaternion.angleTo(expected) * DEGREES, 0.05);
    }
  });
}

/** How three.js plays a shared motion on a shared character. */
async function playing(motion, character) {
  const [{ clips }, target] = [await open(readShared(motion)), await open(readShared(character))];
  return fileSeeker(await save({ character: target.character, clips }, "glb"));
}

test(
  "a character that is saved in a pose moves as it does from its bind pose",
  needsShared(),
  async () => {
    const [posed, plain] = await Promise.all(
      ["posed_mid_stride", "figure"].map((name) =>
        playing("rig-cases/walk.bvh", `rig-cases/${name}.glb`),
      ),
    );
    for (const time of [0, 0.3, 0.7, 1.1])
      assertBelow(maxDistance(drawnVertices(posed(time)), drawnVertices(plain(time))), 1e-4);
  },
);

test("a fall stays in the air, where its own rest pose puts the floor", needsShared(), async () => {
  const { scene, animations } = await load(readShared("motions/fall_loop.glb"));
  const [own, moved] = [
    seeker(scene, animations[0]),
    await playing("motions/fall_loop.glb", "rigs/xbot.glb"),
  ];
  for (const time of [0, 0.3, 0.6]) {
    for (const bone of ["mixamorigHips", "mixamorigLeftFoot"])
      assertClose(placeOf(moved(time), bone).y, placeOf(own(time), bone).y, 0.01, bone);
  }
});

test("a VRMA that moves only the arms leaves the rest standing", needsShared(), async () => {
  const seek = await playing("rig-cases/arms-only.vrma", "rig-cases/figure.glb");
  const { scene: rest } = await load(readShared("rig-cases/figure.glb"));
  const moved = (bone) => placeOf(seek(0.1), bone).distanceTo(placeOf(rest, bone));
  assert.ok(moved("LeftHand") > 0.2);
  for (const bone of ["Head", "LeftFoot", "RightLeg"]) assertBelow(moved(bone), 0.002, bone);
});

test("a character whose only mesh is its face stands on its feet", needsShared(), async () => {
  const seek = await playing("rig-cases/walk.bvh", "motions/unitychan_walk.fbx");
  const lowest = Math.min(
    ...[0, 0.3, 0.6].flatMap((time) =>
      ["Left", "Right"].map((side) => placeOf(seek(time), `Character1_${side}ToeBase`).y),
    ),
  );
  assertClose(lowest, 0.02, 0.03);
});

test(
  "every real motion and character that opens is saved as a valid GLB",
  needsShared(),
  async () => {
    let count = 0;
    for (const path of [
      "rigs/kaykit_rogue.glb",
      "rigs/robot_expressive.glb",
      "rigs/larry.fbx",
      "rigs/maya_kenney.fbx",
      "motions/jog_loop.glb",
      "motions/threevrm_test.vrma",
      "motions/ue4_prone_to_stand.fbx",
      "motions/unitychan_walk.fbx",
      "fbx/blender_293_embedded_textures_7400_binary.fbx",
      "fbx/maya_blend_shape_cube_7700_ascii.fbx",
    ]) {
      const bytes = readShared(path);
      const opened = await open(bytes);
      const glb = await save(opened, "glb");
      await assertNoNewErrors(glb, path.endsWith(".fbx") ? undefined : bytes);
      assert.deepEqual(
        namesIn(glb) ?? [],
        opened.clips.map(({ name = "motion" }) => name),
        path,
      );
      count += opened.clips.length;
    }
    assert.ok(count > 90);
  },
);

test("unzip gives each member's bytes, and refuses a damaged one", async () => {
  const array = { data: Float64Array.of(1, 2, 3), shape: [3] };
  const archive = tools.compressNpz(marrow.writeNpz({ "takes/a": array }));
  assert.deepEqual(await unzip(archive), [{ path: "takes/a.npy", bytes: marrow.writeNpy(array) }]);
  archive[80] ^= 0xff;
  await assert.rejects(unzip(archive), { code: "bad-npz", message: /damaged/ });
});

test("clipsForSet leaves out poses, and gives each clip a name of its own", () => {
  const named = (...names) => ({ clips: names.map((name) => ({ ...walk, name })) });
  const namesOf = (...given) => clipsForSet(...given).map(({ name }) => name);
  assert.deepEqual(namesOf(named("mixamo.com"), "in/Jump.fbx"), ["Jump"]);
  assert.deepEqual(namesOf(named("Run"), "Jump.fbx", ["Run", "Jump"]), ["Jump 2"]);
  assert.deepEqual(namesOf(named("Run", "Run"), "a.glb"), ["Run", "Run 2"]);
  const pose = marrow.sliceClip(walk, 0, 1);
  assert.deepEqual(clipsForSet({ clips: [pose, walk] }, "a.glb"), [{ index: 1, name: "walk" }]);
  assert.deepEqual(clipsForSet({ clips: [pose], character: tools.mannequin() }, "a.glb"), []);
});
