// A capture of any length at 120 fps, with fingers: the sample walk's cycle over and over.
import { readBvh, retarget } from "marrow-motion";
import { open, save } from "marrow-motion/io";
import { init, loopClip, mannequin, resampleClip, sampleWalkBvh } from "marrow-motion/tools";

await init();
const character = mannequin();
const made = retarget(readBvh(sampleWalkBvh()), character);
const [withFingers] = (await open(await save({ character, clips: [made] }, "glb"))).clips;
const cycle = resampleClip(loopClip(withFingers).clip, 120);
const [header, table] = new TextDecoder()
  .decode(await save({ clips: [cycle] }, "bvh"))
  .split(/Frames: .*\nFrame Time: .*\n/);
const rows = table
  .trim()
  .split("\n")
  .map((row) => row.split(" ").map(Number));
const stride = rows.at(-1)[2] - rows[0][2];
// Joints that the walk leaves still get a little life, as a glove gives them.
const lively = (value, column, at) =>
  value + Math.sin(column + (2 * Math.PI * at) / (rows.length - 1)) / 4;
const tails = rows.map((row, at) =>
  row
    .slice(3)
    .map((value, column) => lively(value, column, at).toFixed(5))
    .join(" "),
);

/** The header, and then each row. */
export function* longBvhLines(frames) {
  yield `${header}Frames: ${frames}\nFrame Time: 0.008333333\n`;
  for (let frame = 0; frame < frames; frame++) {
    const [lap, at] = [Math.floor(frame / (rows.length - 1)), frame % (rows.length - 1)];
    const [x, y, z] = rows[at];
    yield `${x} ${y} ${(z + lap * stride).toFixed(6)} ${tails[at]}\n`;
  }
}

export const longBvh = (frames) => [...longBvhLines(frames)].join("");
