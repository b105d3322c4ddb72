import { basename, join, parse, resolve } from "node:path";

import { MarrowError, type Warning } from "../../core/error.js";
import { mannequin } from "../../tools/characters.js";
import { bodyModelAt, bodyNamesIn, homeOf } from "../body-folder.js";
import { isStream, readInput } from "../files.js";
import { isFolder } from "../motion-file.js";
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
  const names = isFolder(path) ? bodyNamesIn(path) : [];
  const models = names.filter((name) => /\.npz$/i.test(name)).map((name) => join(path, name));
  // With no model to be seen, this takes the path for one, or says where to get one.
  if (models.length === 0) models.push(bodyModelAt(path));
  const [folder] = homeOf(models[0]);
  const beside = bodyNamesIn(folder).filter((name) => /\.npy$/i.test(name));
  const files = [...models, ...beside.map((name) => join(folder, name))];
  return sha256(...files.map((file) => sha256(basename(file), readInput(file))));
}

export async function castingOf({ rig, rigBoneMap, body, sceneBox }: Settings): Promise<Casting> {
  if (body !== undefined) {
    if (isStream(body)) {
      throw new MarrowError("io", `${body}: each worker reads the body, so it cannot be a pipe.`);
    }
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
