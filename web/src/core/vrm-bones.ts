// The bone tables of VRM avatars and VRM animations.
import type { Vec3 } from "./types.js";

export type VrmVersion = "0.x" | "1.0";

/** Nodes by VRM 1.0's bone names. */
export type VrmBones = Map<string, number>;

interface Vrm0 {
  humanoid?: { humanBones?: { bone: string; node?: number }[] };
}
type NodeTable = Record<string, { node?: number } | null>;
interface Vrm1 {
  humanoid?: { humanBones?: NodeTable };
}
interface Vrma extends Vrm1 {
  expressions?: { preset?: NodeTable; custom?: NodeTable };
  lookAt?: { node?: number };
}

/** The nodes whose animation a VRM animation gives a meaning to. */
export interface VrmaTable {
  bones: VrmBones;
  /** An expression's weight is its node's x. */
  expressions: Map<string, number>;
  gaze: number | undefined;
}

export const VRMA_EXTENSION = "VRMC_vrm_animation";
export const EYES = ["leftEye", "rightEye"];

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

function entriesOf(table: NodeTable = {}): [name: string, node: number][] {
  return Object.entries(table).flatMap(([name, to]) =>
    to?.node === undefined ? [] : [[name, to.node]],
  );
}

/** Drafts of 1.0 still have the old thumbs. */
function knownBones(listed: [string, number][], isOld: boolean): VrmBones {
  const hasOldThumbs = isOld || listed.some(([bone]) => bone.endsWith("ThumbIntermediate"));
  const known = new Set(["upperChest", ...EYES, ...standardBones().map(({ name }) => name)]);
  const modern = listed.map(
    ([bone, node]) => [hasOldThumbs ? modernThumb(bone) : bone, node] as const,
  );
  return new Map(modern.filter(([name, node]) => node >= 0 && known.has(name)));
}

/** The file's own table of the bones that motion and gaze drive, if it is a VRM. */
export function readVrmBones(json: {
  extensions?: object;
}): { version: VrmVersion; bones: VrmBones } | null {
  const { VRM, VRMC_vrm } = (json.extensions ?? {}) as { VRM?: Vrm0; VRMC_vrm?: Vrm1 };
  if (VRMC_vrm)
    return { version: "1.0", bones: knownBones(entriesOf(VRMC_vrm.humanoid?.humanBones), false) };
  if (!VRM) return null;
  const listed = (VRM.humanoid?.humanBones ?? []).map(({ bone, node = -1 }): [string, number] => [
    bone,
    node,
  ]);
  return { version: "0.x", bones: knownBones(listed, true) };
}

export function readVrmaTable(json: { extensions?: object }): VrmaTable | null {
  const table = (json.extensions as Record<string, Vrma | undefined> | undefined)?.[VRMA_EXTENSION];
  if (!table) return null;
  const { humanoid, expressions, lookAt } = table;
  return {
    bones: knownBones(entriesOf(humanoid?.humanBones), false),
    expressions: new Map([...entriesOf(expressions?.custom), ...entriesOf(expressions?.preset)]),
    gaze: lookAt?.node,
  };
}

/** An optional bone that a VRM leaves out of its table is not to be moved. */
export function vrmRoles(bones: VrmBones): Record<string, number | null> {
  const isOptional = (name: string): boolean =>
    /Shoulder|Toes|Thumb|Index|Middle|Ring|Little/.test(name);
  const names = ["upperChest", ...standardBones().map(({ name }) => name)];
  return Object.fromEntries(
    names
      .filter((name) => bones.has(name) || isOptional(name))
      .map((name) => [name, bones.get(name) ?? null]),
  );
}
