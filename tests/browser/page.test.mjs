// The converter page, as built, with only the package's own mannequin and walk.
import assert from "node:assert/strict";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";

import * as marrow from "marrow-motion";
import { readCharacter } from "marrow-motion/gltf";
import * as tools from "marrow-motion/tools";

import { assertBelow, assertClose } from "../support/assertions.mjs";
import { repeated } from "../support/bvh-edits.mjs";
import { needsChromium, scratchFolder } from "../support/environment.mjs";
import { studioForSuite } from "../support/studio-page.mjs";

await tools.init();
const WALK = tools.sampleWalkBvh();

describe("the converter page", needsChromium(), () => {
  const studio = studioForSuite();

  test("opens with the mannequin walking, and loads nothing that it does not need", async () => {
    const { page } = studio;
    assert.equal(await studio.chosen("Character"), "Mannequin");
    await page.waitForFunction(() => document.querySelector("#frame").textContent !== "0");
    await studio.press("Home");
    const loaded = await page.evaluate(() =>
      performance.getEntriesByType("resource").map(({ name }) => name),
    );
    assert.deepEqual(
      loaded.filter(
        (url) =>
          !url.startsWith(`${studio.origin}/site/`) ||
          /\/(load-gltf|gltf|render|body|ik)-/.test(url),
      ),
      [],
    );
    const policy = await page.getAttribute("[http-equiv=Content-Security-Policy]", "content");
    assert.match(policy, /default-src 'none'; script-src 'self' 'wasm-unsafe-eval';/);
  });

  test("every control has a name, and a phone shows the stage either way up", async () => {
    const { page } = studio;
    const nameless = await page.$$eval("button, input, select", (controls) =>
      controls
        .filter(
          (c) =>
            !(
              c.ariaLabel ||
              c.labels[0]?.textContent.trim() ||
              (c.matches("button") && c.textContent.trim())
            ),
        )
        .map((c) => c.outerHTML),
    );
    assert.deepEqual(nameless, []);
    const size = page.viewportSize();
    const boxOf = (selector) => page.locator(selector).boundingBox();
    await page.setViewportSize({ width: 844, height: 390 });
    assert.ok((await boxOf("#scene")).height > 260);
    await page.setViewportSize({ width: 320, height: 640 });
    for (const tab of ["Bones", "Code", "Set-up", "Lens"]) {
      await studio.turnOn(tab);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, tab);
    }
    await page.locator("#margin").scrollIntoViewIfNeeded();
    const [stage, slider] = [await boxOf("#scene"), await boxOf("#margin")];
    assert.ok(
      stage.y >= 0 && slider.y >= stage.y + stage.height,
      "a slider leaves the picture in view",
    );
    await studio.turnOn("Set-up");
    await page.setViewportSize(size);
  });

  test("steps, scrubs, orbits and stops at the end, by keyboard and mouse", async () => {
    const { page } = studio;
    await studio.press("Home", "Shift+ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft");
    assert.equal(await studio.frame(), 11);
    await page.getByRole("checkbox", { name: "Follow" }).uncheck();
    const still = await studio.picture();
    await studio.press("ArrowRight", "ArrowLeft");
    assert.ok(still.equals(await studio.picture()), "one frame should give one picture");
    for (const key of ["d", "b", "k"]) {
      const last = await studio.picture();
      await studio.press(key);
      assert.ok(!last.equals(await studio.picture()), `${key} should change the picture`);
    }
    await studio.press("b", "k", "f");
    await studio.scrubTo(0.75);
    assertBelow(Math.abs((await studio.frame()) - 0.75 * 119), 1.5);
    await studio.press("l", ".", " ");
    // The last frame has its own time on screen before playing stops.
    await page.waitForSelector('#play[aria-label="Play"]');
    assert.equal(await studio.frame(), 119);
    assert.equal(await studio.chosen("Speed"), "2×");
    await studio.press("l", ",", "Home");
  });

  test("corrections reach the export, and can be taken back", async () => {
    assert.equal(await studio.chosen("Units"), "Auto: centimetres");
    assert.equal(await studio.chosen("Rest pose"), "Auto: T-pose");
    await studio.choose("Rest pose", "use the first frame");
    assert.equal(await studio.chosen("Rest pose"), "frame 0: arms down");
    await studio.page.getByRole("button", { name: "Reset corrections" }).click();
    await studio.choose("Facing", "+X");
    await studio.turnOn("Bones");
    await studio.choose("Motion: head", "Neck");
    const { take } = marrow.clipToTake(marrow.readBvh(WALK), {
      facing: "+X",
      boneMap: { head: "mixamorig:Neck" },
    });
    assert.deepEqual(marrow.readTake((await studio.save("npz")).bytes).rotMats, take.rotMats);

    await studio.choose("Character: left hand", "Hips");
    const [fault] = await studio.notices();
    assert.match(fault, /left hand \("mixamorig:Hips"\) cannot be above left upper arm/);
    await studio.click("Export");
    await studio.page.locator("#size-glb", { hasText: "cannot be written" }).waitFor();
    await studio.page.getByRole("button", { name: /^GLB / }).click();
    await studio.settled();
    assert.deepEqual(await studio.notices(), [fault, fault.replace(/^walk/, "The export")]);
    await studio.page.getByRole("button", { name: "Reset the bone map" }).click();
    await studio.turnOn("Set-up");
    await studio.choose("Facing", "Auto");
    assert.deepEqual(await studio.notices(), []);
  });

  test("the fitted camera's mask is the body, inside the margin, and follows the playhead", async () => {
    await studio.turnOn("Camera");
    const first = await studio.mask();
    await studio.press("End");
    const last = await studio.mask();
    const camera = marrow.cameraFromRecord(String((await studio.save("camera.json")).bytes));
    assert.ok(first.count > 500 && last.count > first.count, "the walk comes toward the camera");
    assert.ok(last.top >= camera.height * camera.margin - 1);
    assert.ok(last.bottom <= camera.height * (1 - camera.margin) + 1);
    assert.ok(last.bottom - last.top > camera.height * 0.7);

    // From inside the page, so that it cannot come too late.
    await studio.page.evaluate(() => {
      document.querySelector("#fMm").dispatchEvent(new Event("input", { bubbles: true }));
      setTimeout(() => document.querySelector("#cancel").click());
    });
    await studio.settled();
    assert.equal(await studio.page.textContent("#camera-note"), "");
    assert.ok(await studio.page.isHidden("#gate"), "no camera is shown after Cancel");
    await studio.press("1", "Home");
  });

  test("a bad file gets its message, as text, and what was loaded stays", async () => {
    const markup = "<img src=x onerror=alert(1)>";
    await studio.drop({ [`${markup}.bvh`]: WALK.replace("mixamorig:Head", "<b>Head</b>") });
    assert.equal(await studio.clip(), markup);
    await studio.turnOn("Bones");
    assert.equal(await studio.chosen("Motion: head"), "<b>Head</b>");
    const picture = await studio.picture();

    await studio.drop({
      "cut.bvh": WALK.slice(0, -2000),
      [`${markup}.glb`]: "glTF",
      "a.fbx": "x",
      "notes.txt": "hello",
      "empty.npz": "",
    });
    const notices = await studio.notices();
    assert.equal(notices.length, 5);
    assert.match(notices[0], /^cut\.bvh.*cut off.*; Repair keeps/);
    assert.ok(notices[1].startsWith(markup));
    assert.equal(await studio.page.locator("img").count(), 1);
    assert.equal(await studio.clip(), markup);
    assert.ok(picture.equals(await studio.picture()));

    await studio.page.getByRole("button", { name: "Repair" }).click();
    await studio.settled();
    assert.equal(await studio.clip(), "cut");
  });

  test("a long file can be cancelled, and opens at the next try", async (t) => {
    const path = join(scratchFolder(t), "long.bvh");
    writeFileSync(path, repeated(WALK, 100));
    const shown = await studio.clip();
    // From inside the page, so that it cannot come too late.
    await studio.page.evaluate(() => {
      const label = document.querySelector("#busy-label");
      const watcher = new MutationObserver(() => {
        if (!label.textContent.includes("Retargeting")) return;
        watcher.disconnect();
        document.querySelector("#cancel").click();
      });
      watcher.observe(label, { childList: true });
    });
    await studio.pick(path);
    assert.deepEqual([await studio.clip(), await studio.notices()], [shown, []]);
    // The page keeps its own copy.
    truncateSync(path);
    await studio.turnOn("long");
    await studio.press("End");
    assert.deepEqual([await studio.frame(), await studio.notices()], [11_999, []]);
  });

  test("a zoomed timeline pans", async () => {
    const { page } = studio;
    const firstInView = async () => Number(await page.getAttribute("#scrub", "min"));
    await page.fill("#zoom", "1");
    await studio.settled();
    assert.equal(await firstInView(), 11_975);
    await page.fill("#pan", "500");
    await studio.settled();
    assert.equal(await firstInView(), 500);
    await page.hover("#scrub");
    await page.mouse.wheel(300, 0);
    await page.waitForFunction(() => document.querySelector("#scrub").min > 500);
  });

  test("after the mouse has used a menu, the keys still play", async () => {
    await studio.restart();
    await studio.page.click("#units");
    await studio.page.selectOption("#units", "in");
    await studio.page.keyboard.press("Escape");
    await studio.press("ArrowRight", "End", "ArrowLeft", "d", "ArrowDown");
    assert.deepEqual([await studio.frame(), await studio.chosen("Units")], [118, "inches"]);
  });

  test("a BVH of its own skeleton takes the corrected units and axes", async () => {
    await studio.choose("Character", "None: its own skeleton");
    await studio.choose("Up axis", "+Z");
    await studio.type("Floor height", 3);
    const saved = await studio.save("BVH");
    const places = marrow.jointPositions(marrow.readBvh(WALK));
    const inches = places.map((_, at) => [places[at], places[at + 1] - 3, -places[at - 1]][at % 3]);
    assertClose(
      marrow.jointPositions(marrow.readBvh(saved.bytes)),
      inches.map((value) => value * 2.54),
      1e-3,
    );
    await studio.assertCodeWrites({}, saved);
    await studio.restart();
  });

  test("a rig archive opens, exports as a GLB with its mesh, and the GLB opens", async () => {
    await studio.drop({ "rig.npz": tools.writeRigArchive(tools.mannequin()) });
    assert.equal(await studio.chosen("Character"), "rig.npz");
    const { name, bytes } = await studio.save("GLB");
    const { json } = (await readCharacter(bytes)).container;
    assert.deepEqual(
      [name, json.meshes.length, json.animations[0].name],
      ["rig-walk.glb", 1, "walk"],
    );
    await studio.drop({ [name]: bytes });
    assert.deepEqual(await studio.news(), [
      `${name}It brought a character and a clip. The character is still rig.npz.`,
    ]);
    assert.deepEqual(
      [await studio.clips(), await studio.chosen("Character")],
      [["walk"], "rig.npz"],
    );
    await studio.click("Use its character");
    assert.equal(await studio.chosen("Character"), name);
    assert.match(await studio.page.textContent("#summary"), /^120 frames/);
    await studio.assertCodeWrites({ [name]: bytes }, await studio.save("GLB"));
  });
});
