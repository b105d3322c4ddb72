import type * as marrow from "marrow-motion";
import type { GltfCharacter } from "marrow-motion/gltf";
import { mannequin, readRigArchive } from "marrow-motion/tools";

import type { Character, Model, Report, Setup } from "../model.js";
import type { Body } from "./body.js";
import { bytesOf } from "./files.js";
import { latest } from "./latest.js";

/** A character that has been read. Each kind is a target for `retarget`. */
export type Performer = marrow.Character | GltfCharacter | Body;

const lastRead = latest<Performer | undefined>();

export const isGltf = (performer: Performer): performer is GltfCharacter =>
  "boneNodes" in performer;

export const isBody = (performer: Performer): performer is Body => "bind" in performer;

export function performerOf(character: Character): Promise<Performer | undefined> {
  return lastRead([character.id], async () => {
    const { kind, files } = character;
    if (kind === "none" || kind === "fly") return undefined;
    if (kind === "body") return (await import("./body.js")).readBody(files);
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
  if (character.kind === "fly")
    return { fly: (await (await import("./fly.js")).packOf(character)).files };
  const performer = await performerOf(character);
  if (performer && isBody(performer)) return { body: performer.files };
  if (!performer || !isGltf(performer)) return performer && { plain: performer };
  return { glb: (await import("marrow-motion/gltf")).writeCharacter(performer, []) };
}
