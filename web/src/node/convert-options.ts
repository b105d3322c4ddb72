import type { Warning } from "../core/error.js";
import type { OptionNames } from "../core/options.js";
import type { Span } from "../core/trim.js";
import { checkedEdits } from "../io/edit-clips.js";
import { checkOptionsSuit, type SaveFormat } from "../io/save.js";
import { EDITS, type Edits, type Opened, type Saved, type SaveOptions } from "../io/types.js";
import * as check from "../core/checks.js";
import { picked } from "../core/options.js";
import { refuseUsage } from "./files.js";
import type { OutputKind } from "./marks.js";
import { type BoneMapSource, FILE_OPTIONS, type FileOptions } from "./open-file.js";

export const OLD_CLIPS = ["keep", "replace", "drop"] as const;

/** What each clip of a set may have of its own. */
export interface ClipOptions extends Span, Edits {
  /** One of the input's clips, by name or index. */
  clip?: string | number | undefined;
}

export const CLIP_OPTIONS: OptionNames<ClipOptions> = { ...EDITS, start: 1, end: 1, clip: 1 };

/** These are the flags of `marrow convert`. */
export interface ConvertOptions
  extends
    FileOptions,
    ClipOptions,
    Pick<SaveOptions, "cleanup" | "zUp" | "tolerance" | "compress" | "mesh"> {
  /** The path of a character to put the clips on. */
  character?: string | undefined;
  characterBoneMap?: BoneMapSource | undefined;
  /** New names for the clips, in order. */
  names?: string[] | undefined;
  /** What becomes of the character's own animations. `replace` drops those whose name a clip has. */
  oldClips?: (typeof OLD_CLIPS)[number] | undefined;
  /** The path of a file that gets a line of JSON for each input. */
  report?: string | undefined;
  force?: boolean | undefined;
  /** For `amass`: the folder or the file of the SMPL-X model to fit the motion to. */
  body?: string | undefined;
}

export const WRITING_OPTIONS = { cleanup: 1, zUp: 1, tolerance: 1, compress: 1, mesh: 1 } as const;

export const CONVERT_OPTIONS: OptionNames<ConvertOptions> = {
  ...FILE_OPTIONS,
  ...CLIP_OPTIONS,
  ...WRITING_OPTIONS,
  ...{
    character: 1,
    characterBoneMap: 1,
    names: 1,
    oldClips: 1,
    report: 1,
    force: 1,
    body: 1,
  },
};

export type ConvertedClip = Saved["clips"][number] & {
  /** The file that it came from. */
  input: string;
  /** With `report`: where its source jumps out of its place or pose. */
  glitchFrames?: number[] | undefined;
  /** Of keypoints: where a swap or an outlier was mended, in the whole input. */
  mendedFrames?: number[] | undefined;
};

export interface Converted extends Pick<Opened, "format" | "positionRule" | "layout"> {
  /** Of a set, the first. */
  input: string;
  output: string;
  /** What was written. */
  kind: OutputKind;
  clips: ConvertedClip[];
  /** Of a rig archive. */
  size?: { bones: number; vertices: number };
  warnings: Warning[];
  characterWarnings: Warning[];
}

export const endingFor = (format: SaveFormat): string => (format === "amass" ? "npz" : format);

export function checkOptions(format: SaveFormat, options: ConvertOptions): void {
  const { character, characterBoneMap, zUp, names, oldClips = "keep", onProgress } = options;
  if (zUp && format !== "fbx") refuseUsage("--z-up is for writing an .fbx.");
  if (format === "npz" && character !== undefined)
    refuseUsage("a take is always on CozyClay's skeleton, so it takes no --character.");
  if (format === "amass" && character !== undefined)
    refuseUsage("AMASS parameters are always SMPL-X's, so they take --body, not --character.");
  if (characterBoneMap !== undefined && (character === undefined || format === "vrma")) {
    refuseUsage("--character-bone-map needs --character, and a .vrma uses a VRM's own.");
  }
  checkedEdits(picked(options, EDITS));
  checkOptionsSuit(format, options);
  check.choice(oldClips, "oldClips", OLD_CLIPS);
  if (names !== undefined) check.strings(names, "names", names?.length);
  check.callbacks({ onProgress });
}
