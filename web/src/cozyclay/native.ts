import type { Warning } from "../core/error.js";
import type { CoreApi } from "../core/native.js";
import type { Placement, Take } from "../core/types.js";
import { wasm } from "./conventions.js";

type In = ArrayLike<number>;

/** What posing needs of one rig. A bone is an index into the nodes that it was derived from. */
export interface Posing {
  bytes: Uint8Array;
  scale: number;
  joints: { bone: number; offset: Float64Array }[];
  leaves: number[];
  warnings: Warning[];
}

/** The functions of bindings/studio/playback.cpp, motion.cpp and bodies.cpp. */
interface DropInApi extends CoreApi {
  stage(): Uint8Array;
  derivePosing(nodes: { boneNames: string[]; boneParents: In; restMatrices: In }): Posing;
  poseStaged(): boolean;
  stagedRoot(rigAndHips: In): Float64Array;

  takeFromSmpl(
    poses: Record<"rootTurns" | "bodyTurns" | "roots" | "restJoints", In>,
    boneScale: number,
  ): Required<Take>;
  takeFromSoma(frames: number, sources: In, rotations: In, positions: In): Take;

  slerpPair(pair: In, t: number): Float64Array;
  deriveOffsets(positions: In, globalRotations: In): Float64Array;
  calibrate(
    take: { frames: number; rootPos: In; posedJoints: In },
    placement: Required<Placement>,
  ): {
    rootPos: Float64Array;
    posedJoints: Float64Array;
    root: number;
    joint: number;
    frames: number;
  };
}

export const studioWasm = wasm as () => DropInApi;
