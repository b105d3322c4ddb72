// What the page and its worker say to each other.
import type * as marrow from "marrow-motion";
import type { BodyMotion } from "marrow-motion/body";
import type { KeypointFit } from "marrow-motion/ik";
import type { Edits, OpenOptions, SaveFormat, SaveOptions } from "marrow-motion/io";
import type { FootMeasures } from "marrow-motion/tools";

/** Something that can be chosen. It holds its files, so a new worker can read it again. */
interface Asset<Kind extends string> {
  id: string;
  kind: Kind;
  name: string;
  /** The file itself, then those that came with it. */
  files: NamedFile[];
  reading?: Reading;
}

/** What the user has said of a file that could not be read without it. */
export type Reading = Pick<OpenOptions, "repair" | "encoding" | "layout">;

/** `path` starts at what was dropped or picked. */
export interface NamedFile {
  path: string;
  blob: Blob;
}

export interface Motion extends Asset<"built-in" | "file" | "keypoints"> {
  /** Which of the file's clips. They and their character share an `id`. */
  animation: number;
}

export interface Character extends Asset<
  "mannequin" | "none" | "gltf" | "fbx" | "rig" | "body" | "fly"
> {
  /** Its own animations that are too short to list. An export keeps them. */
  poses?: ListedClip[];
}

export interface Problem {
  name: string;
  code: string;
  message: string;
}

export interface Sorted {
  clips: ListedClip[];
  characters: Character[];
  /** `files` are those to open again, once the user has said how. */
  problems: (Problem & { files?: NamedFile[] })[];
  /** Files that are of no use until others are opened. */
  waiting: NamedFile[];
}

/** What the user has said in place of what was detected. */
export interface Corrections extends marrow.SourceOptions {
  positionRule?: marrow.PositionRule | undefined;
  repair?: boolean | undefined;
  restFrame?: number | undefined;
}

/** A clip in the list, with all that the user has done to it. */
export interface ListedClip {
  name: string;
  motion: Motion;
  /** Until one is chosen, a character's own clip is left as it is. */
  cleanup?: marrow.Cleanup | undefined;
  corrections: Corrections;
  trim?: Part | undefined;
  edits: Edits;
}

export interface Cast {
  character: Character;
  characterBoneMap: marrow.BoneMap;
}

export interface Setup extends Cast {
  clip: ListedClip;
}

/** A file to write. The worker and the Code panel both go by it. */
export interface Order extends Cast {
  fileName: string;
  format: SaveFormat;
  clips: ListedClip[];
  options: SaveOptions;
}

export type FileBytes = Record<string, Uint8Array>;

/** A character that is drawn by three.js's own nodes, which are named by `nodeName`. */
export type NodeModel = { glb: Uint8Array } | { plain: marrow.Character };

/** What to draw for a character. */
export type Model = NodeModel | { body: FileBytes } | { fly: FileBytes };

/** A file's own names may repeat or be missing, so the page plays clips by these. */
export const nodeName = (index: number): string => `node-${index}`;

export interface Pass {
  clip: marrow.Clip;
  /** The clip on a body model. */
  body: BodyMotion | undefined;
  /** Absent where the motion plays as it is. */
  feet: FootMeasures | undefined;
}

export interface TargetOutcome {
  boneNames: string[];
  humanoid: marrow.Humanoid | null;
  /** From the character's own space to the stage, which is in metres. */
  toWorld: number[];
  metresPerUnit: number;
  /** Metres in a unit of the exported GLB. A glTF keeps its own. */
  metresPerFileUnit: number;
  legMetres: number;
  isVrm: boolean;
}

export interface Outcome {
  /** Of the whole motion. */
  frameCount: number;
  frameTime: number;
  /** The frames that the trim and the loop have left. The clips here hold only those. */
  played: Part;
  /** The metres a second that were taken out, to keep it in place. */
  speed?: number | undefined;
  source?: {
    clip: marrow.Clip;
    analysis: marrow.ClipAnalysis;
    positionRule: marrow.PositionRule | undefined;
    legLength: number | undefined;
  };
  target?: TargetOutcome;
  result?: Pick<marrow.CleanupResult, "stance" | "contact"> & {
    after: Pass;
    before: Pass | undefined;
    hips: string;
  };
  keypoints?: { points: Float32Array; fit: KeypointFit | undefined; fps?: number | undefined };
  warnings: string[];
  /** Why the motion is not on the character. */
  obstacle?: string;
}

/** The first frame, and the one after the last. */
export type Part = [start: number, end: number];

/** Says what is being done, and the share of the job that is over. */
export type Report = (label: string, share: number) => void;

export type Reply =
  { progress: Parameters<Report> } | { result: unknown } | { failure: Omit<Problem, "name"> };

export const listed = (motion: Motion, name: string): ListedClip => ({
  name,
  motion,
  corrections: {},
  edits: {},
});

/** The options that a clip's file is opened with: its corrections go over what opening it took. */
export function readingOf({ motion, corrections }: ListedClip): OpenOptions {
  const { positionRule, repair = motion.reading?.repair } = corrections;
  return { ...motion.reading, positionRule, repair };
}

/** Those corrections that are made to the clip once it has been read. */
export function statedOf({ corrections }: ListedClip): marrow.SourceOptions {
  const { units, upAxis, facing, floorHeight, fps, boneMap } = corrections;
  return { units, upAxis, facing, floorHeight, fps, boneMap };
}

export const BUILT_IN_WALK: Motion = {
  id: "walk",
  kind: "built-in",
  name: "Built-in",
  files: [],
  animation: 0,
};
export const MANNEQUIN: Character = {
  id: "mannequin",
  kind: "mannequin",
  name: "Mannequin",
  files: [],
};
export const NO_CHARACTER: Character = {
  id: "none",
  kind: "none",
  name: "None: its own skeleton",
  files: [],
};

export const baseName = (path: string): string => path.replace(/^.*[/\\]/, "");

export const stemOf = (path: string): string => baseName(path).replace(/(?<=.)\.[^.]*$/, "");

export function failureOf(error: unknown): Omit<Problem, "name"> {
  const { code, message } = Object(error) as { code?: unknown; message?: unknown };
  return {
    code: typeof code === "string" ? code : "unreadable",
    message: typeof message === "string" ? message : String(error),
  };
}
