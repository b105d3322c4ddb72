import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as gltf from "marrow-motion/gltf";
import { open, save } from "marrow-motion/io";
import * as tools from "marrow-motion/tools";

import { assertBelow, maxDistance } from "../support/assertions.mjs";
import { repeated } from "../support/bvh-edits.mjs";
import { folderWith, ROOT, runMarrow, scratchFolder } from "../support/environment.mjs";
import { generatedSmplx } from "../support/generated-body.mjs";
import {
  generatedCharacter,
  packGlb,
  splitCharacter,
  unpackGlb,
} from "../support/generated-character.mjs";
import { LIMB_ROLES, limbPositions, playedNodes } from "../support/gltf-playback.mjs";
import { COZYCLAY, loadBot, threeVertices, walkBytes } from "../support/oracle.mjs";

await tools.init();
const walk = tools.sampleWalkBvh();

const bytesAt = (...parts) => new Uint8Array(fs.readFileSync(join(...parts)));

/** Runs a command line that has no spaces within its arguments. */
function assertRuns(folder, line, status = 0, pattern = /(?:)/) {
  const result = runMarrow(folder, ...line.split(" "));
  assert.equal(result.status, status, `${line}: ${result.stderr}`);
  assert.match(status === 0 ? result.stdout + result.stderr : result.stderr, pattern);
  assert.doesNotMatch(result.stderr, /\n\s+at /);
  return result.stdout;
}

test("convert writes what the library gives, at each level of clean-up", (t) => {
  const folder = folderWith(t, { "my walk é.BVH": walk });
  for (const cleanup of [undefined, "none", "video"]) {
    const { status, stdout } = runMarrow(
      folder,
      "convert",
      "my walk é.BVH",
      "new/out.npz",
      ...(cleanup ? ["--cleanup", cleanup] : []),
    );
    assert.equal(status, 0);
    assert.match(stdout, /120 frames at 30 fps/);
    const { take } = marrow.clipToTake(marrow.readBvh(walk), { cleanup });
    assert.deepEqual(
      new Uint8Array(fs.readFileSync(join(folder, "new/out.npz"))),
      marrow.writeTake(take),
    );
  }
  assert.deepEqual(fs.readdirSync(join(folder, "new")), ["out.npz"]);
});

test("bad input exits 1, names the file and line, and loses nothing", (t) => {
  const precious = marrow.writeTake(marrow.readTake(walkBytes()));
  const folder = folderWith(t, { "cut.bvh": walk.slice(0, -50), "out.npz": precious });
  fs.mkdirSync(join(folder, "folder.npz"));
  for (const [args, pattern] of [
    [["cut.bvh", "out.npz"], /cut\.bvh: line \d+: .*--repair/],
    [["absent.bvh", "out.npz"], /absent\.bvh: cannot read it/],
    [["folder.npz", "out.npz"], /folder\.npz: cannot read it/],
    [["cut.bvh", "folder.npz", "--repair"], /folder\.npz: cannot write it/],
    [["cut.bvh", "out.npz/x.npz", "--repair"], /x\.npz: cannot write it/],
  ]) {
    const { status, stderr } = runMarrow(folder, "convert", ...args);
    assert.equal(status, 1);
    assert.match(stderr, pattern);
    assert.doesNotMatch(stderr, /\n\s+at /);
  }
  assert.deepEqual(fs.readFileSync(join(folder, "out.npz")), Buffer.from(precious));
  assert.deepEqual(fs.readdirSync(folder), ["cut.bvh", "folder.npz", "out.npz"]);
  assert.match(runMarrow(folder, "convert", "cut.bvh", "out.npz", "--repair").stdout, /119 frames/);
});

test("bad usage exits 2, with one line and where the help is", (t) => {
  const folder = folderWith(t, { "a.bvh": walk });
  for (const args of [
    [],
    ["dance"],
    ["inspect"],
    ["convert", "a.bvh"],
    ["convert", "a.bvh", "b.txt"],
    ["convert", "a.bvh", "b.npz", "--cleanup", "all"],
    ["inspect", "a.bvh", "--what"],
    ["convert", "a.bvh", "./a.bvh"],
    ["convert", "a.bvh", "c.glb", "--character", "c.glb"],
    ["convert", "a.bvh", "b.vrm"],
    ["convert", "a.bvh", "b.npz", "--character", "c.glb"],
    ["convert", "a.bvh", "b.glb", "--start", "2", "--end", "1"],
    ["convert", "a.bvh", "b.glb", "--fps", "29,97"],
    ["convert", "a.bvh", "b.glb", "--units", "furlong"],
    ["convert", "a.bvh", "--out-dir", "out"],
  ]) {
    const { status, stderr } = runMarrow(folder, ...args);
    assert.equal(status, 2, args.join(" "));
    assert.match(stderr, /^marrow: .+\nSee "marrow (\w+ )?--help"\.\n$/);
  }
  assert.match(runMarrow(folder, "covert").stderr, /Did you mean convert\?/);
  assert.match(runMarrow(folder, "inspect", "a.bvh", "--upaxis=Z").stderr, /mean --up-axis\?/);
  assert.equal(runMarrow(folder, "convert", "--help").status, 0);
});

test("inspect knows each format by its content", (t) => {
  const files = {
    bvh: walk.replace("mixamorig:Head", "\u009b2JHead"),
    take: marrow.writeTake(marrow.clipToTake(marrow.readBvh(walk)).take),
    "rig archive": tools.writeRigArchive(tools.mannequin()),
    gltf: packGlb(generatedCharacter()),
    vrm: packGlb(generatedCharacter({ vrm: 1 })),
    vrma: gltf.clipToVrma(marrow.readBvh(walk)).bytes,
    npz: marrow.writeNpz({ a: { data: ["b"] } }),
    npy: marrow.writeNpy({ data: new Int16Array(3) }),
    camera: JSON.stringify(marrow.cameraToRecord(marrow.fitCameraToPoints([0, 0, 0]))),
  };
  const folder = folderWith(t, files);
  for (const name of Object.keys(files)) {
    assert.equal(JSON.parse(runMarrow(folder, "inspect", name, "--json").stdout).format, name);
  }
  const { stdout } = runMarrow(folder, "inspect", "bvh");
  assert.match(stdout, /frame count +120/);
  assert.match(stdout, /\?2JHead/, "a control character in a name is not printed");
});

test("convert writes each format as the library does", async (t) => {
  const avatar = packGlb(generatedCharacter({ vrm: 0 }));
  const folder = folderWith(t, { "walk.bvh": walk, "avatar.vrm": avatar });
  const [clip, character, name] = [marrow.readBvh(walk), await gltf.readCharacter(avatar), "walk"];
  const clips = [{ ...clip, name }];
  const animated = await save({ character, clips }, "glb");
  for (const [args, expected] of [
    ["out.bvh", new TextEncoder().encode(tools.writeBvh(clip))],
    ["out.GLB", await save({ clips }, "glb")],
    ["out.vrma --cleanup none", gltf.clipToVrma(clip, { name, cleanup: "none" }).bytes],
    ["out.vrma --character avatar.vrm", gltf.clipToVrma(clip, { name, character }).bytes],
    ["out.glb --character avatar.vrm", animated],
    ["out.vrm --character avatar.vrm", animated],
  ]) {
    assertRuns(folder, `convert walk.bvh ${args}`, 0, /120 frames at 30 fps\n.*units cm.*up \+Y/);
    assert.deepEqual(bytesAt(folder, args.split(" ")[0]), expected, args);
  }
  assert.deepEqual(fs.readFileSync(join(folder, "avatar.vrm")), avatar);
});

test("a BVH on a character moves as that character's GLB does, in centimetres", async (t) => {
  const file = packGlb(generatedCharacter());
  const folder = folderWith(t, { "walk.bvh": walk, "body.glb": file });
  assertRuns(folder, "convert walk.bvh out.bvh --character body.glb");
  assertRuns(folder, "convert walk.bvh out.glb --character body.glb");
  const character = await gltf.readCharacter(file);
  const { boneMap } = marrow.analyseTarget(character).humanoid;
  const nodes = LIMB_ROLES.map((role) => character.boneNodes[boneMap[role]]);
  const clip = marrow.readBvh(bytesAt(folder, "out.bvh"));
  const played = await playedNodes(bytesAt(folder, "out.glb"), nodes, clip);
  assertBelow(maxDistance(limbPositions(clip, { units: "cm", floorHeight: 0 }), played), 1e-4);
});

test("a character that does not suit is bad input, and is named", (t) => {
  const file = generatedCharacter();
  const folder = folderWith(t, {
    "walk.bvh": walk,
    "body.glb": packGlb(file),
    "cut.glb": packGlb(file).subarray(0, 5000),
    "prop.gltf": JSON.stringify({ asset: { version: "2.0" }, nodes: [{}] }),
  });
  for (const [args, pattern] of [
    ["out.vrm --character body.glb", /body\.glb: it is not a VRM/],
    ["out.glb --character cut.glb", /cut\.glb: it is cut off/],
    ["out.glb --character walk.bvh", /walk\.bvh: this is a BVH motion\. A character is/],
    ["out.glb --character prop.gltf", /prop\.gltf: .*leftFoot.*\[not-humanoid\]/],
  ]) {
    assertRuns(folder, `convert walk.bvh ${args}`, 1, pattern);
  }
  assert.equal(fs.readdirSync(folder).length, 4);
});

test("a .gltf's files are read from its own folder, and from nowhere else", (t) => {
  const { json, files } = splitCharacter();
  const beside = Object.entries(files).map(([name, bytes]) => [`model/${name}`, bytes]);
  const folder = folderWith(t, {
    "walk.bvh": walk,
    "private.png": "private",
    ...Object.fromEntries(beside),
  });
  fs.symlinkSync(join(folder, "private.png"), join(folder, "model/link.png"));
  for (const [uri, status, pattern] of [
    ["absent.png", 1, /body\.gltf: it needs the file "absent\.png"/],
    ["%2E%2E/private.png", 1, /in or below its own folder/],
    [join(folder, "private.png"), 1, /in or below its own folder/],
    [`file://${folder}/private.png`, 1, /in or below its own folder/],
    ["link.png", 1, /in or below its own folder/],
    ["maps\\skin é.png", 0],
  ]) {
    fs.writeFileSync(
      join(folder, "model/body.gltf"),
      JSON.stringify({ ...json, images: [{ uri }] }),
    );
    assertRuns(folder, "convert walk.bvh out.glb --character model/body.gltf", status, pattern);
  }
  assert.ok(unpackGlb(bytesAt(folder, "out.glb")).binary.includes(files["maps/skin é.png"]));
});

test("a batch goes on past a bad file, and never writes one output twice", (t) => {
  const folder = folderWith(t, {
    "in/a.bvh": walk,
    "in/b.bvh": "HIERARCHY",
    "in/c.2.BVH": walk,
    "in/notes.txt": "",
    "A.bvh": walk,
  });
  assertRuns(folder, "convert in A.bvh --out-dir out --to glb", 2, /a\.bvh and A\.bvh would both/);
  assertRuns(folder, "convert A.bvh --out-dir . --to bvh", 2, /would replace an input/);
  assert.ok(!fs.existsSync(join(folder, "out")));
  const stdout = assertRuns(folder, "convert in --out-dir out --to glb", 1, /b\.bvh: line 1/);
  assert.match(stdout, /Converted 2 of 3 files/);
  assert.deepEqual(fs.readdirSync(join(folder, "out")), ["a.glb", "c.2.glb"]);
});

test("--start and --end trim, and a clip too long for a take is pointed to them", (t) => {
  const folder = folderWith(t, {
    "walk.bvh": walk,
    "slow.bvh": repeated(walk, 3).replace(/Time: .*/, "Time: 100"),
  });
  assertRuns(folder, "convert walk.bvh part.bvh --start 1 --end 2.5", 0, /45 frames/);
  const part = tools.writeBvh(marrow.sliceClip(marrow.readBvh(walk), 30, 75));
  assert.equal(fs.readFileSync(join(folder, "part.bvh"), "utf8"), part);
  assertRuns(folder, "convert walk.bvh part.npz --fps 60 --start 1", 0, /60 frames at 60 fps/);
  assertRuns(folder, "convert walk.bvh part.npz --start 4", 1, /lasts 4 seconds/);
  assertRuns(folder, "convert slow.bvh slow.npz", 1, /--start and --end/);
  assertRuns(folder, "convert slow.bvh slow.npz --end 300", 0, /at 1 fps/);
});

test("flags override what is detected", async (t) => {
  const folder = folderWith(t, { "walk.bvh": walk });
  const flags = "--units in --up-axis z --facing -Y --floor -2.5 --fps 24";
  const options = { units: "in", upAxis: "+Z", facing: "-Y", floorHeight: -2.5, fps: 24 };
  const summary = JSON.parse(assertRuns(folder, `inspect walk.bvh --json ${flags}`));
  assert.deepEqual({ ...summary, ...options }, summary);
  assertRuns(
    folder,
    `convert walk.bvh out.glb ${flags}`,
    0,
    /units in.*up \+Z.*facing -Y, floor at -2\.5/,
  );
  const [clip] = (await open(Buffer.from(walk), options)).clips;
  const clips = [{ ...clip, name: "walk" }];
  const bytes = await save({ clips }, "glb");
  assert.deepEqual(bytesAt(folder, "out.glb"), bytes);
  assertRuns(folder, "convert walk.bvh out.bvh --units in", 0, /--units changes nothing/);
});

test("the bone map that inspect prints can be edited and given back, for either side", async (t) => {
  const file = packGlb(generatedCharacter());
  const folder = folderWith(t, {
    "walk.bvh": walk,
    "body.glb": file,
    "typo.json": '{"head": "Hed"}',
    "comma.json": '{"head": 5,}',
  });
  const edited = (name, role) => {
    const { boneMap } = JSON.parse(assertRuns(folder, `inspect ${name} --json`));
    assert.match(boneMap.leftLowerLeg, /LeftLeg$/);
    fs.writeFileSync(
      join(folder, `${name}.json`),
      `\ufeff${JSON.stringify({ ...boneMap, [role]: null })}\r\n`,
    );
    return { boneMap: { ...boneMap, [role]: null } };
  };
  const options = edited("walk.bvh", "leftShoulder");
  const character = await gltf.readCharacter(file, edited("body.glb", "rightToes"));
  const [clip] = (await open(Buffer.from(walk), options)).clips;
  const clips = [{ ...clip, name: "walk" }];
  const line = "convert walk.bvh out.glb --character body.glb";
  assertRuns(folder, `${line} --bone-map walk.bvh.json --character-bone-map body.glb.json`);
  assert.deepEqual(bytesAt(folder, "out.glb"), await save({ character, clips }, "glb"));
  assertRuns(folder, "inspect body.glb", 0, /bone map\n +hips +\S*Hips/);
  assertRuns(folder, `${line} --bone-map typo.json`, 1, /walk\.bvh: head .*"Hed"/);
  assertRuns(folder, `${line} --character-bone-map typo.json`, 1, /body\.glb: head .*"Hed"/);
  assertRuns(folder, `${line} --bone-map comma.json`, 1, /comma\.json: /);
});

test("a folder's takes are converted, but not its other archives or earlier results", (t) => {
  const folder = folderWith(t, {
    "in/a.bvh": walk,
    "in/a.npz": walkBytes(),
    "in/take.npz": walkBytes(),
    "in/shape.npz": marrow.writeNpz({ betas: { data: new Float32Array(16) } }),
  });
  assertRuns(folder, "convert in --out-dir out --to bvh", 0, /a\.bvh: 120 frames[^]*2 of 2 files/);
  assert.equal(marrow.readBvh(bytesAt(folder, "out/take.bvh")).frameCount, 360);
  assertRuns(folder, "convert in/shape.npz x.bvh", 1, /shape\.npz: this npz holds no motion/);
});

test("convert writes Y Bot as a rig archive, and takes no character for a motion", (t) => {
  const fbx = fs.readFileSync(join(COZYCLAY, "dist/models/y-bot-tpose.fbx"));
  const folder = folderWith(t, { "y-bot.fbx": fbx });
  assertRuns(folder, "convert y-bot.fbx rig.npz", 0, /rig archive of \d+ bones and 165,960 vert/);
  const { vertices } = marrow.readNpz(bytesAt(folder, "rig.npz"));
  assertBelow(maxDistance(vertices.data, threeVertices(loadBot("y"))), 1e-5);
  assertRuns(folder, "convert y-bot.fbx out.bvh", 2, /is a character.*--character/);
});

test("skin poses a body, and says what is wrong with its folder", (t) => {
  const model = marrow.writeNpz(generatedSmplx(110, { directions: 10 }));
  const folder = folderWith(t, {
    "walk.bvh": walk,
    "body/SMPLX_NEUTRAL.npz": model,
    "body/motion.npz": walkBytes(),
    "pickled/SMPL_NEUTRAL.pkl": Buffer.from("\x80\x02}q\x00.", "latin1"),
    "hands/SMPLX_NEUTRAL.npz": model,
    "hands/mean_hands.npy": marrow.writeNpy({ data: new Float64Array(45) }),
  });
  assertRuns(folder, "skin walk.bvh --body body --out out.npz --end 1", 0, /30 frames of 110/);
  const { vertices, joints, fps } = marrow.readNpz(bytesAt(folder, "out.npz"));
  assert.deepEqual([vertices.shape, joints.shape, fps.data[0]], [[30, 110, 3], [30, 55, 3], 30]);
  for (const [flags, status, pattern] of [
    ["--body absent --out x.npz", 1, /absent: .*smpl-x\.is\.tue\.mpg\.de.*SMPLX_NEUTRAL\.npz/],
    ["--body pickled --out x.npz", 1, /SMPL_NEUTRAL\.pkl: .*never opened.*numpy\.savez/],
    ["--body hands --out x.npz", 1, /mean_hands\.npy: .*90 numbers/],
    ["--body body --out body/SMPLX_NEUTRAL.npz", 2, /would replace an input/],
    ["--body body", 2, /--out/],
  ]) {
    assertRuns(folder, `skin walk.bvh ${flags}`, status, pattern);
  }
  assert.ok(!fs.existsSync(join(folder, "x.npz")));
});

test("a pipe is read to its end, and an endless one is refused", (t) => {
  const piped = (source) =>
    spawnSync(
      "bash",
      ["-c", `"$@" inspect <(${source})`, "-", process.execPath, join(ROOT, "bin/marrow.js")],
      {
        cwd: scratchFolder(t),
        encoding: "utf8",
        env: {
          ...process.env,
          WALK: tools.writeBvh(marrow.sliceClip(marrow.readBvh(walk), 0, 40)),
        },
      },
    );
  assert.match(piped('echo "$WALK"').stdout, /frame count +40/);
  assert.match(piped("yes").stderr, /limit-exceeded/);
});
