import type { GLTF } from "@gltf-transform/core";

import type { Vec3 } from "../core/types.js";

export type VrmVersion = "0.x" | "1.0";

/** Nodes by VRM 1.0's bone names. */
export type VrmBones = Map<string, number>;

interface Vrm0 {
  humanoid?: { humanBones?: { bone: string; node?: number }[] };
}
interface Vrm1 {
  humanoid?: { humanBones?: Record<string, { node?: number } | null> };
}

export interface StandardBone {
  name: string;
  parent: string | undefined;
  /** Metres from the parent. */
  offset: Vec3;
}

type Chain = [parent: string | undefined, ...bones: [name: string, ...offset: Vec3][]];

const finger = (name: string, z: number, first: number, second: number): Chain => [
  "Hand",
  [`${name}Proximal`, 0.09, 0, z],
  [`${name}Intermediate`, first, 0, 0],
  [`${name}Distal`, second, 0, 0],
];

// prettier-ignore
const TRUNK: Chain = [
  undefined, ["hips", 0, 0.95, 0], ["spine", 0, 0.1, 0], ["chest", 0, 0.15, 0],
  ["neck", 0, 0.27, 0], ["head", 0, 0.1, 0],
];

// prettier-ignore
const leftSide = (): Chain[] => [
  ["hips", ["UpperLeg", 0.09, -0.05, 0], ["LowerLeg", 0, -0.41, 0], ["Foot", 0, -0.41, 0],
    ["Toes", 0, -0.06, 0.13]],
  ["chest", ["Shoulder", 0.03, 0.21, 0], ["UpperArm", 0.13, 0, 0], ["LowerArm", 0.27, 0, 0],
    ["Hand", 0.25, 0, 0]],
  ["Hand", ["ThumbMetacarpal", 0.02, -0.01, 0.02], ["ThumbProximal", 0.028, 0, 0.028],
    ["ThumbDistal", 0.022, 0, 0.022]],
  finger("Index", 0.027, 0.04, 0.024),
  finger("Middle", 0.008, 0.044, 0.027),
  finger("Ring", -0.011, 0.04, 0.025),
  finger("Little", -0.029, 0.031, 0.019),
];

function bonesOf([parent, ...bones]: Chain, side = ""): StandardBone[] {
  const sided = (name: string): string => name.replace(/^(?=[A-Z])/, side);
  return bones.map(([name, x, y, z], at) => ({
    name: sided(name),
    parent: at > 0 ? sided(bones[at - 1][0]) : parent && sided(parent),
    offset: [side === "right" ? -x : x, y, z],
  }));
}

/**
 * An adult in VRM's T-pose, facing +Z with its soles at zero. It has no upper chest: three-vrm
 * drops the rotation of a bone that an avatar lacks, which would turn the arms and head wrong.
 */
export function standardBones(): StandardBone[] {
  const side = (name: string): StandardBone[] => leftSide().flatMap((c) => bonesOf(c, name));
  return [...bonesOf(TRUNK), ...side("left"), ...side("right")];
}

/** VRM 1.0 calls the thumb's joints by the names one nearer the wrist. */
function modernThumb(name: string): string {
  return name
    .replace("ThumbProximal", "ThumbMetacarpal")
    .replace("ThumbIntermediate", "ThumbProximal");
}

/** The file's own table of the bones that motion drives, if it is a VRM. */
export function readVrmBones(json: GLTF.IGLTF): { version: VrmVersion; bones: VrmBones } | null {
  const { VRM, VRMC_vrm } = (json.extensions ?? {}) as { VRM?: Vrm0; VRMC_vrm?: Vrm1 };
  if (!VRM && !VRMC_vrm) return null;
  const listed = VRMC_vrm
    ? Object.entries(VRMC_vrm.humanoid?.humanBones ?? {}).map(([bone, to]) => ({ ...to, bone }))
    : (VRM?.humanoid?.humanBones ?? []);
  // Drafts of 1.0 still have the old thumbs.
  const hasOldThumbs = !VRMC_vrm || listed.some(({ bone }) => bone.endsWith("ThumbIntermediate"));
  const known = new Set(["upperChest", ...standardBones().map(({ name }) => name)]);
  const bones: VrmBones = new Map();
  for (const { bone, node = -1 } of listed) {
    const name = hasOldThumbs ? modernThumb(bone) : bone;
    if (node >= 0 && known.has(name)) bones.set(name, node);
  }
  return { version: VRMC_vrm ? "1.0" : "0.x", bones };
}

/** An optional bone that a VRM leaves out of its table is not to be moved. */
export function vrmRoles(bones: VrmBones): Record<string, number | null> {
  const optional = standardBones().filter(({ name }) =>
    /Shoulder|Toes|Thumb|Index|Middle|Ring|Little/.test(name),
  );
  return Object.fromEntries([...optional.map(({ name }) => [name, null] as const), ...bones]);
}
