import type { Clip } from "../core/model.js";
import { init as initCore } from "../core/native.js";
import { type BaseApi, Runtime, type WasmSource } from "../core/runtime.js";
import start from "../wasm/ik.js";
import type { Fit, PersonFit, PlanNames, SkeletonFit } from "./types.js";

/** A body plan as JSON. */
export type PlanFile = string | Uint8Array;

type Report = (frames: number) => void;

export interface LiveViews {
  /** The body's, and then each hand's. */
  points: Float64Array;
  confidences: Float64Array;
  handPoints: number;
  time: Float64Array;
  /** Four numbers and a weight for each output. */
  values: Float32Array;
  weights: Float32Array;
}

/** The functions of bindings/ik. A module with bindings of its own adds them by augmentation. */
export interface IkApi extends BaseApi {
  describePlan(plan: PlanFile): PlanNames & {
    unknownKeys: { key: string; place: string; absent: string[] }[];
  };
  rewritePlan(plan: PlanFile): string;
  planPositions(plan: PlanFile, poses: object): Float64Array;
  createSolver(plan: PlanFile, options: object): number;
  resetSolver(address: number, pose: object | undefined): void;
  alignSolver(address: number, keypoints: object): boolean;
  solve(address: number, keypoints: object, warm: boolean): Fit;
  planFromSkeleton(clip: Clip): string;
  posesToClip(plan: PlanFile, poses: object, frameTime: number): Clip;
  fitSkeleton(
    clip: Clip,
    keypoints: object,
    frameTime: number,
    lengths: number,
    report: Report,
  ): SkeletonFit;
  layouts(): { name: string; counts: Uint32Array }[];
  fitPerson(
    recording: object,
    report: Report,
  ): Pick<PersonFit, "jointPoints" | "layout" | "warnings"> & {
    fit: SkeletonFit;
    turn: ArrayLike<number>;
    isGrounded: boolean;
  };
  jointsFromFeatures(features: Float64Array): Float64Array;
  createLivePose(target: object, options: object): number;
  liveOutputs(address: number): { bone: number; channel: number }[];
  liveViews(address: number): LiveViews;
  updateLivePose(address: number): void;
}

export const ik = /* @__PURE__ */ new Runtime<IkApi>("marrow-motion/ik", start);

/** Loads the ik wasm, and the core's too unless its own `init` came first. */
export async function init(source?: WasmSource): Promise<void> {
  await Promise.all([initCore(), ik.load(source ?? new URL("../wasm/ik.wasm", import.meta.url))]);
}
