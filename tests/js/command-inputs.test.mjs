// Every command takes the same inputs, and gives the library's bytes.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import { open, pickClip, save } from "marrow-motion/io";
import * as tools from "marrow-motion/tools";

import { assertClose } from "../support/assertions.mjs";
import { folderWith, needsShared, runMarrow, sharedPath } from "../support/environment.mjs";
import { generatedSmplx } from "../support/generated-body.mjs";
import {
  generatedCharacter,
  packGlb,
  splitCharacter,
  unpackGlb,
} from "../support/generated-character.mjs";
import { readJson, Y_BOT } from "../support/rendering.mjs";

await tools.init();
const walk = { ...marrow.sliceClip(marrow.readBvh(tools.sampleWalkBvh()), 0, 12), name: "Walk" };
const clips = [walk, { ...marrow.sliceClip(walk, 0, 6), name: "Step" }];
const FILES = {
  "hero.glb": packGlb(generatedCharacter()),
  "walk.bvh": tools.writeBvh(walk),
  "walk-alone.vrma": await save({ clips: [walk] }, "vrma"),
  "bones.glb": await save({ clips }, "glb"),
  "dressed.glb": await save({ character: tools.mannequin(), clips }, "glb"),
  "body/SMPLX_NEUTRAL.npz": marrow.writeNpz(generatedSmplx(60, { directions: 10 })),
};
const RENDER =
  "render --no-video --width 32 --height 24 --fps 30 --workers 1 --force --out renders";

function run(folder, line, status = 0) {
  const result = runMarrow(folder, ...line.split(" "));
  assert.equal(result.status, status, `${line}: ${result.stderr}`);
  return result.stdout + result.stderr;
}

const bytesAt = (folder, name) => new Uint8Array(readFileSync(join(folder, name)));
const namesAt = (folder, name) =>
  unpackGlb(bytesAt(folder, name)).json.animations.map((animation) => animation.name);

test("convert, inspect, render and skin take the same motions, and --clip picks one", (t) => {
  const folder = folderWith(t, FILES);
  for (const [input, frames] of [
    ["walk-alone.vrma", 12],
    ["bones.glb --clip Step", 6],
    ["dressed.glb --clip 1", 6],
  ]) {
    for (const line of [
      `convert ${input} out.bvh`,
      `${RENDER} ${input}`,
      `skin ${input} --body body --out skin.npz`,
    ]) {
      assert.match(run(folder, line), new RegExp(`: ${frames} frames`), line);
    }
    assert.equal(JSON.parse(run(folder, `inspect ${input} --json`)).frameCount, frames);
  }
  assert.match(run(folder, "inspect walk-alone.vrma"), /holds +motion/);
  for (const line of [
    "convert bones.glb out.bvh",
    `${RENDER} bones.glb`,
    "skin bones.glb --body body --out skin.npz",
  ]) {
    assert.match(run(folder, line, 1), /bones\.glb: it holds 2 clips.*--clip: 0 "Walk", 1 "Step"/);
  }
});

test("the command writes the library's bytes", async (t) => {
  const folder = folderWith(t, { ...FILES, "y-bot.fbx": readFileSync(Y_BOT) });
  const opened = (name) => open(bytesAt(folder, name), { fileName: name });
  for (const [input, character, format] of [
    ["walk.bvh", "y-bot.fbx", "glb"],
    ["walk-alone.vrma", "hero.glb", "bvh"],
    ["bones.glb", "hero.glb", "glb"],
    ["dressed.glb", undefined, "glb"],
    ["walk-alone.vrma", undefined, "npz"],
  ]) {
    run(folder, `convert ${input} out.${format}${character ? ` --character ${character}` : ""}`);
    const contents = {
      ...(await opened(input)),
      ...(character && { character: (await opened(character)).character }),
    };
    assert.deepEqual(bytesAt(folder, `out.${format}`), await save(contents, format), input);
  }
  run(folder, "convert bones.glb out.vrma --clip Walk --start 0.1 --units cm --cleanup none");
  const clip = marrow.trimClip(pickClip(await open(FILES["bones.glb"], { units: "cm" }), "Walk"), {
    start: 0.1,
  });
  assert.deepEqual(
    bytesAt(folder, "out.vrma"),
    await save({ clips: [clip] }, "vrma", { cleanup: "none" }),
  );
});

test("clips keep their names, and none is left out", async (t) => {
  const pose = { ...marrow.sliceClip(walk, 0, 1), name: "Pose" };
  const folder = folderWith(t, {
    ...FILES,
    "posed.glb": await save({ clips: [walk, pose] }, "glb"),
  });
  for (const [flags, names] of [
    ["bones.glb out.glb --character hero.glb", ["motion", "Walk", "Step"]],
    ["posed.glb out.glb --character hero.glb", ["motion", "Walk", "Pose"]],
    ["dressed.glb out.glb", ["Walk", "Step"]],
    ["dressed.glb out.glb --clip Step", ["Step"]],
    ["dressed.glb out.glb --end 0.1", ["Walk", "Step"]],
  ]) {
    run(folder, `convert ${flags}`);
    assert.deepEqual(namesAt(folder, "out.glb"), names);
  }
});

test("a file with a mesh gives a rig archive and says so, unless --clip is given", (t) => {
  const folder = folderWith(t, FILES);
  assert.match(run(folder, "convert dressed.glb rig.npz"), /a rig archive of[^]*give --clip/);
  assert.ok(tools.readRigArchive(bytesAt(folder, "rig.npz")).mesh.positions.length > 1000);
  assert.match(run(folder, "convert dressed.glb rig.npz --clip Walk", 1), /is not a take/);
  run(folder, "convert dressed.glb take.npz --clip Walk");
  assert.equal(marrow.readTake(bytesAt(folder, "take.npz")).frames, 12);
});

test("a folder's scenes are motions too, but not its character or earlier results", (t) => {
  const names = ["walk.bvh", "walk-alone.vrma", "hero.glb"];
  const folder = folderWith(
    t,
    Object.fromEntries(names.map((name) => [`in/${name}`, FILES[name]])),
  );
  for (const again of [false, true]) {
    assert.match(
      run(folder, "convert in --out-dir in --to glb --character in/hero.glb"),
      /2 of 2 files/,
      `again: ${again}`,
    );
  }
  assert.equal(readdirSync(join(folder, "in")).length, 5);
});

test("render needs no textures", (t) => {
  const { json, files } = splitCharacter();
  const folder = folderWith(t, {
    ...FILES,
    "split.gltf": JSON.stringify(json),
    "body.bin": files["body.bin"],
  });
  assert.doesNotMatch(run(folder, `${RENDER} --rig split.gltf walk.bvh`), /warning/);
  assert.match(
    run(folder, "convert walk.bvh out.glb --character split.gltf", 1),
    /split\.gltf: it needs the file/,
  );
});

test("a Z-up or a posed rig renders as the plain one does", needsShared(), (t) => {
  const folder = folderWith(t, {});
  const [plain, ...others] = ["figure", "z_up_rig", "posed_mid_stride"].map((name) => {
    run(
      folder,
      // The Z-up mesh's soles are 5 cm thicker, so clean-up rightly lifts it.
      `${RENDER} --cleanup none --rig ${sharedPath(`rig-cases/${name}.glb`)} ${sharedPath("rig-cases/walk.bvh")}`,
    );
    return readJson(folder, "renders/walk/joints.json").world;
  });
  assertClose(plain[0][0][1], 0.93, 0.03, "the hips' height");
  for (const world of others) assertClose(world.flat(2), plain.flat(2), 1e-3);
});
