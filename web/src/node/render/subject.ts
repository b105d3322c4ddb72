import { basename, join, parse, resolve } from "node:path";

import { MarrowError, namedWarning, type Warning } from "../../core/error.js";
import type { Character } from "../../core/model.js";
import { namesMesh, withoutMeshes } from "../../render/hide.js";
import { mannequin } from "../../tools/characters.js";
import { bodyModelAt, bodyNamesIn, homeOf } from "../body-folder.js";
import { isFolder, isStream, namingFile, readInput } from "../files.js";
import { readRig } from "../open-file.js";
import type { ActorData } from "./actor.js";
import type { Member } from "./settings.js";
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

/** Only what is drawn goes to the threads. */
function drawnPart(character: Character, isTextured: boolean): Character {
  const { boneNames, boneParents, restMatrices, bindInverses, boneBoxes, boneMap } = character;
  const { rootScale, soleHeight, mesh, parts, posing, morphs, expressions, faceMaterials } =
    character;
  const materials = character.materials?.map((material) => ({
    ...material,
    normalMap: undefined,
    emissionMap: undefined,
  }));
  return {
    ...{
      boneNames,
      boneParents,
      restMatrices,
      bindInverses,
      boneBoxes,
      boneMap,
      rootScale,
      soleHeight,
      parts,
    },
    ...(posing && { posing }),
    ...(isTextured && { morphs, expressions, materials, faceMaterials }),
    mesh: isTextured ? mesh : { ...mesh, uvs: undefined, colours: undefined },
  };
}

function hashOf(value: unknown): string {
  if (ArrayBuffer.isView(value)) return sha256(value as Uint8Array);
  if (typeof value !== "object" || value === null) return String(JSON.stringify(value));
  return sha256(...Object.entries(value).flatMap(([key, inner]) => [key, hashOf(inner)]));
}

export async function subjectOf({
  rig,
  rigBoneMap,
  body,
  hide,
  isTextured,
  numbersVertices,
}: Member): Promise<Subject> {
  if (body !== undefined) {
    if (isStream(body)) {
      throw new MarrowError("io", `${body}: each worker reads the body, so it cannot be a pipe.`);
    }
    const actorData = { bodyFolder: resolve(body) };
    return {
      actorData,
      model: basename(actorData.bodyFolder),
      sha256: bodySha256(body),
      warnings: [],
    };
  }
  const { character: read, warnings: said } =
    rig === undefined
      ? { character: { ...mannequin(), boneMap: rigBoneMap }, warnings: [] }
      : await readRig(rig, { boneMap: rigBoneMap, materials: isTextured }, numbersVertices);
  const model = rig === undefined ? "mannequin" : parse(rig).name;
  // A render's warnings are printed under its motion's name.
  const warnings = said.map((each) => namedWarning(`the character ${rig}`, each));
  const unknown = hide.filter(
    (name) => !name.includes("*") && !read.parts.some((part) => namesMesh(name, part)),
  );
  const message = `${model} has no mesh called ${unknown.join(" or ")}. It has ${read.parts.map(({ name }) => name).join(", ")}.`;
  const character = drawnPart(
    namingFile(model, () => withoutMeshes(read, hide)),
    isTextured,
  );
  return {
    actorData: { character, isMannequin: rig === undefined },
    model,
    sha256: hashOf(character),
    warnings: unknown.length > 0 ? [...warnings, { code: "unknown-mesh", message }] : warnings,
  };
}
