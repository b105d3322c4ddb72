import type * as marrow from "marrow-motion";
import type { GltfCharacter } from "marrow-motion/gltf";
import { openCharacter, save } from "marrow-motion/io";
import { mannequin } from "marrow-motion/tools";

import type { Cast, Character, Model, Report } from "../model.js";
import type { Body } from "./body.js";
import { locating } from "./files.js";
import { latest } from "./latest.js";

/** A character that has been read. Each kind is a target for `retarget`. */
export type Target = (marrow.Character | GltfCharacter | Body) & { warnings?: marrow.Warning[] };

const lastRead = latest<Target | undefined>();

export const isGltf = (target: Target): target is GltfCharacter => "boneNodes" in target;

export const isBody = (target: Target): target is Body => "bind" in target;

export function readTarget({ id, kind, files, reading }: Character): Promise<Target | undefined> {
  return lastRead([id], async () => {
    if (kind === "none" || kind === "fly") return undefined;
    if (kind === "body") return (await import("./body.js")).readBody(files);
    if (kind === "mannequin") return mannequin();
    const { character, warnings } = await openCharacter(files[0].blob, {
      ...locating(files),
      encoding: reading?.encoding,
    });
    return { ...character, warnings };
  });
}

/** The set-up's character, with the user's bone map over its own. */
export async function targetOf({ character, characterBoneMap }: Cast): Promise<Target | undefined> {
  const target = await readTarget(character);
  return target && { ...target, boneMap: { ...target.boneMap, ...characterBoneMap } };
}

export async function modelOf(report: Report, character: Character): Promise<Model | undefined> {
  report(`Preparing ${character.name}`, 0.95);
  if (character.kind === "fly")
    return { fly: (await (await import("./fly.js")).packOf(character)).files };
  const target = await readTarget(character);
  if (!target || isBody(target)) return target && { body: target.files };
  if (!isGltf(target) && !target.materials) return { plain: target };
  // The stage scales it to metres itself.
  return { glb: await save({ character: { ...target, rootScale: 1, ownClips: [] } }, "glb") };
}
