import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import type { Character, RetargetTarget } from "../core/model.js";
import { assembleCharacter, skeletonOf } from "../core/scene.js";
import { init } from "../core/native.js";
import { known, withoutSlips } from "../core/options.js";
import { CLEANUPS } from "../core/retarget.js";
import { checkedFileName } from "./identify.js";
import { clipsOf, pickClip } from "./pick-clip.js";
import type { Contents, Saved, SaveOptions } from "./types.js";

export const SAVE_FORMATS = ["npz", "bvh", "glb", "vrm", "vrma", "fbx"] as const;
export type SaveFormat = (typeof SAVE_FORMATS)[number];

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

/** `save`, with what was detected and changed on the way, and the warnings. */
export async function saveWithReport(
  contents: Contents,
  format: SaveFormat,
  options: SaveOptions = {},
): Promise<Saved> {
  const { character: given } = withoutSlips(contents, ["character", "clips"], "contents");
  const { cleanup, fileName, zUp } = known(options, {
    cleanup: 1,
    keepOwnClips: 1,
    fileName: 1,
    zUp: 1,
  });
  check.choice(format, "format", SAVE_FORMATS);
  if (cleanup !== undefined) check.choice(cleanup, "cleanup", CLEANUPS);
  if (zUp !== undefined && zUp !== false && (zUp !== true || format !== "fbx"))
    check.refuse("zUp", "false, or true for an FBX", zUp);
  const character = given === undefined ? undefined : withMesh(check.object(given, "character"));
  checkedFileName(fileName);
  const clips = clipsOf(contents);
  if (!character && clips.length === 0)
    throw new MarrowError("no-clip", "there is no character and no clip to save.");
  await init();

  if (format === "npz" || format === "bvh") {
    const plain = await import("./save-plain.js");
    if (format === "bvh") return plain.saveBvh(character, pickClip({ clips }), options);
    return clips.length > 0
      ? plain.saveTake(pickClip({ clips }), options)
      : plain.saveRigArchive(character!, options);
  }
  if (format === "fbx") return (await import("./save-fbx.js")).saveFbx(character, clips, options);
  const gltf = await import("./save-gltf.js");
  if (format === "vrma") return gltf.saveVrma(character, pickClip({ clips }), options);
  return (format === "vrm" ? gltf.saveVrm : gltf.saveGlb)(character, clips, options);
}

/** A character, clips or both as a file. A clip that was made for another skeleton is retargeted. It needs no `init`. */
export async function save(
  contents: Contents,
  format: SaveFormat,
  options: SaveOptions = {},
): Promise<Uint8Array> {
  return (await saveWithReport(contents, format, options)).bytes;
}
