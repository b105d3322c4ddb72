import type { BodyModel } from "../body/body-model.js";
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
  | "bvh"
  | "take"
  | "kimodo"
  | "amass"
  | "keypoints"
  | "rig archive"
  | "gltf"
  | "vrm"
  | "vrma"
  | "fbx";

export interface CharacterFileOptions
  extends Pick<SourceOptions, "boneMap">, Pick<BvhOptions, "encoding"> {
  /** Supplies the buffers and images that the file keeps outside itself. Nothing is fetched. */
  readFile?: FileReader | undefined;
  /** Names a clip that has no name of its own. */
  fileName?: string | undefined;
}

/** `SourceOptions` correct what the file says, and the clips then carry the correction. */
export interface OpenOptions extends CharacterFileOptions, BvhOptions, SourceOptions {
  /** Of keypoints: their order, such as `coco`, where their names and bones do not tell it. */
  layout?: string | undefined;
  /** Called with frames, while keypoints are fitted. */
  onProgress?: ((done: number, total: number) => void) | undefined;
}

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
  layout: 1,
  onProgress: 1,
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
  /** Of keypoints: their layout, or `named`; and for each clip, the frames that were mended. */
  layout?: string;
  mendedFrames?: number[][];
}

/** They are made in this order, and the last three after any retargeting. */
export interface Edits {
  /** Frames a second, to resample to. */
  rate?: number | undefined;
  mirror?: boolean | undefined;
  /** Keep the best cycle, and close it. */
  loop?: boolean | undefined;
  /** Take the travel out. */
  inPlace?: boolean | undefined;
  /** Put the travel and the turn on the root bone, which is added if there is none. */
  rootMotion?: boolean | undefined;
}

export const EDITS: OptionNames<Edits> = { rate: 1, mirror: 1, loop: 1, inPlace: 1, rootMotion: 1 };

/** What to save: what `open` gives, or any part of it. */
export interface Contents {
  /** Or its bones alone. */
  character?: Character | RetargetTarget | undefined;
  /** A clip's own `edits` and `cleanup` go over those of the options. */
  clips?:
    | readonly (ClipSource | { clip: Clip; edits?: Edits; cleanup?: Cleanup | undefined })[]
    | undefined;
}

export interface SaveOptions extends Edits {
  /** With any but `none`, a clip is retargeted even where it was made for the character. */
  cleanup?: Cleanup | undefined;
  /** Whether a glTF or FBX character keeps the animations that are not among the clips. True by default. */
  keepOwnClips?: boolean | undefined;
  /** A clip takes the place of the character's animation of the same name. */
  replaceClips?: boolean | undefined;
  /** False writes the character's bones alone, with the clips. */
  mesh?: boolean | undefined;
  /** Millimetres by which dropping keys may move a joint, or a point 10 cm from it. 1 with `compress`. */
  tolerance?: number | undefined;
  /** Quantise the keys, and encode them with EXT_meshopt_compression. */
  compress?: boolean | undefined;
  /** Writes an FBX with +Z up, as 3ds Max and Unreal have it. */
  zUp?: boolean | undefined;
  /** Writes a BVH that has no character in centimetres, with +Y up and its floor at zero. */
  upright?: boolean | undefined;
  /** For `amass`: the SMPL-X body to fit the motion to, in place of the mean one. */
  body?: BodyModel | undefined;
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
  /** With `inPlace`: the metres a second that were taken out. */
  speed?: number | undefined;
  /** With `loop`: where the cycle was, in seconds. */
  cycle?: { start: number; end: number } | undefined;
}

export interface Saved {
  bytes: Uint8Array;
  clips: SavedClip[];
  warnings: Warning[];
}
