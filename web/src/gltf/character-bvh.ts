import * as check from "../core/checks.js";
import * as marrow from "../core/index.js";
import { plainSkeleton, plainTarget } from "./plain-skeleton.js";

const CENTIMETRES = 100;

/** The hips and all below, since most readers expect only a root to travel. */
function bodyBones({ boneParents }: marrow.RetargetTarget, { boneMap }: marrow.Humanoid): number[] {
  const body = new Set([boneMap.hips!]);
  boneParents.forEach((parent, bone) => body.has(parent) && body.add(bone));
  const isWhole = Object.values(boneMap).every((bone) => body.has(bone));
  return [...(isWhole ? body : boneParents.keys())];
}

/**
 * Retargets onto the character's bones, in centimetres. BVH has no rest rotations or scales, so
 * the joints stand where the character's do, with the world's axes.
 */
export function retargetForBvh(
  clip: marrow.Clip,
  character: marrow.RetargetTarget & { rootScale?: number },
  options: marrow.ConversionOptions = {},
): marrow.Retargeted {
  // With no humanoid, `retarget` fails and says which roles are missing.
  const humanoid =
    marrow.analyseTarget(character).humanoid ?? marrow.retarget(clip, character, options).target;
  const centimetres = CENTIMETRES * check.positive(character.rootScale ?? 1, "character.rootScale");
  const bones = bodyBones(character, humanoid);
  const skeleton = plainSkeleton(character, bones, [1, 1, 1]);
  const roles = Object.entries(humanoid.boneMap).map(([role, bone]) => [role, bones.indexOf(bone)]);
  const boneMap = { ...character.boneMap, ...(Object.fromEntries(roles) as marrow.BoneMap) };
  const target = { ...plainTarget(skeleton), soleHeight: character.soleHeight, boneMap };
  const result = marrow.retarget(clip, target, options);

  // Strict readers want every chain to end in a site. The next bone is the best tip there is.
  const { parents, offsets, translations } = result.clip;
  const leaves = [...parents.keys()].filter((joint) => !parents.includes(joint));
  const tips = leaves.flatMap((joint) => {
    const child = skeleton.parents.indexOf(result.bones[joint]);
    const isOnly = child >= 0 && child === skeleton.parents.lastIndexOf(result.bones[joint]);
    return isOnly ? [...skeleton.offsets.subarray(child * 3, child * 3 + 3)] : [0, 0, 0];
  });
  const scaled = (lengths: ArrayLike<number>): Float64Array =>
    new Float64Array(lengths).map((length) => length * centimetres);
  return {
    ...result,
    clip: {
      ...result.clip,
      offsets: scaled(offsets),
      translations: scaled(translations),
      endSiteParents: Int32Array.from(leaves),
      endSiteOffsets: scaled(tips),
    },
  };
}
