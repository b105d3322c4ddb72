import { basename, dirname, join, parse, resolve } from "node:path";

import type { Warning } from "../../core/error.js";
import { mannequin } from "../../tools/characters.js";
import { bodyModelAt } from "../body-folder.js";
import { readInput } from "../files.js";
import { isFolder, namesIn } from "../motion-file.js";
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

/** Of the model or models, and the small files that lie beside them. */
function bodySha256(path: string): string {
  const names = isFolder(path) ? namesIn(path) : [];
  const models = names.filter((name) => /\.npz$/i.test(name)).map((name) => join(path, name));
  // With no model to be seen, this takes the path for one, or says where to get one.
  if (models.length === 0) models.push(bodyModelAt(path));
  const folder = dirname(models[0]);
  const beside = namesIn(folder).filter((name) => /\.npy$/i.test(name));
  const files = [...models, ...beside.map((name) => join(folder, name))];
  return sha256(...files.map((file) => sha256(basename(file), readInput(file))));
}

export async function castingOf({ rig, rigBoneMap, body, sceneBox }: Settings): Promise<Casting> {
  if (body !== undefined) {
    const cast = { bodyFolder: resolve(body), sceneBox };
    return { cast, model: basename(cast.bodyFolder), sha256: bodySha256(body), warnings: [] };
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
