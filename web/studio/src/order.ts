import type { SaveFormat } from "marrow-motion/io";

import { BUILT_IN_WALK, type ListedClip, NO_CHARACTER, type Order, stemOf } from "./model.js";
import type { Session } from "./session.js";

export interface ExportChoices {
  all: boolean;
  compress: boolean;
  mesh: boolean;
  zUp: boolean;
  rate: number | undefined;
}

const holdsMany = (format: SaveFormat): boolean => ["glb", "vrm", "fbx"].includes(format);

/** The clips that can share a file with the chosen one. */
export function setOf({ clips, wanted: { clip } }: Session): ListedClip[] {
  const isAlone = clip.motion.kind === "keypoints" || clip.motion === BUILT_IN_WALK;
  return isAlone ? [clip] : clips.filter(({ motion }) => motion.kind === "file");
}

/** It goes by what is wanted and not by what is shown, so a set-up that failed is never saved as an earlier one. */
export function orderOf(session: Session, format: SaveFormat, choices: ExportChoices): Order {
  const { clip, character: chosen, characterBoneMap } = session.wanted;
  const clips = holdsMany(format) && choices.all ? setOf(session) : [clip];
  // A lone clip that is not on the character is saved as itself, as the stage shows it.
  const isItself =
    clips.length === 1 && session.shown?.outcome.obstacle && clip.motion.id !== chosen.id;
  const character = isItself ? NO_CHARACTER : chosen;
  const { units, upAxis, floorHeight } = clip.corrections;
  const isMoved = [units, upAxis, floorHeight].some((value) => value !== undefined);
  // Never the name of a file that was opened, which a download might be saved over.
  const subject = clips.length > 1 ? "clips" : clips[0].name;
  const stem =
    character === NO_CHARACTER || format === "npz" || format === "amass"
      ? `${subject}-${character.kind === "fly" ? "fit" : "converted"}`
      : `${stemOf(character.name)}-${subject}`;
  return {
    fileName: `${stem}.${format === "amass" ? "amass.npz" : format}`,
    format,
    character,
    characterBoneMap,
    // A format with no root bone keeps the travel on the hips.
    clips: holdsMany(format)
      ? [...clips, ...((choices.all && character.poses) || [])]
      : [{ ...clip, edits: { ...clip.edits, rootMotion: undefined } }],
    options: {
      rate: choices.rate,
      // A character's own clips are in the list, so the file holds what the list does.
      ...(holdsMany(format) && { keepOwnClips: false }),
      ...(choices.compress && (format === "glb" || format === "vrm") && { compress: true }),
      ...(!choices.mesh && (format === "glb" || format === "fbx") && { mesh: false }),
      ...(choices.zUp && format === "fbx" && { zUp: true }),
      ...(isMoved && format === "bvh" && character === NO_CHARACTER && { upright: true }),
    },
  };
}
