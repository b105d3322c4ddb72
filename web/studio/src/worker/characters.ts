import type * as marrow from "marrow-motion";
import type { GltfCharacter } from "marrow-motion/gltf";
import { mannequin, readRigArchive } from "marrow-motion/tools";

import type { Character, Model, Report, Setup } from "../model.js";
import { bytesOf } from "./files.js";
import { latest } from "./latest.js";

/** A character that has been read. Each kind is a target for `retarget`. */
export type Performer = marrow.Character | GltfCharacter;

const lastRead = latest<Performer | undefined>();

export const isGltf = (performer: Performer): performer is GltfCharacter =>
  "boneNodes" in performer;

export function performerOf(character: Character): Promise<Performer | undefined> {
  return lastRead([character.id], async () => {
    const { kind, files } = character;
    if (kind === "none") return undefined;
    if (kind === "mannequin") return mannequin();
    if (kind === "rig") return readRigArchive(await bytesOf(files[0]));
    return (await import("./gltf.js")).gltfOf(character);
  });
}

/** The set-up's character, with the user's bone map over its own. */
export async function targetOf({
  character,
  characterBoneMap,
}: Setup): Promise<(Performer & marrow.RetargetTarget) | undefined> {
  const performer = await performerOf(character);
  const own = performer && isGltf(performer) ? performer.boneMap : {};
  return performer && { ...performer, boneMap: { ...own, ...characterBoneMap } };
}

export async function modelOf(report: Report, character: Character): Promise<Model | undefined> {
  report(`Preparing ${character.name}`, 0.95);
  const performer = await performerOf(character);
  if (!performer || !isGltf(performer)) return performer && { plain: performer };
  return { glb: (await import("marrow-motion/gltf")).writeCharacter(performer, []) };
}
