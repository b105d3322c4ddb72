import start from "../wasm/core.js";
import type { Warning } from "./error.js";
import type { Clip, RetargetTarget, Skeleton } from "./model.js";
import type { RawArray } from "./raw-array.js";
import type {
  JointMatch,
  MatchTarget,
  RawAnalysis,
  RawCharacter,
  RawHints,
  RawSearch,
  TrackSource,
} from "./raw-types.js";
import { type BaseApi, Runtime, type WasmSource } from "./runtime.js";
import type { SkinApi } from "./skin-port.js";
import type * as T from "./types.js";

type In = ArrayLike<number>;
type Address = number;

/** A camera's direction and the slopes of its margin box. */
export interface View {
  R: In;
  kx: number;
  ky: number;
}

export interface RawMember {
  name: string;
  dtype: string;
  shape: Uint32Array;
  skipped: boolean;
  array?: RawArray;
}

export interface BvhTable {
  jointNames: string[];
  parents: In;
  offsets: In;
  frameCount: number;
  frameTime: number;
  channels: In;
  values: In;
}

export interface RawPoints {
  values: Float32Array;
  min: Float64Array;
  max: Float64Array;
}

export interface RawPrimitive {
  part: number;
  material: number;
  mesh: T.SkinnedMesh;
  positions: RawPoints;
  influences: { joints: Uint16Array; weights: Float32Array }[];
  morphs: RawPoints[];
}

/** The functions of bindings/core. Their callers have checked every type and length. */
export interface CoreApi extends BaseApi, SkinApi {
  readNpy(bytes: Uint8Array): RawArray;
  writeNpy(array: RawArray): Uint8Array;
  readNpz(bytes: Uint8Array, withData: boolean): RawMember[];
  writeNpz(members: { name: string; array: RawArray }[], zip64: boolean): Uint8Array;
  zipNames(bytes: Uint8Array): string[];
  npyPrefix(array: RawArray): Uint8Array;
  frameNpz(
    first: { name: string; size: number; crc: number },
    members: object[],
  ): { head: Uint8Array; tail: Uint8Array };

  readBvh(
    file: string | Uint8Array,
    repair: boolean,
    rule: number,
  ): { clip: Clip; positionRule: number; warnings: Warning[] };
  repairGlitches(clip: Clip): { clip: Clip; warnings: Warning[] };
  readTake(bytes: Uint8Array): { take: T.Take; warnings: Warning[] };
  writeTake(take: T.Take): Uint8Array;

  convertRotations(rotations: In, from: number, to: number, out: T.FloatArray): void;
  toGlobalRotations(parents: In, rotations: In, out: T.FloatArray): void;
  toLocalRotations(parents: In, rotations: In, out: T.FloatArray): void;
  forwardKinematics(
    input: object,
    positions: T.FloatArray,
    rotations: T.FloatArray | undefined,
  ): void;
  wrapDegrees(degrees: number): number;

  jointPositions(clip: Clip): Float64Array;
  retimeClip(clip: Clip, fps: number): Clip;
  retimeRows(rows: In, width: number, ratio: number): Float64Array;
  withWorldAxes(clip: Clip): Clip;
  selectJoints(clip: Clip, joints: In, placement: In): Clip;
  retimeTake(take: T.Take, fps: number): T.Take;
  placeTake(take: T.Take, placement: Required<T.Placement>): T.Take;
  cskel27(): Pick<Skeleton, "jointNames" | "parents" | "offsets">;

  roleNames(): string[];
  clipSupport(
    character: RawCharacter,
    placement: In,
    clip: Clip,
    bones: In,
    view: object,
  ): Float64Array;
  createSurface(mesh: T.SkinnedMesh, boneCount: number, morphs: In[], relative: boolean): Address;
  surfaceNumbers(surface: Address): Float64Array;
  measureSurface(surface: Address): void;
  castRay(surface: Address): Uint32Array;
  analyseClip(clip: Clip, hints: object): RawAnalysis;
  sceneSpace(clip: Clip, hints: RawHints): RawHints;
  measureTarget(target: object): { toWorld: Float64Array; legLength: number; restPose: number };
  analyseTarget(target: object): RawSearch;
  outlineOf(character: RawCharacter, listed: number[]): T.Outline;
  clipToTake(
    clip: Clip,
    hints: object,
    cleanup: number,
  ): T.CleanupResult & { take: T.Take; source: RawAnalysis; warnings: Warning[] };
  retarget(
    clip: Clip,
    hints: object,
    target: object,
    cleanup: number,
    keepsOwn: boolean,
  ): T.CleanupResult & {
    clip: Clip;
    bones: Int32Array;
    space: RawHints;
    source: RawAnalysis;
    target: RawSearch;
    warnings: Warning[];
  };

  parseBvhTable(
    text: string,
  ): Clip & { channels: Int32Array; values: Float64Array; warnings: Warning[] };
  convertBvhTable(table: BvhTable): {
    take: T.Take;
    sourceStart: Float64Array;
    lockPullMax: number;
  };
  smoothEnvelope(depths: In, half: number): Float64Array;
  bridgeOcclusions(contact: In, ankles: In, plantedHeight: number, fps: number): Uint8Array;

  createSkin(mesh: T.SkinnedMesh, boneCount: number): Address;

  bindPose(skeleton: Skeleton, skins: object[], otherSpaces: In): Skeleton;
  restMatrices(skeleton: Skeleton): { locals: Float64Array; worlds: Float64Array };
  skeletonOfBones(bones: RetargetTarget): Skeleton;
  assembleCharacter(skeleton: Skeleton, meshes: object[], options: object): RawCharacter;
  splitPrimitives(character: RawCharacter): { primitives: RawPrimitive[]; joints: Int32Array };

  matchJoints(clip: Clip, target: MatchTarget): JointMatch;
  splitClip(
    source: TrackSource,
  ): { node: number; channel: number; times: Float32Array; values: Float32Array }[];
  bakeClip(
    source: TrackSource,
    standing: object,
    rest: object,
    timing: object,
  ): { clip: Clip; weights: Float64Array[] };
  gazeFromRotations(rotations: In): Float64Array;
  rotationsFromGaze(gaze: In): Float64Array;
  gazeWeights(gaze: In, ranges: object[]): Float64Array[];
  eyeRotations(
    bones: RetargetTarget,
    eye: number,
    gaze: In,
    ranges: object[],
    facesMinusZ: boolean,
  ): Float64Array;

  focalPxFromMm(fMm: number, width: number, height: number): number;
  focalMmFromPx(focalPx: number, width: number, height: number): number;
  fovFromFocal(focalPx: number, height: number): number;
  focalFromFov(fovDeg: number, height: number): number;
  marginSlope(focalPx: number, side: number, margin: number): number;
  cameraRotation(yaw: number, pitch: number): Float64Array;
  viewMatrix(R: In, position: In, openCv: boolean): Float64Array;
  supportOfPoints(points: In, view: View): Float64Array;
  placeCamera(
    support: In,
    view: View,
    minDepth: number,
  ): { position: Float64Array; rotated: Float64Array; bindingAxis: number };
  projectPoints(points: In, camera: In, out: T.FloatArray): void;
  boxContact(points: In, box: T.Box): T.BoxContact;
  sceneBoxCorners(box: T.SceneBox): Float64Array;

  createRig(character: RawCharacter): Address;
  rigWarnings(rig: Address): Warning[];
  frameInput(): Uint8Array;
  poseRig(rig: Address): void;
  takeSupport(rig: Address, take: T.Take, view: View): Float64Array;
  takeContacts(rig: Address, take: T.Take, box: T.Box): T.TakeContact;
}

export const core = /* @__PURE__ */ new Runtime<CoreApi>("marrow-motion", start);

/** Loads the core wasm. Await it once; every other call is then synchronous. */
export function init(source?: WasmSource): Promise<void> {
  return core.load(source ?? new URL("../wasm/core.wasm", import.meta.url));
}
