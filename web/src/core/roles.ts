import type { Warning } from "./error.js";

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

/** Which joint plays which role. A limb may lack its middle joint, its end or both. */
export interface Humanoid {
  boneMap: Partial<Record<Role, number>>;
  /** From above the hips up to the joint that carries the arms. */
  spine: number[];
  neck: number[];
}

/** How sure a role is, from 0 to 1, and what speaks for it. */
export interface RoleEvidence {
  confidence: number;
  reasons: ("given" | "name" | "shape" | "skin")[];
}

export interface HumanoidSearch {
  humanoid: Humanoid | null;
  /** From 0 to 1, that it is a person. Below one half, a warning says why. */
  confidence: number;
  evidence: Partial<Record<Role, RoleEvidence>>;
  /** Why there is no humanoid. */
  missingRoles: string[];
  warnings: Warning[];
}
