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
