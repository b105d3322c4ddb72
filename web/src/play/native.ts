import type { Clip, RetargetTarget, Skeleton } from "../core/model.js";
import type { JointMatch, MatchTarget, RawCharacter, TrackSource } from "../core/raw-types.js";
import { type BaseApi, Runtime } from "../core/runtime.js";
import type { SkinApi } from "../core/skin-port.js";

type In = ArrayLike<number>;
type Address = number;

/** A bone with a stand-in that has the world's axes at rest, as in three-vrm. */
export interface RawNormalisedBone {
  bone: number;
  /** Or -1. */
  standIn: number;
  /** The matrix of the bone's parent at rest, in the stand-ins' space. */
  parent: In;
  /** The bone's own quaternion at rest. */
  rest: In;
  isHips: boolean;
}

/** Node 0 is the character itself, and the only root. */
export interface RawNodes extends Skeleton {
  restWeights?: In;
  normalised?: RawNormalisedBone[];
}

/** Each skinning matrix is a node's world matrix times a bind inverse. */
export interface RawPalette {
  nodes: In;
  bindInverses: In;
  /** Runs of them that are then moved by a matrix in the character's space. */
  detached?: { first: number; count: number; matrix: In }[];
}

export interface RawTransition {
  fade: number;
  inertial: boolean;
}

export interface RawAction extends RawTransition {
  id: number;
  clips: Address[];
  weights?: In | undefined;
  /** Of a blend: xy for each clip, or none for their own velocities. */
  points?: In | undefined;
  loop: number;
  repetitions: number;
  rootMotion: number;
  speed: number;
  time: number | undefined;
  sync: number;
  returnFade: number | undefined;
}

export interface RawEvent {
  type: "finished" | "loop" | "marker" | "footstep" | "returned";
  /** The marker, the side of the foot, or the action that has handed back. */
  index: number;
  clip: number;
  layer: number;
}

/** Numbers that calls take and give. As arguments and results, fractions would each be allocated. */
export type Exchange = Record<
  "seconds" | "value" | "stride" | "time" | "speed" | "progress",
  Float64Array
>;

export interface CharacterViews {
  /** Four floats a slot: rows of rotations, translations and scales, and then the weights. */
  pose: Float32Array;
  rest: Float32Array;
  /** For each slot: above zero if a clip or IK has written it. */
  driven: Float32Array;
  rowLength: number;
  placement: Float64Array;
  worlds: Float32Array;
  palette: Float32Array;
  /** xyz, of which y is to be filled in with the ground's. */
  probes: Float64Array;
  /** Each goal of IK is a point and a weight. */
  floor: Float64Array;
  look: Float64Array;
  leftHand: Float64Array;
  rightHand: Float64Array;
}

export type PoseViews = Pick<CharacterViews, "pose" | "driven" | "rowLength">;

/** The functions of bindings/play. Their callers have checked every type and length. */
export interface PlayApi extends BaseApi, SkinApi {
  roleNames(): string[];
  skeletonOfBones(bones: RetargetTarget): Required<Skeleton>;
  restMatrices(skeleton: Skeleton): { locals: Float64Array };
  matchJoints(clip: Clip, target: MatchTarget): JointMatch;

  createArmature(nodes: RawNodes): Address;
  addWeights(armature: Address, owners: In): void;
  findAnatomy(
    armature: Address,
    target: object,
    nodeOfBone: In,
  ): Record<"roleBones" | "spine" | "neck", Int32Array>;
  createClip(
    armature: Address,
    source: TrackSource,
    facts: { id: number; duration: number; holdsDifferences: boolean; cues: In },
  ): Address;
  /** Of a clip of single keys: each track's value, and how far each slot is driven. */
  poseViews(clip: Address): PoseViews;

  exchangeViews(): Exchange;
  addLayer(owner: Address, member: number, layer: number, options: object): void;
  removeLayer(owner: Address, member: number, layer: number): void;
  play(owner: Address, member: number, layer: number, action: RawAction): Float64Array | undefined;
  stop(owner: Address, member: number, layer: number, transition: RawTransition): void;
  readLayer(owner: Address, member: number, layer: number): boolean;
  heaviestClip(owner: Address, member: number, layer: number): number;
  setLayer(owner: Address, member: number, layer: number): void;
  seek(owner: Address, member: number, layer: number): void;
  setSpeed(owner: Address, member: number, layer: number): void;
  steer(owner: Address, member: number, layer: number, action: number): void;
  forget(owner: Address, clip: Address): void;
  listen(owner: Address, types: string[]): void;
  hasEvents(owner: Address): boolean;
  takeEvents(owner: Address): RawEvent[];

  createCharacter(armature: Address, palette: RawPalette): Address;
  characterViews(character: Address): CharacterViews;
  advanceCharacter(character: Address, movesPlacement: boolean): boolean;
  probeGround(character: Address, anchor: number, afresh: boolean): void;
  solveIk(character: Address, anchor: number): void;
  takeMatrices(character: Address, anchor: number): void;
  createMorphedSkin(character: RawCharacter): Address;
  morphWeightsView(skin: Address): Float32Array;
}

/** Its glue comes with `init`, so that an app which plays on the core bundles none. */
export const play = /* @__PURE__ */ new Runtime<PlayApi>("marrow-motion/play or /three");
