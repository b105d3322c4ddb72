// What crosses into and out of wasm, where that is not one of the public types.
import type { Character, Clip, Skeleton } from "./model.js";
import type { RawArray } from "./raw-array.js";
import type { HumanoidSearch } from "./roles.js";

type In = ArrayLike<number>;

export interface RawCharacter extends Omit<Character, "posing"> {
  posing: { name: string; array: RawArray }[];
}

export interface RawSearch extends Pick<HumanoidSearch, "missingRoles" | "warnings"> {
  body?: {
    roles: Int32Array;
    spine: Int32Array;
    neck: Int32Array;
    person: number;
    confidences: Float64Array;
    reasons: Uint8Array;
  };
}

export interface RawHints {
  metresPerUnit?: number | undefined;
  up?: In | undefined;
  facing?: In | undefined;
  floorHeight?: number | undefined;
  roles?: Int32Array | undefined;
  origin?: number;
}

export interface RawAnalysis {
  search: RawSearch;
  metresPerUnit: number;
  up: Float64Array;
  restUp: Float64Array;
  facing: Float64Array;
  floorHeight: number;
  restPose: number;
  toWorld: Float64Array;
}

/** As the C++ `Channel`. */
export const CHANNEL = { rotation: 0, translation: 1, scale: 2, weight: 3 } as const;

export interface RawTrack {
  /** For messages. */
  name: string;
  /** Or, for a weight, its morph. */
  node: number;
  channel: number;
  stepped: boolean;
  /** Each key has glTF's two tangents around its value. */
  cubic?: boolean;
  /** The weight is this one, of the `columns` that each key has. */
  column?: number;
  columns?: number;
  /** The weight picks one of some values, and is not to be blended. */
  isChoice?: boolean;
  /** Its keys are those of this normalised bone's stand-in. */
  normalised?: number;
  times: In;
  values: In;
}

/** A clip's tracks on some nodes, further tracks, or both. */
export interface TrackSource {
  clip?: Clip;
  /** -1 for a joint that drives nothing. */
  nodeOfJoint?: In;
  /** Each node's own scale, which says on which axes it is mirrored. */
  nodeScales?: In | undefined;
  tracks?: RawTrack[];
}

/** As the C++ `Fit`. */
export const FIT = { same: 0, unproven: 1, contrary: 2 } as const;

export interface JointMatch {
  nodes: Int32Array;
  fit: number;
}

export interface MatchTarget extends Skeleton {
  /** A second name for each joint. */
  aliases?: string[];
  isBone?: In;
}

/** Its maps count in a list of images. */
export interface RawMaterial {
  name: string;
  colour: In;
  opacity: number;
  emission: In;
  roughness: number;
  metalness: number;
  colourMap?: number | undefined;
  opacityMap?: number | undefined;
  emissionMap?: number | undefined;
  normalMap?: number | undefined;
}

export interface RawFbxTake {
  name: string;
  /** JSON, or empty. */
  notes: string;
  clip: Clip;
  morphs: { morph: number; weights: Float64Array }[];
}

/** As the C++ `fbx::Export`. */
export interface RawFbxExport {
  character: RawCharacter;
  saved: Skeleton;
  joints: In;
  holder: number;
  materials: RawMaterial[];
  images: Uint8Array[];
  takes: RawFbxTake[];
  zUp?: boolean;
}
