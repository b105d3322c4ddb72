import type { Take } from "../core/types.js";

export interface NpzMember {
  data: Float32Array | Int32Array;
  shape: number[];
}

/** A take's arrays under their names in an npz, in CozyClay's order. Nothing is copied. */
export function takeMembers(take: Take): Record<string, NpzMember> {
  const { frames, rotMats, rootPos, posedJoints, boneScale } = take;
  const joints = posedJoints.length / frames / 3;
  const personScale = take.personScale ?? 1;
  return {
    local_rot_mats: { data: rotMats, shape: [frames, joints, 3, 3] },
    root_positions: { data: rootPos, shape: [frames, 3] },
    posed_joints: { data: posedJoints, shape: [frames, joints, 3] },
    fps: { data: Int32Array.of(take.fps), shape: [] },
    ...(personScale !== 1 && { person_scale: { data: Float32Array.of(personScale), shape: [] } }),
    ...(boneScale && { bone_scale: { data: boneScale, shape: [boneScale.length] } }),
  };
}
