import { MeshoptSimplifier } from "meshoptimizer/simplifier";

import type { Warning } from "../core/error.js";
import { init as initCore } from "../core/native.js";
import type { RawCharacter } from "../core/raw-types.js";
import { type BaseApi, Runtime, type WasmSource } from "../core/runtime.js";
import type { FloatArray, SkinnedMesh } from "../core/types.js";
import start from "../wasm/grad.js";

export interface TrackerMesh extends SkinnedMesh {
  faces: Uint32Array;
  /** For each vertex, the original vertex that it lies on and takes its weights from. */
  sourceVertices: Uint32Array;
}

/** A list, because wasm reads an index much faster than a name. */
export type RawBatch = [
  rootPos: ArrayLike<number>,
  rotations: ArrayLike<number>,
  boneScale: ArrayLike<number> | undefined,
  anchor: ArrayLike<number> | undefined,
  /** The person scale; then, with a camera, fx, fy, cx, cy and three rows of its matrix. */
  settings: number[],
];

/** In the order of `Quantities` in src/grad/differentiable_rig.h. */
export type RawQuantities = (ArrayLike<number> | undefined)[];

/** The functions of bindings/grad. */
export interface GradApi extends BaseApi {
  createRig(character: RawCharacter, vertexIndices: ArrayLike<number> | undefined): number;
  rigWarnings(address: number): Warning[];
  forward(address: number, batch: RawBatch, out: RawQuantities): void;
  backward(
    address: number,
    batch: RawBatch,
    gradients: RawQuantities,
    rootPosOut: FloatArray,
    rotationsOut: FloatArray,
  ): void;
  weldMesh(mesh: SkinnedMesh): number;
  weldedSurface(address: number): { positions: Float32Array; faces: Uint32Array };
  keepFaces(address: number, faces: Uint32Array): TrackerMesh;
}

export const grad = /* @__PURE__ */ new Runtime<GradApi>("marrow-motion/grad", start);

/** Loads the gradients' wasm, and the core's too unless its own `init` came first. */
export async function init(source?: WasmSource): Promise<void> {
  await MeshoptSimplifier.ready;
  await Promise.all([
    initCore(),
    grad.load(source ?? new URL("../wasm/grad.wasm", import.meta.url)),
  ]);
}
