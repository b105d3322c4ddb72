import { basename, parse } from "node:path";

import { Rig } from "../core/index.js";
import { namingFile } from "../node/files.js";
import { rigOf } from "../node/rig-file.js";
import { writeRigArchive } from "../tools/index.js";
import type { Job } from "./jobs.js";
import { writeOutput } from "./outputs.js";
import { counted, say, warn } from "./terminal.js";

/** Writes a character as the Studio's rig archive. */
export async function convertCharacter({ input, output }: Job, bytes: Uint8Array): Promise<void> {
  const { character, warnings } = await rigOf(input, bytes);
  const { archive, rig } = namingFile(input, () => {
    const rig = new Rig(character);
    rig.dispose();
    const notes = { model: parse(input).name, source: basename(input) };
    return { archive: writeRigArchive(character, notes), rig };
  });
  await writeOutput(output, archive);
  warn(input, [...warnings, ...rig.warnings]);
  const [bones, vertices] = [character.boneNames.length, rig.vertexCount.toLocaleString("en")];
  say(`${output}: a rig archive of ${counted(bones, "bone")} and ${vertices} vertices`);
}
