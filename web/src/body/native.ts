import type { Clip } from "../core/model.js";
import { init as initCore } from "../core/native.js";
import { type BaseApi, Runtime, type WasmSource } from "../core/runtime.js";
import start from "../wasm/body.js";
import type { BodyFamily, BodyMotion, HandsAndFace } from "./types.js";

type In = ArrayLike<number>;

export interface BodyDescription {
  family: BodyFamily;
  jointNames: string[];
  parents: Int32Array;
  faces: Uint32Array;
  heaviestJoints: Uint32Array;
  betaCount: number;
  expressionCount: number;
}

/** Over wasm memory: the inputs and results of one block of frames. */
export interface BodyViews {
  frames: { vertices: Float32Array; joints: Float32Array }[];
  normals: Float32Array;
  coefficients: Float32Array;
  rotations: Float64Array;
  translations: Float64Array;
}

export interface ClipBinding extends HandsAndFace {
  /** Leave out the clip's joints past the 22nd. */
  bodyOnly?: boolean;
  ownBones?: boolean;
  /**
   * The root was placed as AMASS does, from Kimodo's rest pelvis for want of this body's, and was
   * then turned by this row-major 3×3.
   */
  pelvisTurn?: ArrayLike<number> | undefined;
  /** A column-major 4×4, whose rotation stands the motion upright. */
  toWorld?: Float64Array | undefined;
}

/** The functions of bindings/body. */
export interface BodyApi extends BaseApi {
  createBody(bytes: Uint8Array): number;
  relaxHands(body: number, values: In): void;
  describeBody(body: number): BodyDescription;
  bodyViews(body: number): BodyViews;
  shapeBody(body: number, kimodoJoints: boolean): void;
  setTemplate(body: number, positions: In): void;
  poseBody(body: number, frames: number, tracks: number, withNormals: boolean): void;
  standingMatrices(body: number): Float64Array;
  restPelvis(body: number): ArrayLike<number>;
  clipFromMatrices(body: number, matrices: In, global: boolean, roots: In, fps: number): Clip;
  bindClip(
    body: number,
    clip: Clip,
    binding: ClipBinding,
  ): Pick<BodyMotion, "rotations" | "translations">;
}

export const bodies = /* @__PURE__ */ new Runtime<BodyApi>("marrow-motion/body", start);

/** Loads the body wasm, and the core's too unless its own `init` came first. */
export async function init(source?: WasmSource): Promise<void> {
  await Promise.all([
    initCore(),
    bodies.load(source ?? new URL("../wasm/body.wasm", import.meta.url)),
  ]);
}
