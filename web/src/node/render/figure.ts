import { MarrowError } from "../../core/error.js";
import type { RetargetTarget } from "../../core/model.js";
import { analyseTarget, measureTarget } from "../../core/retarget.js";
import type { Humanoid, Role } from "../../core/roles.js";
import { partsOfBones } from "../../render/parts.js";

/** One of the joints that a render reports. */
export interface ReportedJoint {
  name: string;
  bone: string;
  cskel27: string;
  index: number;
  /** The reported joint above it, or -1. */
  parent: number;
  /** A bit for each part whose skin lies over it. */
  ownParts: number;
  /** The part of its own bone. */
  part: number;
}

/** What rendering needs to know of a humanoid skeleton. */
export interface Figure {
  boneParts: Uint8Array;
  joints: ReportedJoint[];
  /** Column-major 4×4: the turn and lift that stand it on zero, with +Y up, facing +Z. */
  toWorld: Float64Array;
  /** It has Mixamo's names, and rests in a T-pose that faces +Z. */
  suitsCozyClay: boolean;
}

type Entry = [name: string, bone: number | undefined];

const ARM = [
  ["Shoulder", "Shoulder"],
  ["Arm", "UpperArm"],
  ["ForeArm", "LowerArm"],
  ["Hand", "Hand"],
] as const;
const LEG = [
  ["UpLeg", "UpperLeg"],
  ["Leg", "LowerLeg"],
  ["Foot", "Foot"],
  ["ToeBase", "Toes"],
] as const;
const REPORTED_JOINTS = 22;
const CSKEL27_NAMES: Record<string, string> = {
  Spine: "Spine1",
  Spine1: "Spine2",
  Spine2: "Spine3",
};
// The cosine of about 8°. A character that is turned further at rest is not as CozyClay expects.
const UNTURNED = 0.99;

/** CozyClay's 22 joints in its order, by their Mixamo names. */
function entries({ boneMap, spine, neck }: Humanoid): Entry[] {
  const limbs = (limb: typeof ARM | typeof LEG): Entry[] =>
    (["Right", "Left"] as const).flatMap((side) =>
      limb.map(([name, role]): Entry => {
        return [side + name, boneMap[(side.toLowerCase() + role) as Role]];
      }),
    );
  return [
    ["Hips", boneMap.hips],
    ["Spine", spine[0]],
    ["Spine1", spine.length > 2 ? spine[spine.length >> 1] : undefined],
    ["Spine2", spine.length > 1 ? spine.at(-1) : undefined],
    ["Neck", neck[0]],
    ["Head", boneMap.head],
    ...limbs(ARM),
    ...limbs(LEG),
  ];
}

function reportedJoints(
  { boneNames, boneParents }: RetargetTarget,
  humanoid: Humanoid,
  parts: Uint8Array,
): ReportedJoint[] {
  const found = entries(humanoid).filter(([, bone]) => bone !== undefined);
  const indices = found.map(([, bone]) => bone as number);
  return found.map(([name], joint) => {
    const index = indices[joint];
    let above = boneParents[index];
    while (above >= 0 && !indices.includes(above)) above = boneParents[above];
    const neighbours = [index, above, name === "Neck" ? humanoid.boneMap.head : index];
    return {
      name,
      bone: boneNames[index],
      cskel27: CSKEL27_NAMES[name] ?? name,
      index,
      parent: indices.indexOf(above),
      ownParts: neighbours.reduce<number>((bits, bone = -1) => bits | (1 << (parts[bone] ?? 0)), 0),
      part: parts[index],
    };
  });
}

export function figureOf(target: RetargetTarget): Figure {
  const { humanoid, missingRoles } = analyseTarget(target);
  if (!humanoid) {
    const message = `it is not a humanoid: no bone was found for ${missingRoles.join(", ")}. Name them in a bone map for the rig.`;
    throw new MarrowError("not-humanoid", message);
  }
  const boneParts = partsOfBones(target.boneParents, humanoid);
  const joints = reportedJoints(target, humanoid, boneParts);
  const { toWorld, restPose } = measureTarget(target);
  const hasMixamoName = ({ name, bone }: ReportedJoint): boolean =>
    bone
      .replace(/[^a-z\d]/gi, "")
      .toLowerCase()
      .endsWith(name.toLowerCase());
  const isUnturned = toWorld[5] > UNTURNED && toWorld[10] > UNTURNED;
  const suitsCozyClay =
    joints.filter(hasMixamoName).length === REPORTED_JOINTS && isUnturned && restPose === "T";
  return { boneParts, joints, toWorld, suitsCozyClay };
}

/** The reported joints' positions, from every bone's world matrix. */
export function jointsOf({ joints }: Figure, bones: ArrayLike<number>): Float64Array {
  return new Float64Array(joints.length * 3).map(
    (_, at) => bones[joints[Math.floor(at / 3)].index * 16 + 12 + (at % 3)],
  );
}
