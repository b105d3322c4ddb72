import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { assembleBody, chooseModel } from "../body/body-files.js";
import type { BodyModel } from "../body/body-model.js";
import type { BodyPreference } from "../body/types.js";
import * as check from "../core/checks.js";
import { namingFile, readInput } from "./files.js";
import { isFolder, namesIn } from "./motion-file.js";

/** The model's file in a folder as Kimodo lays it out, or `path` itself if that is a file. */
export function bodyModelAt(path: string, preference: BodyPreference = {}): string {
  if (typeof path !== "string") check.refuse("path", "a string", path);
  if (existsSync(path) && !isFolder(path)) return path;
  const names = existsSync(path) ? namesIn(path) : [];
  check.object(preference, "preference");
  return join(
    path,
    namingFile(path, () => chooseModel(names, preference)),
  );
}

/**
 * The body in a folder, or that of a model's file with what lies beside it. Needs the body entry's
 * `init`. Given a motion, it picks that motion's family and gender from among several models.
 */
export function readBodyFolder(path: string, preference: BodyPreference = {}): BodyModel {
  const model = bodyModelAt(path, preference);
  const folder = dirname(model);
  return assembleBody(basename(model), namesIn(folder), (name, work) => {
    const bytes = readInput(join(folder, name));
    return namingFile(join(folder, name), () => work(bytes));
  });
}
