// usage: fbx-seeds.mjs FOLDER
// Writes a text file into the folder of the target fbx-text, or else a binary one.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { open, save } from "marrow-motion/io";

import { sampleFbx } from "../support/text-fbx.mjs";

const folder = process.argv[2];
const text = sampleFbx();
writeFileSync(
  join(folder, "seed"),
  folder.endsWith("text") ? text : await save(await open(text), "fbx"),
);
