import type { RetargetTarget } from "../core/retarget.js";
import type { Skeleton, Vec3 } from "../core/types.js";
import { compose } from "./matrices.js";
import { worldMatrices } from "./world-matrices.js";

/** A skeleton whose joints are neither turned nor scaled at rest, as in BVH and VRMA. */
export type PlainSkeleton = Pick<Skeleton, "jointNames" | "parents" | "offsets">;

/**
 * Some of a target's bones, ascending, where they stand at rest times `scale`. Each hangs from
 * its nearest ancestor among them.
 */
export function plainSkeleton(target: RetargetTarget, bones: number[], scale: Vec3): PlainSkeleton {
  const worlds = worldMatrices(target.boneParents, target.restMatrices);
  const jointOf = new Map(bones.map((bone, joint) => [bone, joint]));
  const parents = Int32Array.from(bones, (bone) => {
    let above = target.boneParents[bone];
    while (above >= 0 && !jointOf.has(above)) above = target.boneParents[above];
    return jointOf.get(above) ?? -1;
  });
  const place = (joint: number, axis: number): number =>
    joint < 0 ? 0 : worlds[bones[joint]][12 + axis];
  const offsets = bones.flatMap((_, joint) =>
    scale.map((factor, axis) => factor * (place(joint, axis) - place(parents[joint], axis))),
  );
  const jointNames = bones.map((bone) => target.boneNames[bone]);
  return { jointNames, parents, offsets: Float64Array.from(offsets) };
}

export function plainTarget({ jointNames, parents, offsets }: PlainSkeleton): RetargetTarget {
  const matrices = jointNames.flatMap((_, joint) => {
    const translation = [...offsets.subarray(joint * 3, joint * 3 + 3)] as Vec3;
    return compose({ translation, rotation: [0, 0, 0, 1], scale: [1, 1, 1] });
  });
  return { boneNames: jointNames, boneParents: parents, restMatrices: Float64Array.from(matrices) };
}
