// Seeded mutation of the glTF reader, which is TypeScript: each damaged scene must open and save,
// or be refused with a MarrowError. usage: node scenes.mjs SECONDS
import { MarrowError, trimClip } from "marrow-motion";
import { open, save } from "marrow-motion/io";
import { init, sampleWalkBvh } from "marrow-motion/tools";

import { seededRandom } from "../support/assertions.mjs";
import { generatedCharacter, packGlb, unpackGlb } from "../support/generated-character.mjs";

const ODD_VALUES = [
  undefined,
  null,
  -1,
  0,
  1,
  7,
  0.5,
  1e9,
  1e40,
  "",
  "x",
  true,
  [],
  [0],
  [null],
  {},
];

await init();
const [walk] = (await open(sampleWalkBvh())).clips;
const short = trimClip(walk, { end: 0.1 });
const face = {
  morphTracks: [{ name: "happy", weights: new Float64Array(3) }],
  gaze: new Float64Array(6),
};
const { character } = await open(packGlb(generatedCharacter({ vrm: 1, eyes: true })));
const seeds = [
  ...[{ matrices: true }, { draco: true }, { meshopt: true }, { vrm: 0, eyes: true }].map(
    generatedCharacter,
  ),
  ...[
    [{ character }, "vrm"],
    [{}, "vrma"],
    [{}, "glb"],
  ].map(async ([contents, format]) =>
    unpackGlb(await save({ ...contents, clips: [{ ...short, ...face }] }, format)),
  ),
];

const random = seededRandom(Number(process.env.SEED ?? 1));
const pick = (list) => list[Math.floor(random() * list.length)];

function damaged({ json: original, binary: data }) {
  const [json, binary] = [JSON.parse(JSON.stringify(original)), Buffer.from(data)];
  const notes = [];
  for (let count = 1 + Math.floor(random() * 2); count > 0; count--) {
    let [holder, key] = [json, pick(Object.keys(json))];
    const path = [key];
    while (
      Object.keys(Object(holder[key])).length > 0 &&
      typeof holder[key] === "object" &&
      random() < 0.9
    ) {
      holder = holder[key];
      path.push((key = pick(Object.keys(holder))));
    }
    holder[key] = structuredClone(pick(ODD_VALUES));
    notes.push(`${path.join(".")} = ${JSON.stringify(holder[key])}`);
  }
  const at = Math.floor(random() * (binary.length - 4));
  if (random() < 0.3) binary.fill(pick([0, 127, 255]), at, at + 4);
  return [packGlb({ json, binary }), notes.join("; ")];
}

const end = Date.now() + Number(process.argv[2] ?? 5) * 1000;
let runs = 0;
for (; Date.now() < end; runs++) {
  const [bytes, how] = damaged(await pick(seeds));
  try {
    const opened = await open(bytes);
    await save(
      opened.character ? { ...opened, clips: [...opened.clips, { ...short, ...face }] } : opened,
      "glb",
    );
  } catch (error) {
    if (error instanceof MarrowError && error.code !== "internal") continue;
    console.error(`scenes: with ${how}: ${error.stack}`);
    process.exitCode = 1;
  }
}
console.log(`Done ${runs} runs`);
