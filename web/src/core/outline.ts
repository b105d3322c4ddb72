import { checkedMesh, toRawCharacter } from "./checked.js";
import * as check from "./checks.js";
import type { Character, RetargetTarget } from "./model.js";
import { core } from "./native.js";
import type { Outline } from "./types.js";

// It takes as long as a retargeting, and a character is given many clips.
const measured = new WeakMap<object, { inputs: unknown[]; outline: Outline }>();

/** The few vertices that stand out on each bone. `listed` has the character's for each, or -1. */
export function outlineOn(character: Character, listed: number[]): Outline {
  const { boneNames, boneParents, restMatrices, rootScale, bindInverses, parts = [] } = character;
  const mesh = { ...character.mesh, normals: undefined, uvs: undefined, colours: undefined };
  const bare = { boneNames, boneParents, restMatrices, rootScale, bindInverses, mesh, parts };
  return {
    ...core.api.outlineOf(toRawCharacter(bare), listed),
    normals: undefined,
    faces: undefined,
  };
}

/** Nothing for bones with no mesh. */
export function outlineOf(target: RetargetTarget | Character): Outline | undefined {
  if (target.outline !== undefined) {
    const points = checkedMesh(target.outline);
    return {
      ...points,
      firstRigid: check.integer(target.outline.firstRigid, "outline.firstRigid", 0),
    };
  }
  if (!("bindInverses" in target) || target.mesh === undefined) return;
  const { positions, skinIndices, skinWeights } = checkedMesh(target.mesh);
  const inputs = [skinIndices, skinWeights, target.restMatrices, target.bindInverses];
  let found = measured.get(positions);
  if (!found?.inputs.every((input, i) => input === inputs[i])) {
    found = { inputs, outline: outlineOn(target, [...target.boneNames.keys()]) };
    measured.set(positions, found);
  }
  return found.outline;
}
