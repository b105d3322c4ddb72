import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import type { Character, Clip, RetargetTarget } from "../core/model.js";
import { assembleCharacter, skeletonOf } from "../core/scene.js";
import { init } from "../core/native.js";
import { known, type OptionNames, withoutSlips } from "../core/options.js";
import { CLEANUPS } from "../core/retarget.js";
import { editedWhole, entriesOf } from "./edit-clips.js";
import { checkedFileName } from "./identify.js";
import { pickClip } from "./pick-clip.js";
import { type Contents, EDITS, type Saved, type SaveOptions } from "./types.js";

export const SAVE_FORMATS = ["npz", "bvh", "glb", "vrm", "vrma", "fbx", "amass"] as const;
export type SaveFormat = (typeof SAVE_FORMATS)[number];

const SAVE_OPTIONS: OptionNames<SaveOptions> = {
  ...EDITS,
  ...{
    cleanup: 1,
    keepOwnClips: 1,
    replaceClips: 1,
    mesh: 1,
    tolerance: 1,
    compress: 1,
    fileName: 1,
    zUp: 1,
    upright: 1,
    body: 1,
  },
};

function withMesh(character: Character | RetargetTarget): Character {
  if ("mesh" in character) return character;
  const options = {
    rootScale: check.positive(character.rootScale ?? 1, "character.rootScale"),
    guessesCentimetres: false,
    mergesTwins: false,
  };
  return {
    ...assembleCharacter(skeletonOf(character), [], options),
    ...character,
    rootScale: options.rootScale,
  };
}

/** Refuses what a format has no place for. */
export function checkOptionsSuit(
  format: SaveFormat,
  options: Omit<SaveOptions, "body"> & { body?: unknown },
): void {
  const { zUp, upright, tolerance, compress, rootMotion, mesh, replaceClips } = options;
  for (const [name, value] of Object.entries({ zUp, upright, compress, mesh, replaceClips }))
    if (value !== undefined && typeof value !== "boolean")
      check.refuse(name, "true or false", value);
  if (tolerance !== undefined) check.positive(tolerance, "tolerance");
  if (zUp && format !== "fbx") check.refuse("zUp", "false, or true for an FBX", zUp);
  if (upright && format !== "bvh") check.refuse("upright", "false, or true for a BVH", upright);
  const needs = (what: string, ...formats: SaveFormat[]): void => {
    if (!formats.includes(format))
      throw new MarrowError("bad-usage", `${what} is for writing .${formats.join(" or .")}.`);
  };
  if (compress || tolerance !== undefined)
    needs(compress ? "--compress" : "--tolerance", "glb", "vrm");
  if (options.body !== undefined && format !== "amass")
    throw new MarrowError("bad-usage", "--body is for writing AMASS parameters, with --to amass.");
  if (rootMotion) needs("--root-motion", "glb", "vrm", "fbx");
  if (mesh === false) needs("--no-mesh", "glb", "fbx");
}

/** The formats that hold one clip. */
async function saveOne(
  character: Character | undefined,
  clip: Clip,
  format: SaveFormat,
  options: SaveOptions,
): Promise<Saved> {
  if (format === "vrma") return (await import("./save-gltf.js")).saveVrma(character, clip, options);
  if (format === "amass") return (await import("./save-amass.js")).saveAmass(clip, options);
  const plain = await import("./save-plain.js");
  return format === "bvh" ? plain.saveBvh(character, clip, options) : plain.saveTake(clip, options);
}

/** `save`, with what was detected and changed on the way, and the warnings. */
export async function saveWithReport(
  contents: Contents,
  format: SaveFormat,
  options: SaveOptions = {},
): Promise<Saved> {
  const { character: given } = withoutSlips(contents, ["character", "clips"], "contents");
  const { cleanup, fileName } = known(options, SAVE_OPTIONS);
  check.choice(format, "format", SAVE_FORMATS);
  if (cleanup !== undefined) check.choice(cleanup, "cleanup", CLEANUPS);
  const character = given === undefined ? undefined : withMesh(check.object(given, "character"));
  checkedFileName(fileName);
  const entries = entriesOf(contents, options);
  for (const { edits } of [{ edits: options }, ...entries])
    checkOptionsSuit(format, { ...options, ...edits });
  if (!character && entries.length === 0)
    throw new MarrowError("no-clip", "there is no character and no clip to save.");
  await init();

  if (format === "fbx") return (await import("./save-fbx.js")).saveFbx(character, entries, options);
  if (format === "glb" || format === "vrm") {
    const gltf = await import("./save-gltf.js");
    return (format === "vrm" ? gltf.saveVrm : gltf.saveGlb)(character, entries, options);
  }
  if (format === "npz" && entries.length === 0)
    return (await import("./save-plain.js")).saveRigArchive(character!, options);
  const only = pickClip({ clips: entries });
  const entry = entries.find(({ clip }) => clip === only)!;
  const { clip, ...facts } = await editedWhole(entry);
  const saved = await saveOne(character, clip, format, { ...options, cleanup: entry.cleanup });
  return { ...saved, clips: saved.clips.map((each) => ({ ...each, ...facts })) };
}

/** A character, clips or both as a file. A clip that was made for another skeleton is retargeted. It needs no `init`. */
export async function save(
  contents: Contents,
  format: SaveFormat,
  options: SaveOptions = {},
): Promise<Uint8Array> {
  return (await saveWithReport(contents, format, options)).bytes;
}
