import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { MarrowError } from "marrow-motion";
import { save } from "marrow-motion/io";
import { planScene, renderScene } from "marrow-motion/node";
import { encodePng, init } from "marrow-motion/render";
import { init as initTools, sampleWalkBvh } from "marrow-motion/tools";

import { seededRandom } from "../support/assertions.mjs";
import { folderWith, runMarrow } from "../support/environment.mjs";
import { decodePng, readFrame } from "../support/images.mjs";
import { readJson } from "../support/rendering.mjs";
import { texturedMannequin } from "../support/textured-character.mjs";

await Promise.all([init(), initTools()]);
const plain = (...rgb) =>
  encodePng({
    width: 2,
    height: 2,
    channels: 3,
    data: Uint8Array.from([...rgb, ...rgb, ...rgb, ...rgb]),
  });
const SCENE = {
  characters: [
    { motion: "motions", rig: "hero.glb", phase: { range: [0, 1] } },
    { motion: "motions\\walk.bvh", count: [0, 1, 2], transform: { yawDeg: { range: [0, 360] } } },
  ],
  width: { range: [90, 120] },
  height: 80,
  frames: 2,
  video: false,
  variants: ["textured"],
  extras: ["coco", "instances", "visibility", "flow"],
  background: ["rooms", { range: ["#000000", "#00ff00"] }],
  azimuthDeg: [0, 90],
};
const FILES = {
  "set.json": `\uFEFF${JSON.stringify(SCENE)}`,
  "motions/walk.bvh": sampleWalkBvh(),
  "hero.glb": await save({ character: texturedMannequin() }, "glb"),
  "rooms/red.png": plain(255, 0, 0),
  "rooms/blue.PNG": plain(0, 0, 255),
  "rooms/notes.txt": "",
};

/** Every file's content, but for when it was made and where its scene lay. */
function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => /\.\w+$/.test(name));
  const read = (name) =>
    name.endsWith("meta.json")
      ? { ...readJson(folder, name), createdAt: 0, source: 0 }
      : readFileSync(join(folder, name), "base64");
  return Object.fromEntries(files.map((name) => [name, read(name)]));
}

/** A COCO mask by rows, read as its format's description says. */
function maskOf({ size: [height, width], counts }) {
  const runs = [];
  for (const letters of counts.match(/[P-o]*[0-O]/g)) {
    const digits = [...letters].map((letter) => (letter.charCodeAt(0) - 48) % 32);
    const value =
      digits.reduceRight((sum, digit) => sum * 32 + digit) -
      (digits.at(-1) >= 16 ? 32 ** digits.length : 0);
    runs.push(value + (runs.length > 2 ? runs.at(-2) : 0));
  }
  const byColumn = runs.flatMap((run, index) => Array(run).fill(index % 2));
  assert.equal(byColumn.length, width * height);
  return byColumn.map((_, at) => byColumn[(at % width) * height + Math.floor(at / width)]);
}

test("a set is the same on any number of machines, and resumes", async (t) => {
  const [one, many] = [folderWith(t, FILES), folderWith(t, FILES)];
  const whole = await renderScene(join(one, "set.json"), {
    out: join(one, "out"),
    count: 6,
    seed: 3,
    workers: 2,
  });
  assert.deepEqual(
    whole.map(({ status }) => status),
    Array(6).fill("rendered"),
  );
  const run = (...flags) =>
    runMarrow(
      many,
      "render",
      "--scene",
      "set.json",
      "--out",
      "out",
      "--count",
      "6",
      "--workers",
      "1",
      ...flags,
    );
  assert.equal(run("--seed", "3", "--shard", "2/2").status, 0);
  assert.deepEqual(readdirSync(join(many, "out/set-3")), ["000001", "000003", "000005"]);
  assert.equal(run("--seed", "3", "--shard", "1/2").status, 0);
  const expected = contentsOf(join(one, "out/set-3"));
  assert.ok("coco.json" in expected);
  assert.deepEqual(contentsOf(join(many, "out/set-3")), expected);

  rmSync(join(many, "out/set-3/000004/flow/000000.flo"));
  assert.equal(run("--seed", "3").stdout.match(/skipped/g).length, 5);
  assert.equal(run("--seed", "4", "--shard", "1/6").status, 0);
  assert.deepEqual(contentsOf(join(many, "out/set-3")), expected);
  const drawn = (set, name) => readJson(many, "out", set, name, "meta.json").sample.values;
  assert.notDeepEqual(drawn("set-4", "000000"), drawn("set-3", "000000"));

  writeFileSync(join(many, "out/set-3/coco.json"), '{"mine": true}');
  assert.match(run("--seed", "3").stderr, /coco\.json exists/);
  assert.deepEqual(readJson(many, "out/set-3/coco.json"), { mine: true });
});

test("a set's COCO labels are those of its pictures", async (t) => {
  const folder = folderWith(t, FILES);
  await renderScene(join(folder, "set.json"), { out: folder, count: 10, workers: 1 });
  const set = join(folder, "set-0");
  const { images, annotations, categories } = readJson(set, "coco.json");
  assert.deepEqual(
    images.map(({ id }) => id),
    Array.from({ length: 20 }, (_, i) => i + 1),
  );
  assert.equal(new Set(annotations.map(({ id }) => id)).size, annotations.length);
  assert.ok(annotations.some(({ instance }) => instance === 3));
  const corners = new Set();
  for (const {
    image_id: id,
    instance,
    segmentation,
    area,
    bbox,
    keypoints,
    num_keypoints: labelled,
  } of annotations) {
    const { file_name: file, width, height } = images[id - 1];
    const picture = decodePng(readFileSync(join(set, file)));
    assert.deepEqual([picture.width, picture.height, width % 2], [width, height, 0]);
    corners.add(String(picture.data.subarray(0, 3)));
    const [sample, frame, suffix] = [
      join(set, file.slice(0, 6)),
      (id - 1) % 2,
      instance > 1 ? instance : "",
    ];
    const mask = [...readFrame(join(sample, "instances"), frame).data].map((label) =>
      Number(label === instance),
    );
    assert.deepEqual(maskOf(segmentation), mask);
    const pixels = [...mask.keys()].filter((at) => mask[at]);
    const [xs, ys] = [pixels.map((at) => at % width), pixels.map((at) => Math.floor(at / width))];
    const left = Math.min(...xs);
    assert.deepEqual(
      [area, ...bbox],
      [pixels.length, left, ys[0], Math.max(...xs) + 1 - left, ys.at(-1) + 1 - ys[0]],
    );
    const { joints, visibility } = readJson(sample, `visibility${suffix}.json`);
    const [wrist, at] = [
      joints.indexOf("LeftHand"),
      categories[0].keypoints.indexOf("left_wrist") * 3,
    ];
    const [u, v] = readJson(sample, `joints${suffix}.json`).uv[frame][wrist];
    assert.ok(Math.hypot(keypoints[at] - u, keypoints[at + 1] - v) < 0.01);
    assert.deepEqual(
      [at, keypoints[at + 2], keypoints.length, labelled],
      [27, visibility[frame][wrist], 51, 12],
    );
  }
  assert.ok(
    corners.has("255,0,0") && corners.has("0,0,255") && corners.size > 2,
    [...corners].join(" "),
  );
});

test("characters hide one another, and stand apart unless they are placed", async (t) => {
  const folder = folderWith(t, FILES);
  const motion = join(folder, "motions/walk.bvh");
  const cameraPath = [{ time: 0, position: [0, 1, 5], target: [0, 1, 0] }];
  const draw = async (...characters) => {
    const scene = {
      characters,
      cameraPath,
      frames: 1,
      width: 300,
      height: 300,
      extras: ["instances", "depth", "visibility"],
    };
    return (await renderScene(scene, { out: folder, video: false, workers: 1 }))[0].folder;
  };
  const [back, front] = [{ motion }, { motion, transform: { offsetX: 0.05, offsetZ: 1 } }];
  const folders = [await draw(back, front), await draw(back), await draw(front)];
  const [both, far, near] = folders.map((each) => readFrame(join(each, "instances"), 0).data);
  assert.ok(far.filter((shown, at) => shown && near[at]).length > 1000);
  // Where two edges cross a pixel, their samples may add up to half of it.
  assert.ok(
    both.filter((label, at) => label !== (near[at] ? 2 : far[at]) && label !== 2).length < 10,
  );
  const hips = (each, file) => readJson(each, file).visibility[0][0];
  assert.deepEqual(
    [
      hips(folders[0], "visibility.json"),
      hips(folders[0], "visibility2.json"),
      hips(folders[1], "visibility.json"),
    ],
    [1, 2, 2],
  );

  const crowd = await draw({ motion, count: 3 });
  const xs = ["", 2, 3]
    .map((n) => readJson(crowd, `joints${n}.json`).world[0][0][0])
    .sort((a, b) => a - b);
  assert.ok(xs[1] - xs[0] > 0.7 && xs[2] - xs[1] > 0.7 && xs[2] - xs[0] < 3, String(xs));
});

test("a bad scene is refused with its cause before any work, and a bad sample fails alone", async (t) => {
  const folder = folderWith(t, { ...FILES, "broken.bvh": "HIERARCHY", "cut.json": "{" });
  const [out, motion] = [join(folder, "out"), join(folder, "motions/walk.bvh")];
  const characters = [{ motion }];
  for (const [scene, message] of [
    [join(folder, "cut.json"), /cut\.json: this is not a scene/],
    [{}, /characters must be a list/],
    [{ characters, widht: 5 }, /"widht".*width/],
    [{ characters, fps: [] }, /fps must be a list with something/],
    [{ characters, fMm: { range: [1] } }, /fMm\.range must be two numbers/],
    [{ characters, light: { elevationDeg: [45, 45, 45, 100] } }, /sample \d+: light\.elevationDeg/],
    [{ characters, background: join(folder, "motions") }, /holds no background/],
    [{ characters: [{ motion, count: 33 }] }, /count/],
    [{ characters, follow: true, cameraPath: [] }, /only one of/],
  ]) {
    await assert.rejects(renderScene(scene, { out, count: 40 }), { code: "bad-scene", message });
  }
  assert.ok(!existsSync(out));
  const scene = {
    characters: [{ motion: [motion, join(folder, "broken.bvh")] }],
    frames: 1,
    width: 16,
    height: 16,
  };
  const results = await renderScene(scene, { out, count: 8, video: false, workers: 1 });
  assert.deepEqual(new Set(results.map(({ status }) => status)), new Set(["rendered", "failed"]));
});

test("any change to a scene's values gives a plan or a MarrowError", async (t) => {
  const folder = folderWith(t, FILES);
  const random = seededRandom(5);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const scraps = [
    null,
    true,
    -1,
    0.5,
    1e300,
    "",
    "#",
    "x",
    [],
    [[]],
    [null],
    {},
    { range: 1 },
    { range: ["#000", 1] },
    { range: [1e308, -1e308] },
  ];
  const changed = (value) => {
    if (typeof value !== "object" || value === null || random() < 0.15)
      return pick([...scraps, [value], { range: [value, value] }]);
    const key =
      pick([
        ...Object.keys(value),
        ...(Array.isArray(value)
          ? []
          : [
              pick([
                "light",
                "source",
                "hide",
                "cameraPath",
                "floor",
                "box",
                "rigBoneMap",
                "__proto__",
              ]),
            ]),
      ]) ?? 0;
    return Array.isArray(value)
      ? Object.assign([...value], { [key]: changed(value[key]) })
      : { ...value, [key]: changed(value[key]) };
  };
  let planned = 0;
  for (let round = 0; round < 1000; round++) {
    const text = JSON.stringify(changed(round % 2 ? SCENE : changed(SCENE)));
    writeFileSync(join(folder, "set.json"), text);
    await planScene(join(folder, "set.json"), { out: folder }).then(
      () => planned++,
      (error) =>
        assert.ok(
          error instanceof MarrowError && error.code !== "internal",
          `${error.stack} for ${text}`,
        ),
    );
  }
  assert.ok(planned > 50 && planned < 900, String(planned));
});
