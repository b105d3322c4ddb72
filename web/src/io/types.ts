import { type ClipAnalysis, SOURCE_OPTIONS, type SourceOptions } from "../core/analysis.js";
import { BVH_OPTIONS, type BvhOptions, type PositionRule } from "../core/clip.js";
import type { Warning } from "../core/error.js";
import type { FileReader } from "../core/file-reader.js";
import type { Character, Clip, ClipSource, RetargetTarget } from "../core/model.js";
import type { OptionNames } from "../core/options.js";
import type { Cleanup } from "../core/retarget.js";
import type { Humanoid } from "../core/roles.js";
import type { CleanupReport, Take } from "../core/types.js";

export type OpenedFormat =
  "bvh" | "take" | "kimodo" | "amass" | "rig archive" | "gltf" | "vrm" | "vrma" | "fbx";

export interface CharacterFileOptions
  extends Pick<SourceOptions, "boneMap">, Pick<BvhOptions, "encoding"> {
  /** Supplies the buffers and images that the file keeps outside itself. Nothing is fetched. */
  readFile?: FileReader | undefined;
  /** Names a clip that has no name of its own. */
  fileName?: string | undefined;
}

/** `SourceOptions` correct what the file says, and the clips then carry the correction. */
export interface OpenOptions extends CharacterFileOptions, BvhOptions, SourceOptions {}

export const CHARACTER_FILE_OPTIONS: OptionNames<CharacterFileOptions> = {
  readFile: 1,
  fileName: 1,
  boneMap: 1,
  encoding: 1,
};
export const OPEN_OPTIONS: OptionNames<OpenOptions> = {
  ...CHARACTER_FILE_OPTIONS,
  ...BVH_OPTIONS,
  ...SOURCE_OPTIONS,
};

export interface Opened {
  format: OpenedFormat;
  clips: Clip[];
  /** Where the file has a mesh, or nothing but bones. */
  character?: Character;
  warnings: Warning[];
  /** Of a CozyClay take. */
  take?: Take;
  /** Of a BVH file. */
  positionRule?: PositionRule;
}

/** What to save: what `open` gives, or any part of it. */
export interface Contents {
  /** Or its bones alone. */
  character?: Character | RetargetTarget | undefined;
  clips?: readonly ClipSource[] | undefined;
}

export interface SaveOptions {
  /** With any but `none`, a clip is retargeted even where it was made for the character. */
  cleanup?: Cleanup | undefined;
  /** Whether a glTF or FBX character keeps the animations that are not among the clips. True by default. */
  keepOwnClips?: boolean | undefined;
  /** Writes an FBX with +Z up, as 3ds Max and Unreal have it. */
  zUp?: boolean | undefined;
  /** What a rig archive names as its source. */
  fileName?: string | undefined;
}

export interface SavedClip {
  name: string;
  frameCount: number;
  fps: number;
  /** What its numbers were taken to mean. Absent where it was the character's own. */
  source?: ClipAnalysis | undefined;
  /** These two are present where it was retargeted. A take and a VRMA have no `target`. */
  target?: Humanoid | undefined;
  report?: CleanupReport | undefined;
}

export interface Saved {
  bytes: Uint8Array;
  clips: SavedClip[];
  warnings: Warning[];
}
