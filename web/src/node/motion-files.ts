import { extname, join, parse } from "node:path";

import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import { known } from "../core/options.js";
import { holdsMotion } from "../io/pick-clip.js";
import { checkedPath, identityOf, isFolder, isStream, namesIn } from "./files.js";
import { openFile } from "./open-file.js";

/** Of files that share a name, the first of these is the source, and the rest its conversions. */
const ENDINGS = [".bvh", ".npz", ".fbx", ".vrma", ".gltf", ".glb"];

const rankOf = (path: string): number => ENDINGS.indexOf(extname(path).toLowerCase());

/** A damaged file may, so that converting it says what is wrong. */
async function mayHoldMotion(path: string): Promise<boolean> {
  try {
    return rankOf(path) === 0 || holdsMotion(await openFile(path));
  } catch (error) {
    return !(error instanceof MarrowError) || error.code !== "unknown-motion";
  }
}

async function motionsIn(folder: string, except: string | undefined): Promise<string[]> {
  const isCandidate = (path: string): boolean =>
    rankOf(path) >= 0 && !isStream(path) && identityOf(path) !== except;
  const paths = namesIn(folder)
    .map((name) => join(folder, name))
    .filter(isCandidate);
  const sourceRanks = new Map<string, number>();
  const motions = new Set<string>();
  for (const path of paths.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    const { name } = parse(path);
    if ((sourceRanks.get(name) ?? Infinity) < rankOf(path) || !(await mayHoldMotion(path)))
      continue;
    sourceRanks.set(name, rankOf(path));
    motions.add(path);
  }
  if (motions.size > 0) return paths.filter((path) => motions.has(path));
  throw new MarrowError(
    "io",
    `${folder}: this folder has no .bvh file, and no other file of motion.`,
  );
}

/** The paths, with each folder replaced by the motions in it. `except` is a character that may lie among them. */
export async function motionFiles(
  paths: string[],
  options: { except?: string | undefined } = {},
): Promise<string[]> {
  const { except } = known(options, { except: 1 });
  if (!Array.isArray(paths)) check.refuse("paths", "an array of paths", paths);
  const skipped = except === undefined ? undefined : identityOf(checkedPath(except, "except"));
  const files: string[][] = [];
  for (const path of paths)
    files.push(isFolder(checkedPath(path, "each path")) ? await motionsIn(path, skipped) : [path]);
  return files.flat();
}
