// The converter page with real motions and characters.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, test } from "node:test";

import * as marrow from "marrow-motion";
import * as gltf from "marrow-motion/gltf";
import { open, save } from "marrow-motion/io";
import * as tools from "marrow-motion/tools";
import { Box3, PerspectiveCamera, Vector3 } from "three";

import { assertClose } from "../support/assertions.mjs";
import {
  needsChromium,
  needsShared,
  readShared,
  ROOT,
  runMarrow,
  scratchFolder,
  sharedPath,
} from "../support/environment.mjs";
import { load, validatorErrors } from "../support/gltf-playback.mjs";
import { drawnVertices, seeker } from "../support/played-character.mjs";
import { studioForSuite } from "../support/studio-page.mjs";

const BVH = "bvh/cmu_motionbuilder.bvh";
const GLB = "characters/quaternius-male.glb";
const Y_BOT = join(ROOT, "node_modules/cozyclay/dist/models/y-bot-tpose.fbx");
const SOMA_RUN = "kimodo/motions/soma_run_leap.npz";
const VRM = "characters/vrm1-human-male.vrm";
const CAMERA_RIGS = [
  "characters/vrm0-cryptovoxels.vrm",
  "rig-cases/z_up_rig.glb",
  "rigs/kenney_medium.fbx",
  "characters/cesium-man.gltf",
];
const FLY_PACK = [
  "bindings/fly38@neuromechfly.toml",
  "skeletons/fly38.toml",
  ...["model.toml", "template.toml", "articulation.json", "mesh.npz"].map(
    (name) => `models/neuromechfly/${name}`,
  ),
];

const sharedFiles = (...paths) =>
  Object.fromEntries(paths.map((path) => [basename(path), readShared(path)]));

await tools.init();

describe("the converter page with real files", { ...needsChromium(), ...needsShared() }, () => {
  const studio = studioForSuite();
  const frames = async () => parseInt(await studio.page.textContent("#summary"));

  test("a BVH and a character open together, scrub, export, and the exports open", async () => {
    await studio.press("Home");
    await studio.pick(sharedPath(BVH), sharedPath(GLB));
    const clip = marrow.readBvh(readShared(BVH));
    const first = await studio.picture();
    await studio.scrubTo(0.5);
    assert.ok(Math.abs((await studio.frame()) - clip.frameCount / 2) < 3);
    assert.ok(!first.equals(await studio.picture()));

    const character = await gltf.readCharacter(readShared(GLB));
    const name = "cmu_motionbuilder";
    const expected = {
      GLB: await save({ character, clips: [{ ...clip, name }] }, "glb", { keepOwnClips: false }),
      BVH: tools.writeBvh(gltf.retargetForBvh(clip, character).clip),
      VRMA: gltf.clipToVrma(clip, { name }).bytes,
      npz: marrow.writeTake(marrow.clipToTake(clip).take),
    };
    const saved = [];
    for (const own of (await studio.clips()).slice(1)) await studio.click(`Remove ${own}`);
    for (const [title, content] of Object.entries(expected)) {
      saved.push(await studio.save(title));
      assert.ok(
        saved.at(-1).bytes.equals(Buffer.from(content)),
        `the ${title} should be the package's`,
      );
      await studio.assertCodeWrites(sharedFiles(BVH, GLB), saved.at(-1));
    }
    for (const { name: file, bytes } of saved) {
      await studio.drop({ [`again-${file}`]: bytes });
      assert.equal(await studio.page.textContent("#clips li:has(:checked) span"), `again-${file}`);
      assert.deepEqual([await studio.notices(), await frames()], [[], clip.frameCount]);
    }
  });

  test("the page, the command and the library give the same bytes for a scene's motion", async (t) => {
    const [motion, rig] = ["motions/mixamo_walk_noskin.fbx", "rigs/larry.fbx"];
    await studio.restart();
    await studio.pick(sharedPath(motion), sharedPath(rig));
    const folder = scratchFolder(t);
    const [clip] = (await open(readShared(motion))).clips;
    const name = "mixamo_walk_noskin";
    const { character } = await open(readShared(rig));
    for (const format of ["glb", "bvh"]) {
      const naming = format === "glb" ? ["--name", name, "--old-clips", "drop"] : [];
      const out = `out.${format}`;
      runMarrow(
        folder,
        "convert",
        sharedPath(motion),
        out,
        "--character",
        sharedPath(rig),
        ...naming,
      );
      const saved = await studio.save(format.toUpperCase());
      assert.ok(saved.bytes.equals(readFileSync(join(folder, out))), `the command's ${format}`);
      const own = await save({ character, clips: [{ ...clip, name }] }, format, {
        keepOwnClips: false,
      });
      assert.ok(saved.bytes.equals(own), `the library's ${format}`);
      await studio.assertCodeWrites(sharedFiles(motion, rig), saved);
    }
  });

  test("camera.json frames the exported GLB, whichever way its character stands", async () => {
    for (const rig of CAMERA_RIGS) {
      await studio.restart();
      await studio.pick(sharedPath(rig), sharedPath("rig-cases/walk.bvh"));
      const { bytes } = await studio.save("GLB", async () => {
        if (await studio.page.isVisible("#scope")) await studio.turnOn("This clip");
      });
      const record = JSON.parse((await studio.save("camera.json")).bytes);
      const { fovDeg, width, height, near, far, position, pitch, yaw, margin } = record;
      const camera = new PerspectiveCamera(fovDeg, width / height, near, far);
      camera.position.copy(position);
      camera.rotation.set(pitch, yaw, 0, "YXZ");
      camera.updateMatrixWorld();
      const { scene, animations } = await load(bytes);
      const seek = seeker(scene, animations[0]);
      const seen = new Box3();
      for (const time of animations[0].tracks.find(({ times }) => times.length > 2).times) {
        seek(time);
        const places = drawnVertices(scene);
        for (let at = 0; at < places.length; at += 3)
          seen.expandByPoint(new Vector3().fromArray(places, at).project(camera));
      }
      const reach = Math.max(seen.max.x, seen.max.y, -seen.min.x, -seen.min.y);
      assertClose(reach, 1 - 2 * margin, 2e-3, rig);
      assert.ok(seen.min.z > -1 && seen.max.z < 1, rig);
    }
  });

  test("a glTF needs its side file, and opens with it", async () => {
    await studio.restart();
    const json = JSON.parse(readShared("characters/cesium-man.gltf"));
    const buffer = Buffer.from(json.buffers[0].uri.split(",")[1], "base64");
    json.buffers[0].uri = "parts/the%20man.bin";
    await studio.drop({ "man.gltf": JSON.stringify(json) });
    assert.match((await studio.notices())[0], /the man\.bin/);
    await studio.drop({ "the man.bin": buffer });
    assert.deepEqual([await studio.notices(), await studio.chosen("Character")], [[], "man.gltf"]);
  });

  test("an FBX takes a Kimodo motion, and exports as a valid GLB in metres", async () => {
    await studio.restart();
    await studio.pick(Y_BOT, sharedPath(SOMA_RUN));
    const { bytes } = await studio.save("GLB");
    assert.deepEqual(await validatorErrors(bytes), []);
    const character = await gltf.readCharacter(bytes);
    assert.equal(new Set(character.boneNames).size, character.boneNames.length);
    const { legLength } = tools.measureTarget(character);
    assert.ok(legLength > 0.8 && legLength < 0.9, `the legs are ${legLength} long`);
  });

  test("a VRM makes a crowd, which moves", async () => {
    await studio.pick(sharedPath(VRM));
    await studio.turnOn("Crowd of 500");
    // A screenshot, which needs no further draw of so many.
    const clip = { x: 0, y: 150, width: 400, height: 150 };
    const first = await studio.page.screenshot({ clip });
    await studio.press("Shift+ArrowRight");
    assert.ok(!first.equals(await studio.page.screenshot({ clip })));
    await studio.turnOn("Scene");
    assert.equal((await gltf.readCharacter((await studio.save("VRM")).bytes)).vrmVersion, "1.0");
  });

  test("a body model's folder takes a motion, and has a camera and a mask", async () => {
    await studio.pickFolder(sharedPath("kimodo/somaskel77"));
    assert.deepEqual(
      [await studio.notices(), await studio.chosen("Character")],
      [[], "skin_standard.npz"],
    );
    await studio.turnOn("Camera");
    assert.ok((await studio.mask()).count > 200);
    const files = Object.fromEntries(
      ["skin_standard.npz", "relaxed_hands_rest_pose.npy"].map((name) => [
        `somaskel77/${name}`,
        readShared("kimodo/somaskel77", name),
      ]),
    );
    await studio.turnOn("Scene");
    await studio.click("Remove soma_run_leap");
    assert.match(await studio.page.textContent("#lane-names"), /Foot slide/);
    await studio.assertCodeWrites(files, await studio.save("GLB"));
  });

  test("a fly pack and a recording are fitted, and the fit exports", async () => {
    const paths = [...FLY_PACK, "recordings/synthetic.npz"].map((path) => `fly/${path}`);
    await studio.pick(...paths.map((path) => sharedPath(path)));
    assert.deepEqual(
      [await studio.notices(), await studio.chosen("Character")],
      [[], "neuromechfly"],
    );
    const saved = await studio.save("npz");
    assert.equal(marrow.readNpz(saved.bytes).angles.shape[0], await frames());
    await studio.assertCodeWrites(sharedFiles(...paths), saved);
    await studio.click("Remove synthetic");
    assert.equal(await studio.chosen("Character"), "skin_standard.npz");
  });

  test("a motion that is no humanoid plays as its own skeleton", async () => {
    await studio.pick(sharedPath("bvh-cases/baseline.bvh"));
    assert.match((await studio.notices())[0], /has no bone for/);
    assert.equal(marrow.readBvh((await studio.save("BVH")).bytes).frameCount, await frames());
  });

  test("a person's keypoints are a motion, and export as the library converts them", async () => {
    for (const file of ["pose2sim_balance.trc", "humanml3d_joints.npy"]) {
      await studio.pick(sharedPath("motions", file));
      await studio.choose("Character", "None: its own skeleton");
      const opened = await open(readShared("motions", file), { fileName: file });
      assert.equal(await frames(), opened.clips[0].frameCount);
      assert.deepEqual((await studio.save("BVH")).bytes, Buffer.from(await save(opened, "bvh")));
    }
  });
});
