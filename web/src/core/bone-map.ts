import { ABSENT, givenRoles } from "./given-roles.js";
import { core } from "./native.js";
import type { RawSearch } from "./raw-types.js";
import type { BoneMap, Humanoid, HumanoidSearch } from "./roles.js";

/** As the bits of the C++ `Reason`. */
const REASONS = ["given", "name", "shape", "skin"] as const;

let knownRoles: string[] | undefined;
export const roleNames = (): string[] => (knownRoles ??= core.api.roleNames());

export const toRoles = (
  boneMap: BoneMap | undefined,
  jointNames: string[],
): Int32Array | undefined => givenRoles(boneMap, jointNames, roleNames());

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
  const twoDigits = (value: number): number => Math.round(value * 100) / 100;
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
