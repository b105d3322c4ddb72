import { basename, join, parse, resolve } from "node:path";

import { MarrowError, type Warning } from "../../core/error.js";
import { mannequin } from "../../tools/characters.js";
import { bodyModelAt, bodyNamesIn, homeOf } from "../body-folder.js";
import { isFolder, isStream, readInput } from "../files.js";
import { readRigFile } from "../open-file.js";
import type { ActorData } from "./actor.js";
import type { Settings } from "./settings.js";
import { sha256 } from "./staging.js";

/** The character or body that a batch draws. */
export interface Subject {
  actorData: ActorData;
  model: string;
  /** Changes when the actor does. */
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

export async function subjectOf({ rig, rigBoneMap, body, sceneBox }: Settings): Promise<Subject> {
  if (body !== undefined) {
    if (isStream(body)) {
      throw new MarrowError("io", `${body}: each worker reads the body, so it cannot be a pipe.`);
    }
    const actorData = { bodyFolder: resolve(body), sceneBox };
    return {
      actorData,
      model: basename(actorData.bodyFolder),
      sha256: bodySha256(body),
      warnings: [],
    };
  }
  const { character: read, warnings } =
    rig === undefined
      ? { character: { ...mannequin(), boneMap: rigBoneMap }, warnings: [] }
      : await readRigFile(rig, { boneMap: rigBoneMap });
  // Only what is drawn goes to the threads.
  const {
    boneNames,
    boneParents,
    restMatrices,
    bindInverses,
    rootScale,
    soleHeight,
    boneBoxes,
    boneMap,
    mesh,
    parts,
    posing,
  } = read;
  const facts = { boneNames, rootScale, soleHeight, boneMap, parts, ...(posing && { posing }) };
  const arrays = [mesh.positions, mesh.normals, mesh.faces, mesh.skinIndices, mesh.skinWeights];
  return {
    actorData: {
      character: {
        ...facts,
        boneParents,
        boneBoxes,
        restMatrices,
        bindInverses,
        mesh: { ...mesh, uvs: undefined, colours: undefined },
      },
      sceneBox,
    },
    model: rig === undefined ? "mannequin" : parse(rig).name,
    sha256: sha256(
      JSON.stringify(facts),
      ...[...arrays, restMatrices, bindInverses, boneParents].map((array) => array ?? ""),
    ),
    warnings,
  };
}
