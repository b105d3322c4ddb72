import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

import { assembleBody, chooseModel, GENDER_FOLDER, modelName } from "../body/body-files.js";
import type { BodyModel } from "../body/body-model.js";
import type { BodyPreference } from "../body/types.js";
import * as check from "../core/checks.js";
import { isFolder, namesIn, namingFile, readInput } from "./files.js";

/** A folder's names, and those in its folders for each gender. */
export function bodyNamesIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) =>
    GENDER_FOLDER.test(name) && isFolder(join(folder, name))
      ? namesIn(join(folder, name)).map((inner) => `${name}/${inner}`)
      : name,
  );
}

/** The model's file in a folder as Kimodo or a download has it, or `path` itself if that is a file. */
export function bodyModelAt(path: string, preference: BodyPreference = {}): string {
  if (typeof path !== "string") check.refuse("path", "a string", path);
  if (existsSync(path) && !isFolder(path)) return path;
  const names = existsSync(path) ? bodyNamesIn(path) : [];
  check.object(preference, "preference");
  return join(
    path,
    namingFile(path, () => chooseModel(names, preference)),
  );
}

/** The folder that holds what goes with a model, and the model's name within it. */
export function homeOf(model: string): [folder: string, name: string] {
  const name = modelName(resolve(model));
  return [join(model, ...name.split("/").fill("..")), name];
}

/**
 * The body in a folder, or that of a model's file with what lies beside it. Needs the body entry's
 * `init`. Given a motion, it picks that motion's family and gender from among several models.
 */
export function readBodyFolder(path: string, preference: BodyPreference = {}): BodyModel {
  const [folder, model] = homeOf(bodyModelAt(path, preference));
  return assembleBody(model, bodyNamesIn(folder), (name, work) => {
    const bytes = readInput(join(folder, name));
    return namingFile(join(folder, name), () => work(bytes));
  });
}
