// What one file holds. Each part is read in full, so that nothing broken joins the lists.
import { MarrowError } from "marrow-motion";
import { clipsForSet } from "marrow-motion/io";

import {
  baseName,
  type Character,
  listed,
  type Motion,
  type NamedFile,
  type Reading,
  type Sorted,
  stemOf,
} from "../model.js";
import { readTarget } from "./characters.js";
import { openedOf } from "./motions.js";

/** `maybe` is a kind of file that holds keypoints now and then, and is more often a side file. */
export type Kind = "maybe" | "file" | "keypoints" | "gltf" | "fbx" | "rig" | "body" | "fly";

type Contents = Pick<Sorted, "clips" | "characters">;
type Files = Omit<Character, "kind">;

export const isUnknown = (error: unknown): boolean =>
  error instanceof MarrowError && error.code === "unknown-motion";

async function motionsIn(kind: Kind, asset: Files, taken: string[]): Promise<Contents> {
  const { character: own, ...opened } = await openedOf(asset);
  const isScene = kind === "gltf" || kind === "fbx";
  const hasBody = isScene && Boolean(own?.parts.length && own.boneNames.length > 1);
  const clips = clipsForSet(
    { ...opened, ...(hasBody && { character: own! }) },
    asset.name,
    taken,
  ).map(({ index, name }) => listed({ ...asset, kind: "file", animation: index }, name));
  const poses = opened.clips
    .map(({ name = "pose" }, animation) => listed({ ...asset, kind: "file", animation }, name))
    .filter((_, index) => clips.every(({ motion }) => motion.animation !== index));
  if (hasBody) return { clips, characters: [{ ...asset, kind, poses }] };
  if (clips.length > 0) return { clips, characters: [] };
  throw new MarrowError(
    "bad-rig",
    "it has neither a body nor an animation. Export it with its skin.",
  );
}

/** `files` are the file and then its companions, and `taken` the names of the clips so far. */
export async function contentsOf(
  kind: Kind,
  files: NamedFile[],
  reading: Reading,
  taken: string[],
): Promise<Contents> {
  const id = crypto.getRandomValues(new Uint32Array(2)).join();
  const asset: Files = { id, name: baseName(files[0].path), files, reading };
  if (kind === "fly") {
    const { pack } = await (await import("./fly.js")).packOf({ ...asset, kind });
    return { clips: [], characters: [{ ...asset, kind, name: pack.name }] };
  }
  if (kind === "rig" || kind === "body") {
    await readTarget({ ...asset, kind });
    return { clips: [], characters: [{ ...asset, kind }] };
  }
  if (kind === "gltf" || kind === "fbx") return motionsIn(kind, asset, taken);
  const alone = { ...asset, files: [files[0]] };
  try {
    return await motionsIn(kind, alone, taken);
  } catch (error) {
    if (kind !== "keypoints" || !isUnknown(error)) throw error;
  }
  // Points that make no person are left for a fly.
  const recording: Motion = { ...alone, kind, animation: 0 };
  await (await import("./fly.js")).recordingOf(recording);
  return { clips: [listed(recording, stemOf(asset.name))], characters: [] };
}
