import { bytesOf, type FileContent } from "./identify.js";

/** The files in a zip archive. Their paths are the archive's own, so check them before writing to one. */
export async function unzip(file: FileContent): Promise<{ path: string; bytes: Uint8Array }[]> {
  const bytes = await bytesOf(file);
  const { init, tools } = await import("../tools/native.js");
  await init();
  return tools.api.unzip(bytes);
}
