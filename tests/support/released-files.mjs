import { readFileSync } from "node:fs";
import { basename } from "node:path";

import * as marrow from "marrow-motion";
import { readCharacter } from "marrow-motion/gltf";
import { readBodyPlan } from "marrow-motion/ik";
import { open } from "marrow-motion/io";
import { readRigArchive } from "marrow-motion/tools";

import { decodePng } from "./images.mjs";

async function openGltf(bytes) {
  const { container, ...character } = await readCharacter(bytes);
  return {
    ...character,
    channels: container.json.animations.map(({ channels }) => channels.length),
  };
}

const READERS = [
  [/^clips\./, async (bytes) => (await open(bytes)).clips],
  [/take\.npz$/, marrow.readTake],
  [/rig\.npz$/, readRigArchive],
  [/\.npz$/, marrow.readNpz],
  [/\.npy$/, marrow.readNpy],
  [/\.bvh$/, marrow.readBvh],
  [/\.(glb|vrma?)$/, openGltf],
  [/\.png$/, decodePng],
  [/camera\.json$/, (bytes) => marrow.cameraFromRecord(String(bytes))],
  [/plan\.json$/, readBodyPlan],
];

/** Adds a line for each leaf. A list of numbers gives its length, and a sum that their order sways. */
function addLeaves(value, path, leaves) {
  const isNumbers =
    ArrayBuffer.isView(value) || (Array.isArray(value) && value.every(Number.isFinite));
  if (isNumbers) {
    // An empty box is given by the largest doubles.
    const finite = Array.from(value, (item) => (Math.abs(Number(item)) < 1e300 ? Number(item) : 0));
    leaves[`${path} (${value.length})`] = finite.reduce(
      (sum, item, at) => sum + item * Math.cos(at),
      0,
    );
  } else if (Array.isArray(value) && value.every((item) => typeof item === "string")) {
    leaves[path] = value.join();
  } else if (Object(value) === value) {
    for (const [key, item] of Object.entries(value)) addLeaves(item, `${path}/${key}`, leaves);
  } else if (value !== undefined) {
    leaves[path] = value;
  }
  return leaves;
}

/** All that its reader gives for a file, in brief. */
export async function summariseFile(path) {
  const [, read] = READERS.find(([pattern]) => pattern.test(basename(path)));
  return addLeaves(await read(readFileSync(path)), "", {});
}
