import type { Camera } from "../../core/camera.js";
import type { MarrowError, Warning } from "../../core/error.js";
import type { OptionNames } from "../../core/options.js";
import type { ConversionOptions } from "../../core/retarget.js";
import type { Box, Placement } from "../../core/types.js";
import { STAGE_OPTIONS, type StageOptions } from "../../render/stage.js";
import type { BoneMapSource, FileOptions } from "../open-file.js";

export const RENDER_EXTRAS = [
  "depth",
  "normal",
  "parts",
  "instances",
  "flow",
  "visibility",
  "boxes",
  "coco",
  "sheet",
] as const;
export type RenderExtra = (typeof RENDER_EXTRAS)[number];

export interface RenderProgress {
  motion: string;
  /** Frames, over all of this motion's cameras. */
  done: number;
  total: number;
}

/** Where a camera is at one moment, and what it looks at, in world metres. */
export interface CameraKey {
  /** Seconds. */
  time: number;
  position: [x: number, y: number, z: number];
  target: [x: number, y: number, z: number];
  fMm?: number | undefined;
}

/** Who plays a motion, and where. */
export interface CharacterRenderOptions {
  /** A character's file. The mannequin by default. */
  rig?: string | undefined;
  rigBoneMap?: BoneMapSource | undefined;
  /** A body model's folder, in place of `rig`. */
  body?: string | undefined;
  /** The names of meshes to leave out. `*` stands for any letters. */
  hide?: string[] | undefined;
  transform?: Placement | undefined;
  /** One of each file's clips, by name or index. */
  clip?: string | number | undefined;
  /** Where the frames lie in a motion that has more: from 0, its start, to 1, its end. */
  phase?: number | undefined;
  /** In a scene, it steps aside from the characters before it: by default, unless it is given an offset. */
  apart?: boolean | undefined;
}

/** What is drawn and written. */
export interface PictureOptions extends Omit<StageOptions, "background"> {
  /** `shaded`, `skin`, `textured`, `hue+N` or `hue-N`. */
  variants?: string[] | undefined;
  extras?: RenderExtra[] | undefined;
  video?: boolean | undefined;
  keepFrames?: boolean | undefined;
  crf?: number | undefined;
  exportVertices?: boolean | undefined;
  /** Write a body model's parameters in the camera's space. */
  exportSmpl?: boolean | undefined;
  width?: number | undefined;
  height?: number | undefined;
  fps?: number | undefined;
  /** The most frames to draw. */
  frames?: number | undefined;
  /** `#rrggbb`, or the path of an image. With one, there is no floor unless `floor` asks for it. */
  background?: string | undefined;
  fMm?: number | undefined;
  /** With several, there is a camera for each azimuth at each elevation. */
  azimuthDeg?: number | number[] | undefined;
  elevationDeg?: number | number[] | undefined;
  margin?: number | undefined;
  /** Degrees a second that the azimuth grows by. */
  orbit?: number | undefined;
  /** The camera travels with the characters. */
  follow?: boolean | undefined;
  /** Keys that the camera passes through, or the path of a JSON list of them. */
  cameraPath?: CameraKey[] | string | undefined;
  /** Cameras, or paths of `camera.json` files, to use instead of fitting. */
  cameras?: (Camera | string)[] | undefined;
  /** The box that `contact.json` measures against. */
  box?: Box | undefined;
  /** How motions are read and converted. */
  source?: (FileOptions & Pick<ConversionOptions, "cleanup">) | undefined;
}

/** These are the flags of `marrow render`, and have their defaults. */
export interface RenderOptions extends PictureOptions, CharacterRenderOptions {
  out: string;
  /** Take every `count`th motion, starting at the `index`th, which counts from 1. */
  shard?: [index: number, count: number] | undefined;
  workers?: number | undefined;
  /** Render also what is finished, and replace files that are not of this motion's earlier runs. */
  force?: boolean | undefined;
  signal?: AbortSignal | undefined;
  /** Called once the character is read, and nothing stands in the way. */
  onStart?: (() => void) | undefined;
  onProgress?: ((progress: RenderProgress) => void) | undefined;
  onResult?: ((result: RenderResult) => void) | undefined;
}

export type RenderResult = { motion: string; folder: string; warnings: Warning[] } & (
  { status: "rendered" | "skipped"; frames: number } | { status: "failed"; error: MarrowError }
);

export const CHARACTER_RENDER_OPTIONS: OptionNames<CharacterRenderOptions> = {
  ...{ rig: 1, rigBoneMap: 1, body: 1, hide: 1, transform: 1, clip: 1, phase: 1, apart: 1 },
};

export const PICTURE_OPTIONS: OptionNames<PictureOptions> = {
  ...STAGE_OPTIONS,
  ...{ variants: 1, extras: 1, video: 1, keepFrames: 1, crf: 1, exportVertices: 1, exportSmpl: 1 },
  ...{ width: 1, height: 1, fps: 1, frames: 1, fMm: 1, azimuthDeg: 1, elevationDeg: 1, margin: 1 },
  ...{ orbit: 1, follow: 1, cameraPath: 1, cameras: 1, box: 1, source: 1 },
};

export const RENDER_OPTIONS: OptionNames<RenderOptions> = {
  ...CHARACTER_RENDER_OPTIONS,
  ...PICTURE_OPTIONS,
  ...{ out: 1, workers: 1, force: 1, shard: 1, signal: 1, onStart: 1, onProgress: 1, onResult: 1 },
};
