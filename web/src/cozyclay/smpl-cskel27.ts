import * as check from "../core/checks.js";
import type { Take } from "../core/types.js";
import { studioWasm } from "./native.js";
import { withPlainErrors } from "./plain-errors.js";

const SMPL_JOINTS = 24;

/** An npz's member, a flat array, or nested plain arrays. */
export type SmplMember =
  { data: ArrayLike<number | bigint>; shape?: number[] } | ArrayLike<number> | unknown[];

export interface SmplMembers {
  smpl_global_orient: SmplMember;
  smpl_body_pose: SmplMember;
  smpl_transl: SmplMember;
  smpl_rest_joints: SmplMember;
  fps: SmplMember | number;
}

export interface SmplMotion extends Take {
  boneScale: Float32Array;
  personScale: number;
  rawRootStart: number[];
}

function valuesOf(member: unknown): ArrayLike<number> {
  const values = Array.isArray(member) ? member.flat(Infinity) : member;
  return (values as { data?: ArrayLike<number> })?.data ?? (values as ArrayLike<number>);
}

export function smplToCskel27Motion(
  members: SmplMembers,
  { boneScale = "derive" }: { boneScale?: "derive" | number } = {},
): SmplMotion {
  return withPlainErrors("smplToCskel27Motion", () => {
    const scale =
      boneScale === "derive" ? 0 : check.positive(boneScale, 'boneScale, unless "derive",');
    check.object(members, "members");
    const rootTurns = valuesOf(members.smpl_global_orient);
    const frames = check.rows(rootTurns, "smpl_global_orient", 3);
    check.integer(frames, "the frame count", 1);
    const vectors = (name: keyof SmplMembers, count: number): ArrayLike<number> =>
      check.numbers(valuesOf(members[name]), name, count * 3);
    const bodyTurns = vectors("smpl_body_pose", frames * (SMPL_JOINTS - 1));
    const roots = vectors("smpl_transl", frames);
    const restJoints = vectors("smpl_rest_joints", SMPL_JOINTS);
    const rate = valuesOf(members.fps);
    const fps = check.positive(Number(typeof rate === "object" ? rate?.[0] : rate), "fps");
    const take = studioWasm().takeFromSmpl({ rootTurns, bodyTurns, roots, restJoints }, scale);
    return {
      frames,
      fps,
      rotMats: take.rotMats,
      rootPos: take.rootPos,
      posedJoints: take.posedJoints,
      boneScale: take.boneScale,
      personScale: 1,
      rawRootStart: [roots[0], roots[1], roots[2]],
    };
  });
}
