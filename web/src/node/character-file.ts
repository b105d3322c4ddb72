import { existsSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";

import type { BoneMap } from "../core/bone-map.js";
import { type GltfCharacter, readCharacter } from "../gltf/index.js";
import { isStream, namedError, readInput } from "./files.js";

function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** A character from a stranger must not copy the user's other files into the output. */
function readBeside(character: string, name: string): Uint8Array {
  const folder = realpathSync(dirname(character));
  // Exporters on Windows write backslashes.
  const path = resolve(folder, name.replaceAll("\\", "/"));
  const isUrl = /^[a-z][a-z\d+.-]*:/i.test(name);
  if (isUrl || !isWithin(folder, existsSync(path) ? realpathSync(path) : path)) {
    throw new Error("only files in or below its own folder are read; copy it there.");
  }
  if (isStream(path)) throw new Error("it is not a plain file.");
  return readInput(path);
}

/** Reads the glTF, GLB or VRM whose `bytes` came from `path`, with the files that it names. */
export async function readCharacterFile(
  path: string,
  bytes: Uint8Array,
  boneMap?: BoneMap,
): Promise<GltfCharacter> {
  try {
    return await readCharacter(bytes, { readFile: (name) => readBeside(path, name), boneMap });
  } catch (cause) {
    throw namedError(path, cause);
  }
}
