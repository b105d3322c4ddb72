// A caller's bone map, as the wasm takes it.
import * as check from "./checks.js";
import { checkedBones } from "./checked.js";
import { MarrowError } from "./error.js";
import type { RetargetTarget } from "./model.js";
import type { BoneMap } from "./roles.js";

// So that a VRM's own table can be passed whole.
const IGNORED_ROLES = ["spine", "chest", "upperChest", "neck", "leftEye", "rightEye", "jaw"];
export const ABSENT = -1;
const DETECT = -2;

/** three.js's loaders take the punctuation out of names, so either spelling will do. */
function jointNamed(name: string, jointNames: string[]): number {
  const plain = (text: string): string => text.replace(/\s/g, "_").replace(/[[\].:/]/g, "");
  const exact = jointNames.indexOf(name);
  return exact >= 0 ? exact : jointNames.map(plain).indexOf(plain(name));
}

export function givenRoles(
  boneMap: BoneMap | undefined,
  jointNames: string[],
  roleNames: string[],
): Int32Array | undefined {
  if (boneMap === undefined) return undefined;
  const roles = new Int32Array(roleNames.length).fill(DETECT);
  for (const [role, given] of Object.entries(check.object(boneMap, "boneMap"))) {
    if (given === undefined || IGNORED_ROLES.includes(role)) continue;
    const index = roleNames.indexOf(role);
    const joint = typeof given === "string" ? jointNamed(given, jointNames) : given;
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

export function targetWithRoles(target: RetargetTarget, roleNames: string[]): object {
  const bones = checkedBones(target, "target");
  const { stillBones = [] } = target;
  check.indices(stillBones, "target.stillBones");
  return { ...bones, stillBones, roles: givenRoles(target.boneMap, bones.boneNames, roleNames) };
}
