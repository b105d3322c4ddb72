// The converter page's list of clips, and the files that it opens them from.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";

import * as marrow from "marrow-motion";
import { open, save } from "marrow-motion/io";
import { init as initRender } from "marrow-motion/render";
import * as tools from "marrow-motion/tools";

import { assertBelow } from "../support/assertions.mjs";
import {
  folderWith,
  needsChromium,
  needsNumpy,
  PYTHON,
  runMarrow,
} from "../support/environment.mjs";
import { generatedCharacter, packGlb, unpackGlb } from "../support/generated-character.mjs";
import { load } from "../support/gltf-playback.mjs";
import { solidKtx2 } from "../support/ktx2.mjs";
import { lose, madeUpRecording, packFiles, POINT_NAMES } from "../support/made-up-pack.mjs";
import { studioForSuite } from "../support/studio-page.mjs";
import { texturedMannequin } from "../support/textured-character.mjs";

await Promise.all([tools.init(), initRender()]);
const WALK = tools.sampleWalkBvh();
const HERO = await save({ character: tools.mannequin() }, "glb");
const FILES = { "hero.glb": HERO, "a.bvh": WALK, "b.bvh": WALK, "c.bvh": WALK };

/** How many of the stage's pixels are plainly green. */
async function greenPixels(url) {
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  return data.filter(
    (green, at) => at % 4 === 1 && green > 60 + Math.max(data[at - 1], data[at + 1]),
  ).length;
}

describe("the converter page's clips", needsChromium(), () => {
  const studio = studioForSuite();

  test("each is renamed, trimmed and edited alone, and all export as the command's set", async (t) => {
    const { page } = studio;
    await studio.drop(FILES);
    assert.deepEqual(await studio.clips(), ["a", "b", "c"]);
    await studio.type("Name", "b");
    assert.match((await studio.notices())[0], /a name of its own/);
    await studio.type("Name", 'Walk "on"');
    await studio.tick("Loop");
    await studio.choose("Travel", "In place");
    assert.match(
      await page.textContent("#edit-note"),
      /cycle is frames \d+ to \d+\. Move it at 1\./,
    );
    await studio.click("Remove b");
    await studio.turnOn("c");
    await studio.tick("Mirror");
    await studio.type("First frame to keep", 30);
    const { x, y, width } = await page.locator("#trim-end").boundingBox();
    await page.mouse.move(x + width - 7, y + 10);
    await page.mouse.down();
    await page.mouse.move(x + 7 + ((width - 14) * 89) / 119, y + 10, { steps: 3 });
    await page.mouse.up();
    await studio.settled();
    assert.deepEqual([await page.inputValue("#last-frame"), await studio.frame()], ["89", 89]);
    // Playing leaves the trim where it is.
    await studio.press(" ", "Home");
    assert.equal(await studio.frame(), 30);

    const set = [
      { file: "a.bvh", name: 'Walk "on"', loop: true, inPlace: true },
      { file: "c.bvh", start: 1, end: 3, mirror: true },
    ];
    const folder = folderWith(t, { ...FILES, "set.json": JSON.stringify(set) });
    const sizes = [];
    for (const [format, ...flags] of [["fbx"], ["glb"], ["glb", "--compress"]]) {
      const saved = await studio.save(format.toUpperCase(), async () => {
        await studio.tick("Compress", flags.length > 0);
        await page.waitForFunction(() =>
          /\d/.test(document.querySelector("#size-fbx").textContent),
        );
        sizes.push(await page.textContent(`#size-${format}`));
      });
      const [size, unit] = sizes.at(-1).split(" ");
      assertBelow(Math.abs(saved.bytes.length / 1e3 - size.replace(",", "")), 1, unit);
      assert.equal(saved.name, `hero-clips.${format}`);
      runMarrow(
        folder,
        ..."convert --set set.json --character hero.glb --out".split(" "),
        saved.name,
        ...flags,
      );
      assert.ok(
        saved.bytes.equals(readFileSync(join(folder, saved.name))),
        `the command's ${format}`,
      );
      await studio.assertCodeWrites(FILES, saved);
    }
    assert.notEqual(sizes[1], sizes[2]);
  });

  test("a clip keeps its corrections while another is chosen, and they reach the set", async () => {
    await studio.turnOn("None");
    await studio.type("Frame rate", 60);
    await studio.turnOn('Walk "on"');
    assert.equal(await studio.page.inputValue("#fps"), "");
    assert.ok(await studio.page.isChecked('[name=cleanup][value="body"]'));
    const all = await studio.save("GLB", () => studio.tick("Compress", false));
    await studio.assertCodeWrites(FILES, all);
    await studio.turnOn("c");
    assert.equal(await studio.page.inputValue("#fps"), "60");
    const one = await studio.save("GLB", () => studio.turnOn("This clip"));
    const [[, inSet], [alone]] = [
      (await load(all.bytes)).animations,
      (await load(one.bytes)).animations,
    ];
    assertBelow(Math.abs(inSet.duration - 59 / 60), 1e-6);
    const { character } = await open(HERO);
    const part = marrow.trimClip((await open(WALK, { fps: 60 })).clips[0], {
      start: 0.5,
      end: 1.5,
    });
    const expected = await save({ character, clips: [{ ...part, name: "c" }] }, "glb", {
      cleanup: "none",
      mirror: true,
    });
    assert.ok(one.bytes.equals(expected));
    const thigh = ({ tracks }) =>
      tracks.find(({ name }) => /LeftUpLeg.quaternion/.test(name)).values;
    assert.deepEqual(thigh(inSet), thigh(alone));
  });

  test("with the last clip removed, the built-in walk is back", async () => {
    await studio.click("Remove c");
    await studio.click('Remove Walk "on"');
    assert.deepEqual([await studio.clips(), await studio.notices()], [["walk"], []]);
  });

  test("a character's own poses are not listed, and are not lost", async () => {
    const [walk] = (await open(WALK)).clips;
    const clips = [
      { ...marrow.sliceClip(walk, 9, 10), name: "Sit" },
      { ...walk, name: "Own" },
    ];
    const files = {
      "posed.glb": await save({ character: tools.mannequin(), clips }, "glb"),
      "a.bvh": WALK,
    };
    await studio.restart();
    await studio.drop(files);
    assert.deepEqual(await studio.clips(), ["Own", "a"]);
    await studio.click("Remove Own");
    const saved = await studio.save("GLB");
    assert.deepEqual(
      (await load(saved.bytes)).animations.map(({ name }) => name),
      ["Sit", "a"],
    );
    await studio.assertCodeWrites(files, saved);
    await studio.restart();
  });

  test("a zip of BVH files opens as its clips", needsNumpy(), async (t) => {
    const folder = folderWith(t, { "run.bvh": WALK, "jump.bvh": WALK, "readme.txt": "hello" });
    const zip = "-m zipfile -c pack.zip run.bvh jump.bvh readme.txt";
    execFileSync(PYTHON, zip.split(" "), { cwd: folder });
    await studio.pick(join(folder, "pack.zip"));
    assert.deepEqual([await studio.clips(), await studio.notices()], [["jump", "run"], []]);
  });

  test("a file in another encoding is offered a menu, and no flag", async () => {
    await studio.drop({ "old.bvh": Buffer.from(WALK.replace("Head", "T\xeate"), "latin1") });
    assert.match((await studio.notices())[0], /not UTF-8[^]* in the menu\.$/);
    await studio.page.selectOption("#notices select", "windows-1252");
    await studio.settled();
    assert.deepEqual([await studio.clip(), await studio.notices()], ["old", []]);
  });

  test("a Draco mesh and a KTX2 texture are drawn, and a damaged one is explained", async () => {
    await studio.restart();
    const pictures = [];
    for (const draco of [false, true]) {
      await studio.drop({ [`${draco}.glb`]: packGlb(generatedCharacter({ draco })) });
      await studio.turnOn("Camera");
      pictures.push((await studio.mask()).count);
      await studio.turnOn("Scene");
    }
    assert.ok(pictures[0] > 50);
    assert.equal(pictures[1], pictures[0]);

    const { json, binary } = unpackGlb(
      Buffer.from(await save({ character: texturedMannequin() }, "glb")),
    );
    const green = async () => studio.page.evaluate(greenPixels, String(await studio.picture()));
    assert.equal(await green(), 0);
    json.extensionsUsed = json.extensionsRequired = ["KHR_texture_basisu"];
    json.textures = [{ extensions: { KHR_texture_basisu: { source: 0 } } }];
    json.images = [
      {
        uri: `data:image/ktx2;base64,${Buffer.from(solidKtx2(0, 255, 0)).toString("base64")}`,
        mimeType: "image/ktx2",
      },
    ];
    await studio.drop({ "green.glb": packGlb({ json, binary }) });
    assert.deepEqual(await studio.notices(), []);
    assert.ok((await green()) > 1000);

    json.materials[0].pbrMetallicRoughness.baseColorTexture.index = 7;
    await studio.drop({ "broken.glb": packGlb({ json, binary }) });
    assert.match((await studio.notices())[0], /broken\.glb.*is damaged, and cannot be drawn/);
  });

  test("a fly pack adds up from files picked in turn, and a recording keeps its rate and its gaps", async () => {
    const files = Object.fromEntries(
      Object.entries(packFiles()).map(([path, bytes]) => [path.split("/").pop(), bytes]),
    );
    for (const [name, bytes] of Object.entries(files)) await studio.drop({ [name]: bytes });
    assert.match((await studio.notices()).join(), /^[^,]*Open a recording of them\.$/);
    const recording = madeUpRecording();
    lose(recording, POINT_NAMES, [0]);
    const pts3d = { data: recording.points, shape: [recording.frameCount, POINT_NAMES.length, 3] };
    const npz = marrow.writeNpz({ pts3d, fps: { data: Float64Array.of(100), shape: [] } });
    await studio.drop({ "fly.npz": npz });
    assert.match(await studio.page.textContent("#summary"), /100 fps/);
    assert.doesNotMatch(await studio.page.textContent("#warnings"), /frame rate/);
    assert.match(await studio.page.textContent("#lane-names"), /no points/);
    const saved = await studio.save("npz");
    assert.equal(marrow.readNpz(saved.bytes).fps.data[0], 100);
    await studio.assertCodeWrites({ ...files, "fly.npz": npz }, saved);
  });
});
