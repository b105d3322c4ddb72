import * as check from "../core/checks.js";
import { convertRotations, forwardKinematics } from "../core/kinematics.js";
import { checkedTake, cskel27, TAKE_JOINTS } from "../core/take.js";
import type { FloatArray, Take } from "../core/types.js";

export const ROTATION_VALUES = TAKE_JOINTS * 6;

/** A batch of cskel27 poses, in the form that an optimiser moves. */
export interface Poses<Values extends ArrayLike<number> = ArrayLike<number>> {
  /** frames × 3: the hips, in metres. */
  rootPos: Values;
  /** frames × 27 × 6: the first two columns of each local matrix. They need not be orthonormal. */
  rotations: Values;
  /** As in a take. It is held fixed. */
  boneScale?: ArrayLike<number> | undefined;
  /** As in a take. It is held fixed. */
  personScale?: number | undefined;
}

/** A loss's derivative by each number of a `Poses`. */
export interface PoseGradient {
  rootPos: FloatArray;
  rotations: FloatArray;
}

export function checkedPoses(poses: Poses): Poses & { frames: number; personScale: number } {
  const { rootPos, rotations, boneScale, personScale = 1 } = check.object(poses, "poses");
  const frames = check.rows(rootPos, "poses.rootPos", 3);
  if (boneScale !== undefined) check.numbers(boneScale, "poses.boneScale", TAKE_JOINTS);
  return {
    frames,
    rootPos,
    rotations: check.numbers(rotations, "poses.rotations", frames * ROTATION_VALUES),
    boneScale,
    personScale: check.positive(personScale, "poses.personScale"),
  };
}

/** A copy of a take's frames as poses. */
export function posesFromTake(take: Take): Poses<Float64Array> {
  const { frames, rootPos, rotMats, boneScale, personScale } = checkedTake(take);
  const rotations = new Float64Array(frames * ROTATION_VALUES);
  convertRotations(rotMats, "matrix", "6d", rotations);
  return {
    rootPos: Float64Array.from(rootPos),
    rotations,
    personScale,
    ...(boneScale ? { boneScale: Float32Array.from(boneScale) } : {}),
  };
}

/** The take that plays these poses. */
export function posesToTake(poses: Poses, fps: number): Take {
  const { frames, rootPos, rotations, boneScale, personScale } = checkedPoses(poses);
  const matrices = convertRotations(rotations, "6d", "matrix");
  const joints = forwardKinematics(cskel27(), matrices, { rootPositions: rootPos, boneScale });
  return checkedTake({
    frames,
    fps,
    rotMats: new Float32Array(matrices),
    rootPos: new Float32Array(rootPos),
    posedJoints: new Float32Array(joints),
    personScale,
    ...(boneScale ? { boneScale: Float32Array.from(boneScale) } : {}),
  });
}
