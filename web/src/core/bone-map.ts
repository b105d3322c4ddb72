import * as check from "./checks.js";
import { MarrowError } from "./error.js";
import { core } from "./native.js";
import type { RawSearch } from "./raw-types.js";
import type { BoneMap, Humanoid, HumanoidSearch } from "./roles.js";

// So that a VRM's own table can be passed whole.
const IGNORED_ROLES = ["spine", "chest", "upperChest", "neck", "leftEye", "rightEye", "jaw"];
const [ABSENT, DETECT] = [-1, -2];
/** As the bits of the C++ `Reason`. */
const REASONS = ["given", "name", "shape", "skin"] as const;

let knownRoles: string[] | undefined;
const roleNames = (): string[] => (knownRoles ??= core.api.roleNames());

/** three.js's loaders take the punctuation out of names, so either spelling will do. */
function jointNamed(name: string, jointNames: string[]): number {
  const plain = (text: string): string => text.replace(/\s/g, "_").replace(/[[\].:/]/g, "");
  const exact = jointNames.indexOf(name);
  return exact >= 0 ? exact : jointNames.map(plain).indexOf(plain(name));
}

export function toRoles(
  boneMap: BoneMap | undefined,
  jointNames: string[],
): Int32Array | undefined {
  if (boneMap === undefined) return undefined;
  const roles = new Int32Array(roleNames().length).fill(DETECT);
  for (const [role, given] of Object.entries(check.object(boneMap, "boneMap"))) {
    if (given === undefined || IGNORED_ROLES.includes(role)) continue;
    const index = roleNames().indexOf(role);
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

/** Every role, with null for those that are absent. */
export function fromRoles(roles: Int32Array): BoneMap {
  return Object.fromEntries(
    roleNames().map((role, i) => [role, roles[i] === ABSENT ? null : roles[i]]),
  );
}

function toHumanoid({ roles, spine, neck }: NonNullable<RawSearch["body"]>): Humanoid {
  const found = roleNames().flatMap((role, i) =>
    roles[i] === ABSENT ? [] : [[role, roles[i]] as const],
  );
  return { boneMap: Object.fromEntries(found), spine: [...spine], neck: [...neck] };
}

export function fromRawSearch({ body, ...rest }: RawSearch): HumanoidSearch {
  if (!body) return { humanoid: null, confidence: 0, evidence: {}, ...rest };
  const twoDigits = (value: number): number => Number(value.toFixed(2));
  const evidence = roleNames().flatMap((role, i) => {
    const reasons = REASONS.filter((_, bit) => body.reasons[i] & (1 << bit));
    return reasons.length > 0
      ? [[role, { confidence: twoDigits(body.confidences[i]), reasons }] as const]
      : [];
  });
  return {
    humanoid: toHumanoid(body),
    confidence: twoDigits(body.person),
    evidence: Object.fromEntries(evidence),
    ...rest,
  };
}

/** A humanoid's map, with null for the joints that its limbs lack, so that none is looked for again. */
export function withAbsentLimbJoints({ boneMap }: Humanoid): BoneMap {
  const absent = roleNames().filter(
    (role) => /(Lower(Arm|Leg)|Hand|Foot)$/.test(role) && !(role in boneMap),
  );
  return { ...boneMap, ...Object.fromEntries(absent.map((role) => [role, null])) };
}
