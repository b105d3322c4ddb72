import * as check from "../core/checks.js";
import { MarrowError, messageOf, type Warning } from "../core/error.js";
import { picked } from "../core/options.js";
import type { BoneMap } from "../core/roles.js";
import { type FbxScene, type ImageSource, readFbxScene } from "./fbx-bundle.js";
import { checkFbxSize } from "./fbx-size.js";
import type { CharacterFileOptions, Opened } from "./types.js";

function sceneOf(bytes: Uint8Array, withClips: boolean): FbxScene {
  checkFbxSize(bytes);
  try {
    return readFbxScene(bytes, withClips);
  } catch (cause) {
    if (cause instanceof MarrowError) throw cause;
    throw new MarrowError("bad-rig", `this FBX is damaged or too old: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** Nothing, and a warning, for an image that is absent or that glTF could not hold. */
async function imageOf(
  source: ImageSource,
  { readFile }: CharacterFileOptions,
  warnings: Warning[],
): Promise<Uint8Array | undefined> {
  try {
    if (typeof source === "string" && !readFile)
      throw new Error("pass a readFile option that supplies it.");
    const bytes =
      typeof source === "string"
        ? check.bytes(await readFile!(source), "what readFile returns")
        : source;
    if (["137,80", "255,216"].includes(bytes.subarray(0, 2).join())) return bytes;
    throw new Error("it is not a PNG or JPEG image.");
  } catch (cause) {
    const which = typeof source === "string" ? `the texture "${source}"` : "an embedded texture";
    warnings.push({
      code: "missing-texture",
      message: `${which} is left out: ${messageOf(cause)}`,
    });
  }
}

export async function openFbx(
  bytes: Uint8Array,
  options: CharacterFileOptions,
  withClips: boolean,
): Promise<Opened> {
  const { character, maps, clips } = sceneOf(bytes, withClips);
  const garbled = character.boneNames.find((name) => name.includes("\uFFFD"));
  if (garbled !== undefined)
    throw new MarrowError(
      "bad-encoding",
      `the bone name ${garbled} is not UTF-8. Export it again.`,
    );

  const warnings: Warning[] = [];
  const images = new Map<ImageSource, Uint8Array | undefined>();
  for (const [index, material] of character.materials!.entries()) {
    for (const key of ["colourMap", "normalMap"] as const) {
      const source = maps[index][key];
      if (!source) continue;
      if (!images.has(source)) images.set(source, await imageOf(source, options, warnings));
      material[key] = images.get(source);
    }
  }
  const roles = Object.entries(options.boneMap ?? {}).map(([role, bone]) => [
    role,
    typeof bone === "number" ? (character.boneNames[bone] ?? bone) : bone,
  ]);
  const named = options.boneMap && { boneMap: Object.fromEntries(roles) as BoneMap };
  return {
    format: "fbx",
    character: { ...character, ...picked(options, { boneMap: 1 }) },
    clips: clips.map((clip) => ({ ...clip, ...named })),
    warnings,
  };
}
