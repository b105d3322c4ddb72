import { lstatSync } from "node:fs";
import { basename, extname, join, parse } from "node:path";

import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import { known } from "../core/options.js";
import { holdsMotion } from "../io/pick-clip.js";
import { checkedPath, identityOf, isFolder, isStream, namesIn } from "./files.js";
import { openFile } from "./open-file.js";

/** Of files that share a name, the first of these is the source, and the rest its conversions. */
const ENDINGS = [".bvh", ".npz", ".fbx", ".vrma", ".gltf", ".glb"];
/** Keypoints are no conversion's result, so whatever shares their name was made from them. */
const POINT_ENDINGS = [".trc", ".npy", ".json", ".csv"];

const endingOf = (path: string): string => extname(path).toLowerCase();
const rankOf = (path: string): number => [...POINT_ENDINGS, ...ENDINGS].indexOf(endingOf(path));
const isBvh = (path: string): boolean => endingOf(path) === ".bvh";

export const NO_MOTION = "it holds no motion";

export interface MotionFileOptions {
  /** Files that may lie among them and are no inputs, such as the character; or folders. */
  except?: string | string[] | undefined;
  /** Also take the motions in a folder's subfolders. */
  recursive?: boolean | undefined;
  /** Called for each thing in a folder that is not taken. */
  onPassedOver?: ((path: string, reason: string) => void) | undefined;
}

export interface Listed {
  input: string;
  /** From the folder that was given to the file's own. */
  subfolder: string;
  /** It is known to be wanted. Otherwise it is only if it holds motion. */
  isSure: boolean;
}

/** A damaged file may, so that converting it says what is wrong. */
export async function mayHoldMotion(path: string): Promise<boolean> {
  try {
    return isBvh(path) || holdsMotion(await openFile(path));
  } catch (error) {
    return !(error instanceof MarrowError) || error.code !== "unknown-motion";
  }
}

class FolderReader {
  readonly #except: Set<string>;

  constructor(
    private readonly options: MotionFileOptions,
    private readonly opensAll: boolean,
  ) {
    const { except = [], onPassedOver } = options;
    this.#except = new Set([except].flat().map((path) => identityOf(checkedPath(path, "except"))));
    check.callbacks({ onPassedOver });
  }

  async read(folder: string, subfolder: string): Promise<Listed[]> {
    const paths = namesIn(folder).map((name) => join(folder, name));
    const reasons = new Map(paths.map((path) => [path, this.#reasonAgainst(path)]));
    const candidates = paths.filter((path) => !reasons.get(path) && !isFolder(path));
    const namesakes = new Map<string, number>();
    for (const { name } of candidates.map((path) => parse(path)))
      namesakes.set(name, (namesakes.get(name) ?? 0) + 1);
    const isOpened = (path: string): boolean =>
      this.opensAll || namesakes.get(parse(path).name)! > 1;

    const sources = new Map<string, string>();
    for (const path of candidates.filter(isOpened).sort((a, b) => rankOf(a) - rankOf(b))) {
      const source = sources.get(parse(path).name);
      if (source !== undefined && rankOf(source) < rankOf(path))
        reasons.set(path, `it is taken for a conversion of ${basename(source)}`);
      else if (await mayHoldMotion(path)) sources.set(parse(path).name, path);
      else reasons.set(path, NO_MOTION);
    }
    const listed: Listed[][] = [];
    for (const [input, reason] of reasons) {
      if (reason) this.options.onPassedOver?.(input, reason);
      else if (isFolder(input))
        listed.push(await this.read(input, join(subfolder, basename(input))));
      else listed.push([{ input, subfolder, isSure: isOpened(input) || isBvh(input) }]);
    }
    return listed.flat();
  }

  #reasonAgainst(path: string): string | undefined {
    if (this.#except.has(identityOf(path))) return "it is the character, or an output";
    if (isFolder(path) && !this.options.recursive) return "it is a folder, which --recursive takes";
    if (isFolder(path))
      return lstatSync(path).isSymbolicLink() ? "it is a link to a folder" : undefined;
    if (isStream(path)) return "it is not a plain file";
    return rankOf(path) < 0 ? "its name is not that of a motion file" : undefined;
  }
}

export function refuseEmpty(folder: string): never {
  throw new MarrowError(
    "io",
    `${folder}: this folder has no .bvh file, and no other file of motion.`,
  );
}

/** Without `opensAll`, a file is opened only where another has its name. */
export async function listMotions(
  paths: string[],
  options: MotionFileOptions,
  opensAll: boolean,
): Promise<Listed[]> {
  if (!Array.isArray(paths)) check.refuse("paths", "an array of paths", paths);
  const reader = new FolderReader(options, opensAll);
  const lists: Listed[][] = [];
  for (const input of paths) {
    const list = isFolder(checkedPath(input, "each path"))
      ? await reader.read(input, "")
      : [{ input, subfolder: "", isSure: true }];
    lists.push(list.length > 0 ? list : refuseEmpty(input));
  }
  return lists.flat();
}

/** The paths, with each folder replaced by the motions in it. */
export async function motionFiles(
  paths: string[],
  options: MotionFileOptions = {},
): Promise<string[]> {
  known(options, { except: 1, recursive: 1, onPassedOver: 1 });
  return (await listMotions(paths, options, true)).map(({ input }) => input);
}
