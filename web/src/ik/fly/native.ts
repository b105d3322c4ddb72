import type { Warning } from "../../core/error.js";
import type { Clip } from "../../core/model.js";
import type { RawArray } from "../../core/raw-array.js";
import type { RawRecording } from "./recording.js";
import type { KeypointFit } from "./types.js";

type Numbers = ArrayLike<number>;
type Address = number;

/** The shapes of src/ik/fly/model.h. A `point` is an index into `pointNames`. */
export interface RawHinge {
  angle: string;
  axis: Numbers;
  lower: number;
  upper: number;
  neutral: number;
  pivot: Numbers;
}

export interface RawLeg {
  name: string;
  joints: { point: number; rotation: Numbers; rest: Numbers; hinges: RawHinge[] }[];
  mirror?: number;
}

export interface RawMarker {
  point: number;
  rest: Numbers;
  depth: number;
  base: boolean;
  approximate: boolean;
}

export interface RawChain {
  name: string;
  hinges: RawHinge[];
  markers: RawMarker[];
}

export interface RawModel {
  name: string;
  pointNames: string[];
  restAxis: Numbers;
  anchors: { point: number; rest: Numbers }[];
  legs: RawLeg[];
  chains: RawChain[];
}

export interface RawLimb {
  points: number[];
  dofs: number[];
  isPlaced: boolean;
}

export interface RawNotes {
  rotation: Numbers;
  scale: number;
  translation: Numbers;
  jointPoints: number[];
  limbs: RawLimb[];
  approximatePoints: number[];
}

export interface RawOverlayPose {
  points: Numbers;
  /** For each of the mesh's points, its place in `points`, or -1. */
  rows: number[];
  chains: { angles: Numbers; scale: number; shift: Numbers }[];
  bodyScale: number | undefined;
  root: { position: Numbers; rotation: Numbers } | undefined;
}

export type RawFit = Omit<
  KeypointFit,
  "frameCount" | "angleNames" | "pointNames" | "plan" | "bodyScale" | "chainScales" | "chainOffsets"
>;

declare module "../native.js" {
  /** The functions of bindings/ik/fly_*.cpp. */
  interface IkApi {
    planFly(
      model: RawModel,
      recording: RawRecording,
      freeBody: boolean,
      mirrorLengths: boolean,
    ): { json: string; warnings: Warning[] };
    startFitting(plan: string, notes: RawNotes, recording: RawRecording, options: object): Address;
    advanceFitting(fitting: Address, frames: number): void;
    finishFitting(fitting: Address): RawFit;
    scoreClip(plan: string, notes: RawNotes, recording: RawRecording, clip: Clip): RawFit;
    envelope(table: Float64Array, columns: number, buckets: number): Float64Array;

    summariseFlyMesh(bytes: Uint8Array): {
      restPoints: Float64Array;
      point_names?: RawArray;
      part_names?: RawArray;
    };
    createFlyOverlay(bytes: Uint8Array, chains: RawChain[]): Address;
    flyOverlayColours(overlay: Address): Uint8Array;
    flyOverlayFaces(overlay: Address): Uint32Array;
    hideFlyParts(overlay: Address, parts: number[]): void;
    poseFlyOverlay(
      overlay: Address,
      pose: RawOverlayPose,
      positions: Float32Array,
      normals: Float32Array | undefined,
    ): { bounds: Float64Array; facesChanged: boolean };
  }
}
