import type { Warning } from "../core/error.js";
import type { BodyParameters, Clip, Skeleton } from "../core/model.js";
import { init as initCore } from "../core/native.js";
import type { RawCharacter, RawFbxExport, RawHints } from "../core/raw-types.js";
import { type BaseApi, Runtime, type WasmSource } from "../core/runtime.js";
import type { Take } from "../core/types.js";
import start from "../wasm/tools.js";

export interface ArchivedMotion extends BodyParameters {
  format: "take" | "kimodo" | "amass";
  clip: Clip;
  take?: Take;
  warnings: Warning[];
}

/** `count` new frames, `ratio` of them to each of the source's, from the source's frame `start`. */
export interface Sampling {
  ratio: number;
  count: number;
  start: number;
}

/** The functions of bindings/tools. */
export interface ToolsApi extends BaseApi {
  readRigArchive(bytes: Uint8Array): RawCharacter;
  writeRigArchive(character: RawCharacter, model: string, source: string): Uint8Array;
  asCozyClayLoads(character: RawCharacter, splitsCorners: boolean): RawCharacter;
  writeFbx(scene: RawFbxExport): Uint8Array;
  mannequin(): RawCharacter;
  sampleWalkBvh(): string;
  compressNpz(bytes: Uint8Array): Uint8Array;
  unzip(bytes: Uint8Array): { path: string; bytes: Uint8Array }[];
  writeBvh(clip: Clip): string;
  readMotionArchive(bytes: Uint8Array, up: number[] | undefined): ArchivedMotion;
  /** The mean body, and where its pelvis rests; and where that of a file that is read does. */
  smplxBodies(): {
    skeleton: Skeleton;
    meanPelvis: ArrayLike<number>;
    readPelvis: ArrayLike<number>;
  };
  amassParameters(clip: Clip, pelvis: ArrayLike<number>): Record<"poses" | "trans", Float64Array>;

  resampleClip(clip: Clip, sampling: Sampling, fps: number): Clip;
  resampleRows(rows: Float64Array, width: number, sampling: Sampling): Float64Array;
  crossFade(from: Clip, to: Clip): Clip;
  mirrorClip(clip: Clip, hints: RawHints): Clip;
  findCycle(clip: Clip, hints: RawHints): { first: number; last: number };
  closeLoop(clip: Clip, hints: RawHints): Clip;
  closeRows(rows: Float64Array, width: number): Float64Array;
  takeTravel(clip: Clip, hints: RawHints): { clip: Clip; travel: Float64Array; speed: number };
  findPelvis(clip: Clip, hints: RawHints): number;
  insertParent(clip: Clip, joint: number, name: string): Clip;
  moveRoot(clip: Clip, hints: RawHints, root: number): Clip;
  findGlitches(clip: Clip): Uint32Array;
  reduceKeys(
    nodes: Skeleton,
    tracks: { node: number; channel: number; values: Float32Array }[],
    frames: number,
    options: { tolerance: number; shell: number; quantises: boolean },
  ): {
    timelines: Uint32Array[];
    /** A timeline of -1 leaves the track out. */
    tracks: { timeline: number; isQuantised: number; words: Uint32Array }[];
  };
}

export const tools = /* @__PURE__ */ new Runtime<ToolsApi>("marrow-motion/tools", start);

/** Loads the tools wasm, and the core's too unless its own `init` came first. */
export async function init(source?: WasmSource): Promise<void> {
  await Promise.all([
    initCore(),
    tools.load(source ?? new URL("../wasm/tools.wasm", import.meta.url)),
  ]);
}
