// Draws the manual's sheet of a generated set, from characters and backgrounds that it makes.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { save } from "marrow-motion/io";
import { renderScene } from "marrow-motion/node";
import { BODY_PARTS, drawPoints, encodePng, init } from "marrow-motion/render";
import { init as initTools, sampleWalkBvh } from "marrow-motion/tools";

import { seededRandom } from "../tests/support/assertions.mjs";
import { ROOT } from "../tests/support/environment.mjs";
import { readFrame } from "../tests/support/images.mjs";
import { readJson } from "../tests/support/rendering.mjs";
import { texturedMannequin } from "../tests/support/textured-character.mjs";

await Promise.all([init(), initTools()]);
const [WIDTH, HEIGHT, COLUMNS, SAMPLES] = [280, 210, 4, 8];
const random = seededRandom(4);
const anyColour = (least) => [0, 1, 2].map(() => least + random() * (1 - least));
const painted = (width, height, colourAt) => ({
  ...{ width, height, channels: 3 },
  data: Uint8Array.from(
    Array.from({ length: width * height }, (_, at) =>
      colourAt(at % width, Math.floor(at / width), at),
    ).flat(),
  ),
});

function dressed() {
  const character = texturedMannequin();
  const [shirt, trousers, tone] = [
    anyColour(0.05),
    anyColour(0).map((value) => value / 3),
    0.3 + random() * 0.7,
  ];
  const { positions, colours } = character.mesh;
  for (let at = 0; at < positions.length; at += 3) {
    const isBare = positions[at + 1] > 1.56 || Math.abs(positions[at]) > 0.45;
    colours.set(
      isBare ? [tone, tone * 0.62, tone * 0.45] : positions[at + 1] > 1 ? shirt : trousers,
      at,
    );
  }
  const plaid = painted(64, 64, (x, y) =>
    Array(3).fill(255 - 35 * ((x >> 4) % 2) - 35 * ((y >> 4) % 2)),
  );
  return {
    ...character,
    materials: [{ name: "plaid", colour: [1, 1, 1, 1], colourMap: encodePng(plaid) }],
  };
}

const folder = mkdtempSync(join(tmpdir(), "marrow-"));
for (const name of ["rigs", "walls"]) mkdirSync(join(folder, name));
for (let i = 0; i < 6; i++) {
  writeFileSync(join(folder, `rigs/${i}.glb`), await save({ character: dressed() }, "glb"));
  const colour = anyColour(0.55);
  const brick = (x, y) => (y % 12 && (x + 14 * Math.floor(y / 12)) % 28 ? 235 : 180);
  writeFileSync(
    join(folder, `walls/${i}.png`),
    encodePng(painted(WIDTH, HEIGHT, (x, y) => colour.map((value) => value * brick(x, y)))),
  );
}
writeFileSync(join(folder, "walk.bvh"), sampleWalkBvh());
const between = (...range) => ({ range });
const transform = {
  yawDeg: between(-120, 120),
  offsetX: between(-1, 1),
  offsetZ: between(-1.5, 1.5),
};
const scene = {
  characters: [
    {
      motion: "walk.bvh",
      rig: "rigs",
      count: [1, 2, 3, 3],
      phase: between(0, 1),
      apart: true,
      transform,
    },
  ],
  ...{ width: WIDTH, height: HEIGHT, frames: 2, video: false, variants: ["textured"] },
  extras: ["coco", "instances", "parts", "flow"],
  background: ["walls", between("#90b0d0", "#f0f0ff")],
  floor: between("#909080", "#fff0e0"),
  light: {
    azimuthDeg: between(-90, 90),
    elevationDeg: between(30, 70),
    intensity: between(1, 2.5),
  },
  ...{ azimuthDeg: between(-50, 50), elevationDeg: between(0, 15), fMm: between(24, 60) },
};
writeFileSync(join(folder, "set.json"), JSON.stringify(scene));
const samples = (await renderScene(join(folder, "set.json"), { out: folder, count: SAMPLES })).map(
  (result) => result.folder,
);

const pictureOf = (sample) => readFrame(join(sample, "textured/frames"), 0);
const shown = samples.findLast((sample) => readJson(sample, "meta.json").characters.length === 3);
const marked = pictureOf(shown);
for (const { keypoints } of readJson(shown, "coco.json").annotations.filter(
  ({ image_id: id }) => id === 1,
)) {
  const colours = keypoints.flatMap((value, at) =>
    at % 3 < 2 ? [] : value === 2 ? [0, 255, 0] : [255, 0, 0],
  );
  drawPoints(marked, keypoints, { colours, radius: 2.5 });
}
const labelled = (name, colourOf) => {
  const { data } = readFrame(join(shown, name), 0);
  return painted(WIDTH, HEIGHT, (x, y, at) => (data[at] ? colourOf(data[at]) : [0, 0, 0]));
};
const flow = new Float32Array(
  new Uint8Array(readFileSync(join(shown, "flow/000000.flo"))).buffer,
  12,
);
const tiles = [
  ...samples.map(pictureOf),
  marked,
  labelled("instances", (label) => BODY_PARTS[[2, 3, 9][label - 1]].colour),
  labelled("parts", (label) => BODY_PARTS[label - 1].colour),
  painted(WIDTH, HEIGHT, (x, y, at) =>
    [flow[at * 2], flow[at * 2 + 1], -flow[at * 2]].map((move) => 128 + 127 * Math.tanh(move / 3)),
  ),
];
const sheet = painted(WIDTH * COLUMNS, (HEIGHT * tiles.length) / COLUMNS, (x, y) => {
  const first = ((y % HEIGHT) * WIDTH + (x % WIDTH)) * 3;
  return [
    ...tiles[Math.floor(y / HEIGHT) * COLUMNS + Math.floor(x / WIDTH)].data.subarray(
      first,
      first + 3,
    ),
  ];
});
writeFileSync(join(ROOT, "docs/set.png"), encodePng(sheet));
rmSync(folder, { recursive: true });
