// A character's motion in the form that BVH readers expect.
import * as check from "./checks.js";
import { inWorldAxes } from "./clip.js";
import type { Clip, ClipSource, RetargetTarget } from "./model.js";
import { type ConversionOptions, retarget, type Retargeted } from "./retarget.js";
import type { BoneMap } from "./roles.js";
import { selectJoints } from "./scene.js";

export const CENTIMETRES = 100;

/** The hips and all below, since most readers expect only a root to travel. */
function bodyJoints({ parents, boneMap = {} }: Clip): number[] {
  const body = new Set([boneMap.hips]);
  parents.forEach((parent, joint) => body.has(parent) && body.add(joint));
  const isWhole = Object.values(boneMap).every((joint) => joint === null || body.has(joint));
  return [...parents.keys()].filter((joint) => !isWhole || body.has(joint));
}

/** Strict readers want one site at the end of every chain. */
function oneSiteEach({ parents, endSiteParents, endSiteOffsets }: Clip): Partial<Clip> {
  const leaves = [...parents.keys()].filter((joint) => !parents.includes(joint));
  const tips = leaves.flatMap((joint) => {
    const site = endSiteParents.indexOf(joint);
    return site >= 0 ? [...endSiteOffsets.subarray(site * 3, site * 3 + 3)] : [0, 0, 0];
  });
  return { endSiteParents: Int32Array.from(leaves), endSiteOffsets: Float64Array.from(tips) };
}

/** A clip's body with the world's axes, scaled by `factor`, and which of its joints those are. */
export function bodyForBvh(whole: Clip, factor: number): { clip: Clip; joints: number[] } {
  const { space, boneMap = {} } = whole;
  const joints = bodyJoints(whole);
  const clip = inWorldAxes(whole, selectJoints(whole, joints, [factor, factor, factor]));
  const roles = Object.entries(boneMap).map(([role, joint]) => [
    role,
    joint === null ? null : joints.indexOf(joint as number),
  ]);
  const floorHeight = space?.floorHeight === undefined ? undefined : space.floorHeight * factor;
  return {
    joints,
    clip: {
      ...clip,
      ...oneSiteEach(clip),
      space: { ...space, floorHeight },
      boneMap: Object.fromEntries(roles) as BoneMap,
    },
  };
}

export function centimetresIn({ rootScale = 1 }: RetargetTarget): number {
  return CENTIMETRES * check.positive(rootScale, "character.rootScale");
}

/**
 * Retargets onto the character's bones, in centimetres. BVH has no rest rotations or scales, so
 * the joints stand where the character's do, with the world's axes.
 */
export function retargetForBvh(
  source: ClipSource,
  character: RetargetTarget,
  options: ConversionOptions = {},
): Retargeted {
  const result = retarget(source, character, options);
  const { clip, joints } = bodyForBvh(result.clip, centimetresIn(character));
  const bones = Int32Array.from(joints, (joint) => result.bones[joint]);
  return { ...result, bones, clip: { ...clip, space: { ...clip.space, units: "cm" } } };
}
