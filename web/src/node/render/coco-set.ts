// One COCO file for a whole set.
import * as fs from "node:fs";
import { join, posix } from "node:path";

import { writeOutput } from "../outputs.js";
import { COCO_CATEGORIES, COCO_INFO } from "./coco.js";

interface Labels {
  images: { id: number; file_name: string }[];
  annotations: { id: number; image_id: number }[];
}

function* piecesOf(folder: string, parts: string[]): Generator<string> {
  yield JSON.stringify({ info: COCO_INFO, categories: COCO_CATEGORIES }).slice(0, -1);
  for (const list of ["images", "annotations"] as const) {
    yield `,"${list}":[`;
    let [imagesBefore, written] = [0, 0];
    for (const part of parts) {
      const { images, annotations } = JSON.parse(
        fs.readFileSync(join(folder, part), "utf8"),
      ) as Labels;
      const rows =
        list === "images"
          ? images.map((row) => ({
              ...row,
              id: imagesBefore + row.id,
              file_name: posix.join(part, "..", row.file_name),
            }))
          : annotations.map((row) => ({
              ...row,
              id: written + row.id,
              image_id: imagesBefore + row.image_id,
            }));
      if (rows.length > 0) yield (written > 0 ? "," : "") + JSON.stringify(rows).slice(1, -1);
      written += rows.length;
      imagesBefore += images.length;
    }
    yield "]";
  }
  yield "}\n";
}

/** `parts` are COCO files below the folder. One is in memory at a time. */
export function writeCocoSet(folder: string, parts: string[]): Promise<void> {
  return writeOutput(join(folder, "coco.json"), piecesOf(folder, parts));
}
