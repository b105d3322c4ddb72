import start from "../wasm/core.js";
import type { RawAnalysis } from "./analysis.js";
import type { RawSearch } from "./bone-map.js";
import type { RawCharacter } from "./character.js";
import type { Warning } from "./error.js";
import type { RawArray } from "./raw-array.js";
import { type BaseApi, Runtime, type WasmSource } from "./runtime.js";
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

/** The functions of bindings/core. Their callers have checked every type and length. */
export interface CoreApi extends BaseApi {
  readNpy(bytes: Uint8Array): RawArray;
  writeNpy(array: RawArray): Uint8Array;
  readNpz(bytes: Uint8Array, withData: boolean): RawMember[];
  writeNpz(members: { name: string; array: RawArray }[], zip64: boolean): Uint8Array;

  readBvh(
    file: string | Uint8Array,
    repair: boolean,
    rule: number,
  ): { clip: T.Clip; positionRule: number; warnings: Warning[] };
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

  jointPositions(clip: T.Clip): Float64Array;
  retimeClip(clip: T.Clip, fps: number): T.Clip;
  retimeTake(take: T.Take, fps: number): T.Take;
  placeTake(take: T.Take, placement: Required<T.Placement>): T.Take;
  cskel27(): Pick<T.Skeleton, "jointNames" | "parents" | "offsets">;

  roleNames(): string[];
  analyseClip(clip: T.Clip, hints: object): RawAnalysis;
  analyseTarget(target: object): RawSearch;
  clipToTake(
    clip: T.Clip,
    hints: object,
    cleanup: number,
  ): T.CleanupResult & { take: T.Take; source: RawAnalysis; warnings: Warning[] };
  retarget(
    clip: T.Clip,
    hints: object,
    target: object,
    cleanup: number,
  ): T.CleanupResult & { clip: T.Clip; bones: Int32Array; source: RawAnalysis; target: RawSearch };

  parseBvhTable(
    text: string,
  ): T.Clip & { channels: Int32Array; values: Float64Array; warnings: Warning[] };
  convertBvhTable(table: BvhTable): {
    take: T.Take;
    sourceStart: Float64Array;
    lockPullMax: number;
  };
  smoothEnvelope(depths: In, half: number): Float64Array;
  bridgeOcclusions(contact: In, ankles: In, plantedHeight: number, fps: number): Uint8Array;

  createSkin(mesh: T.SkinnedMesh, boneCount: number): Address;
  skinMatrices(skin: Address): Float32Array;
  skinChunk(skin: Address): Float32Array;
  poseSkin(skin: Address, withNormals: boolean): void;
  fillSkinChunk(skin: Address, firstVertex: number, normals: boolean): void;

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
