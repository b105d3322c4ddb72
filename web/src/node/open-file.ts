// `marrow-motion/io` for paths. Errors name the file.
import { existsSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";

import { SOURCE_OPTIONS } from "../core/analysis.js";
import { object } from "../core/checks.js";
import { BVH_OPTIONS } from "../core/clip.js";
import { MarrowError, type Warning } from "../core/error.js";
import type { Character } from "../core/model.js";
import { known, type OptionNames } from "../core/options.js";
import type { BoneMap } from "../core/roles.js";
import { identityOfBytes } from "../io/identify.js";
import { inspect, type InspectOptions, type Summary } from "../io/inspect.js";
import { hasFaces, open, openCharacter } from "../io/open.js";
import type { CharacterFileOptions, Opened, OpenOptions } from "../io/types.js";
import { asCozyClayLoads } from "../tools/characters.js";
import { type Motion, type MotionOptions, readMotion } from "../tools/motion.js";
import { init as initTools } from "../tools/native.js";
import { isStream, namingFile, namingFileLater, readInput } from "./files.js";
import { readJsonFile } from "./json-file.js";
import { withLook } from "./rig-look.js";

/** A bone map, or the path of one in JSON. */
export type BoneMapSource = BoneMap | string;

export interface FileOptions extends Omit<OpenOptions, "readFile" | "fileName" | "boneMap"> {
  boneMap?: BoneMapSource | undefined;
}

export const FILE_OPTIONS: OptionNames<FileOptions> = {
  ...BVH_OPTIONS,
  ...SOURCE_OPTIONS,
  layout: 1,
  onProgress: 1,
};

export interface RigFile {
  character: Character;
  /** A VRM's own table of roles, and those that were given. */
  boneMap?: BoneMap | undefined;
  warnings: Warning[];
}

function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** A character from a stranger must not copy the user's other files into the output. */
function readBeside(owner: string, name: string): Uint8Array {
  const folder = realpathSync(dirname(owner));
  // Exporters on Windows write backslashes.
  const path = resolve(folder, name.replaceAll("\\", "/"));
  const isUrl = /^[a-z][a-z\d+.-]*:/i.test(name);
  if (isUrl || !isWithin(folder, existsSync(path) ? realpathSync(path) : path)) {
    throw new Error("only files in or below its own folder are read; copy it there.");
  }
  if (isStream(path)) throw new Error("it is not a plain file.");
  return readInput(path);
}

export function boneMapOf(source: BoneMapSource | undefined): BoneMap | undefined {
  if (typeof source !== "string") return source;
  return readJsonFile(source, "a bone map", "bad-bone-map", (map) => object(map, "it") as BoneMap);
}

function locatedAt<T extends FileOptions>(
  path: string,
  options: T,
): Omit<T, "boneMap"> & CharacterFileOptions {
  return {
    ...options,
    boneMap: boneMapOf(options.boneMap),
    fileName: path,
    readFile: (name) => readBeside(path, name),
  };
}

/** For work that draws no texture and writes none. */
export const withoutTextureWarnings = (warnings: Warning[]): Warning[] =>
  warnings.filter(({ code }) => code !== "missing-texture" && code !== "gltf-outside-file");

/** The contents of the `bytes` that came from `path`. */
export function openBytes(path: string, bytes: Uint8Array, options: FileOptions): Promise<Opened> {
  const located = locatedAt(path, options);
  return namingFileLater(path, () => open(bytes, located));
}

/** `open` of a file, with the files that it names in or below its own folder. */
export async function openFile(path: string, options: FileOptions = {}): Promise<Opened> {
  known(options, FILE_OPTIONS);
  return openBytes(path, readInput(path), options);
}

export async function openCharacterFile(
  path: string,
  { boneMap, encoding }: Pick<FileOptions, "boneMap" | "encoding">,
): ReturnType<typeof openCharacter> {
  const [located, bytes] = [locatedAt(path, { boneMap, encoding }), readInput(path)];
  return namingFileLater(path, () => openCharacter(bytes, located));
}

/** What `marrow inspect` says of a file. */
export async function inspectFile(
  path: string,
  options: FileOptions & Pick<InspectOptions, "clip"> = {},
): Promise<Summary> {
  const located = locatedAt(path, known(options, { ...FILE_OPTIONS, clip: 1 }));
  const bytes = readInput(path);
  return namingFileLater(path, () => inspect(bytes, located));
}

/** `readMotion` of a file, after the tools entry's `init`. */
export function readMotionFile(path: string, options: MotionOptions = {}): Motion {
  const bytes = readInput(path);
  return namingFile(path, () => {
    const { kind, description } = identityOfBytes(bytes, path);
    if (kind === "bvh" || kind === "motion archive" || kind === "npz")
      return readMotion(bytes, options);
    throw new MarrowError(
      "unknown-motion",
      `this is ${description}, not BVH, a take, Kimodo's motion.npz or AMASS.`,
    );
  });
}

type RigOptions = Pick<FileOptions, "boneMap" | "encoding"> & { materials?: boolean | undefined };

/** Drawing an FBX is quicker without `splitsCorners`, but CozyClay numbers its vertices with it. */
export async function readRig(
  path: string,
  options: RigOptions,
  splitsCorners: boolean,
): Promise<RigFile> {
  const [{ character: whole, warnings }] = await Promise.all([
    openCharacterFile(path, options),
    initTools(),
  ]);
  if (!hasFaces(whole))
    throw new MarrowError(
      "bad-rig",
      `${path}: it has bones but no mesh. Export the character with its skin.`,
    );
  const character = asCozyClayLoads(whole, splitsCorners);
  const boneMap = Object.keys(character.boneMap ?? {}).length > 0 ? character.boneMap : undefined;
  if (!options.materials) return { character, boneMap, warnings: withoutTextureWarnings(warnings) };
  const look = await namingFileLater(path, () => withLook(character, whole, splitsCorners));
  return { character: look.character, boneMap, warnings: [...warnings, ...look.warnings] };
}

/** Reads a character with its mesh from a rig archive, FBX, glTF, GLB or VRM. With `materials`, it has what `textured` draws. It needs no `init`. */
export async function readRigFile(path: string, options: RigOptions = {}): Promise<RigFile> {
  return readRig(path, known(options, { boneMap: 1, encoding: 1, materials: 1 }), true);
}
