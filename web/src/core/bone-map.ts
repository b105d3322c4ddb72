import * as check from "./checks.js";
import { MarrowError, type Warning } from "./error.js";
import { core } from "./native.js";

type Part =
  | "Shoulder"
  | "UpperArm"
  | "LowerArm"
  | "Hand"
  | "UpperLeg"
  | "LowerLeg"
  | "Foot"
  | "Toes"
  | `Thumb${"Metacarpal" | "Proximal" | "Distal"}`
  | `${"Index" | "Middle" | "Ring" | "Little"}${"Proximal" | "Intermediate" | "Distal"}`;

/** VRM 1.0's bone names, but for the spine and neck, which follow from the tree. */
export type Role = "hips" | "head" | `${"left" | "right"}${Part}`;

/** A joint's index or name for each role that is not to be detected; null for one that is absent. */
export type BoneMap = Partial<Record<Role, number | string | null>>;

/** Which joint plays which role. */
export interface Humanoid {
  boneMap: Partial<Record<Role, number>>;
  /** From above the hips up to the joint that carries the arms. */
  spine: number[];
  neck: number[];
}

export interface HumanoidSearch {
  humanoid: Humanoid | null;
  /** Why there is no humanoid. */
  missingRoles: string[];
  warnings: Warning[];
}

export interface RawSearch extends Omit<HumanoidSearch, "humanoid"> {
  body?: { roles: Int32Array; spine: Int32Array; neck: Int32Array };
}

// So that a VRM's own table can be passed whole.
const IGNORED_ROLES = ["spine", "chest", "upperChest", "neck", "leftEye", "rightEye", "jaw"];
const [ABSENT, DETECT] = [-1, -2];

let knownRoles: string[] | undefined;
const roleNames = (): string[] => (knownRoles ??= core.api.roleNames());

export function toRoles(
  boneMap: BoneMap | undefined,
  jointNames: string[],
): Int32Array | undefined {
  if (boneMap === undefined) return undefined;
  const roles = new Int32Array(roleNames().length).fill(DETECT);
  for (const [role, given] of Object.entries(check.object(boneMap, "boneMap"))) {
    if (given === undefined || IGNORED_ROLES.includes(role)) continue;
    const index = roleNames().indexOf(role);
    const joint = typeof given === "string" ? jointNames.indexOf(given) : given;
    if (index < 0) {
      throw new MarrowError(
        "bad-bone-map",
        `"${role}" is not a role. They are named as in VRM 1.0, such as leftUpperArm.`,
      );
    }
    if (joint !== null && !(Number.isInteger(joint) && joint >= 0 && joint < jointNames.length)) {
      throw new MarrowError(
        "bad-bone-map",
        `${role} is given as ${check.describe(given)}, which is no joint's name or index.`,
      );
    }
    roles[index] = joint ?? ABSENT;
  }
  return roles;
}

function toHumanoid({ roles, spine, neck }: NonNullable<RawSearch["body"]>): Humanoid {
  const found = roleNames().flatMap((role, i) =>
    roles[i] === ABSENT ? [] : [[role, roles[i]] as const],
  );
  return { boneMap: Object.fromEntries(found), spine: [...spine], neck: [...neck] };
}

export function fromRawSearch({ body, ...rest }: RawSearch): HumanoidSearch {
  return { humanoid: body ? toHumanoid(body) : null, ...rest };
}
