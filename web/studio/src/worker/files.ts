import type { CharacterFileOptions } from "marrow-motion/io";

import { baseName, type NamedFile } from "../model.js";

export async function bytesOf({ blob }: NamedFile): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await blob.arrayBuffer());
}

/** The file that `owner` names. Files that were picked one by one have lost their folders. */
export function companion(
  files: NamedFile[],
  name: string,
  owner = files[0],
): NamedFile | undefined {
  const wanted = owner.path.replace(/[^/]*$/, "") + name.replace(/^\.\//, "");
  const isNamed = ({ path }: NamedFile): boolean =>
    baseName(path).toLowerCase() === baseName(name).toLowerCase();
  return files.find(({ path }) => path === wanted) ?? files.find(isNamed);
}

/** What `open` needs in order to find the files that came with the first. */
export function locating(files: NamedFile[]): CharacterFileOptions {
  const readFile = (path: string): Promise<Uint8Array> => {
    const file = companion(files, path);
    if (!file) throw new Error("it has not been opened.");
    return bytesOf(file);
  };
  return { fileName: files[0].path, readFile };
}
