import { basename, parse, resolve } from "node:path";

import type { Warning } from "../../core/error.js";
import { mannequin } from "../../tools/characters.js";
import { readInput } from "../files.js";
import { namesIn } from "../motion-file.js";
import { readRigFile } from "../rig-file.js";
import type { Cast } from "./performer.js";
import type { Settings } from "./settings.js";
import { sha256 } from "./staging.js";

export interface Casting {
  cast: Cast;
  model: string;
  /** Changes when the performer does. */
  sha256: string;
  warnings: Warning[];
}

export async function castingOf({ rig, rigBoneMap, body, sceneBox }: Settings): Promise<Casting> {
  if (body !== undefined) {
    const bodyFolder = resolve(body);
    const files = namesIn(body).filter((name) => /\.np[yz]$/i.test(name));
    const hash = sha256(...files.map((name) => sha256(name, readInput(resolve(body, name)))));
    return {
      cast: { bodyFolder, sceneBox },
      model: basename(bodyFolder),
      sha256: hash,
      warnings: [],
    };
  }
  const { character, boneMap, warnings } =
    rig === undefined
      ? { character: mannequin(), boneMap: rigBoneMap, warnings: [] }
      : await readRigFile(rig, { boneMap: rigBoneMap });
  const { mesh, restMatrices, bindInverses, boneParents, posing, ...rest } = character;
  const arrays = [mesh.positions, mesh.normals, mesh.faces, mesh.skinIndices, mesh.skinWeights];
  return {
    cast: { character, boneMap, sceneBox },
    model: rig === undefined ? "mannequin" : parse(rig).name,
    sha256: sha256(
      JSON.stringify([rest, boneMap, posing]),
      ...[...arrays, restMatrices, bindInverses, boneParents].map((array) => array ?? ""),
    ),
    warnings,
  };
}
