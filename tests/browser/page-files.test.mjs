// The Studio page with real motions and characters.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";

import * as marrow from "marrow-motion";
import * as gltf from "marrow-motion/gltf";
import * as tools from "marrow-motion/tools";

import {
  needsChromium,
  needsShared,
  readShared,
  ROOT,
  sharedPath,
} from "../support/environment.mjs";
import { studioForSuite } from "../support/studio-page.mjs";

const BVH = "bvh/cmu_motionbuilder.bvh";
const GLB = "characters/quaternius-male.glb";
const Y_BOT = join(ROOT, "node_modules/cozyclay/dist/models/y-bot-tpose.fbx");

await tools.init();

describe("the Studio page with real files", { ...needsChromium(), ...needsShared() }, () => {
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
    await studio.runSnippet(
      { "cmu_motionbuilder.bvh": readShared(BVH), "quaternius-male.glb": readShared(GLB) },
      "motion.tracks.length > 15",
    );

    const character = await gltf.readCharacter(readShared(GLB));
    const name = "cmu_motionbuilder";
    const expected = {
      GLB: gltf.writeCharacter(character, [{ ...marrow.retarget(clip, character), name }]),
      BVH: tools.writeBvh(gltf.retargetForBvh(clip, character).clip),
      VRMA: gltf.clipToVrma(clip, { name }).bytes,
      npz: marrow.writeTake(marrow.clipToTake(clip).take),
    };
    const saved = [];
    for (const [title, content] of Object.entries(expected)) {
      saved.push(await studio.save(title));
      assert.ok(
        saved.at(-1).bytes.equals(Buffer.from(content)),
        `the ${title} should be the package's`,
      );
    }
    for (const { name: file, bytes } of saved) {
      await studio.drop({ [`again-${file}`]: bytes });
      if (file.endsWith(".glb")) await studio.choose("Motion", `again-${file}: ${name}`);
      assert.ok((await studio.chosen("Motion")).startsWith(`again-${file}`));
      assert.deepEqual([await studio.notices(), await frames()], [[], clip.frameCount]);
    }
  });

  test("a glTF needs its side file, and opens with it", async () => {
    const json = JSON.parse(readShared("characters/cesium-man.gltf"));
    const buffer = Buffer.from(json.buffers[0].uri.split(",")[1], "base64");
    json.buffers[0].uri = "parts/the%20man.bin";
    await studio.drop({ "man.gltf": JSON.stringify(json) });
    assert.match((await studio.notices())[0], /the man\.bin/);
    await studio.drop({ "the man.bin": buffer, "man.gltf": JSON.stringify(json) });
    assert.deepEqual([await studio.notices(), await studio.chosen("Character")], [[], "man.gltf"]);
  });

  test("an FBX takes a Kimodo motion, and exports as a GLB in metres", async () => {
    await studio.pick(Y_BOT, sharedPath("kimodo/motions/soma_run_leap.npz"));
    const character = await gltf.readCharacter((await studio.save("GLB")).bytes);
    const { legLength } = tools.measureTarget(character);
    assert.ok(legLength > 0.8 && legLength < 0.9, `the legs are ${legLength} long`);
  });

  test("a VRM makes a crowd, which moves", async () => {
    await studio.pick(sharedPath("characters/vrm1-human-male.vrm"));
    await studio.turnOn("Crowd of 500");
    // A screenshot, which needs no further draw of so many.
    const clip = { x: 0, y: 150, width: 400, height: 150 };
    const first = await studio.page.screenshot({ clip });
    await studio.press("Shift+ArrowRight");
    assert.ok(!first.equals(await studio.page.screenshot({ clip })));
    const files = ["characters/vrm1-human-male.vrm", "kimodo/motions/soma_run_leap.npz"];
    await studio.runSnippet(
      Object.fromEntries(files.map((path) => [path.split("/").at(-1), readShared(path)])),
      "crowd.count === 500",
    );
    await studio.turnOn("Scene");
    assert.equal((await gltf.readCharacter((await studio.save("VRM")).bytes)).vrmVersion, "1.0");
  });

  test("a motion that is no humanoid plays as its own skeleton", async () => {
    await studio.pick(sharedPath("bvh-cases/baseline.bvh"));
    assert.match((await studio.notices())[0], /has no bone for/);
    assert.equal(marrow.readBvh((await studio.save("BVH")).bytes).frameCount, await frames());
  });
});
