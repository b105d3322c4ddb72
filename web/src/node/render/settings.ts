import { availableParallelism } from "node:os";
import { resolve } from "node:path";

import { parseBox, parseSceneBox } from "../../core/boxes.js";
import type { Camera } from "../../core/camera.js";
import { cameraFromRecord } from "../../core/camera-record.js";
import * as check from "../../core/checks.js";
import { MarrowError, type Warning } from "../../core/error.js";
import { type FramingOptions, supportArgs } from "../../core/framing.js";
import { MAX_RENDER_CAMERAS, MAX_RENDER_WORKERS, MAX_TAKE_FPS } from "../../core/limits.js";
import { known, type OptionNames } from "../../core/options.js";
import type { ConversionOptions } from "../../core/retarget.js";
import type { BoneMap } from "../../core/roles.js";
import { parsePlacement } from "../../core/take.js";
import type { Box, Placement, SceneBox } from "../../core/types.js";
import { render } from "../../render/native.js";
import { checkedPath, namingFile, readInput } from "../files.js";
import { boneMapOf, type BoneMapSource, FILE_OPTIONS, type FileOptions } from "../open-file.js";

export const RENDER_EXTRAS = ["depth", "normal", "parts", "visibility", "boxes", "sheet"] as const;
export type RenderExtra = (typeof RENDER_EXTRAS)[number];

export const DEFAULT_MARGIN = 0.08;
const MAX_CRF = 51;
// Each holds its own copy of the character, and ffmpeg needs the other cores.
const MAX_DEFAULT_WORKERS = 8;

export interface RenderProgress {
  motion: string;
  /** Frames, over all of this motion's cameras. */
  done: number;
  total: number;
}

/** These are the flags of `marrow render`, and have their defaults. */
export interface RenderOptions {
  out: string;
  /** A character's file. The mannequin by default. */
  rig?: string | undefined;
  rigBoneMap?: BoneMapSource | undefined;
  /** A body model's folder, in place of `rig`. */
  body?: string | undefined;
  /** `shaded`, `skin`, `hue+N` or `hue-N`. */
  variants?: string[] | undefined;
  extras?: RenderExtra[] | undefined;
  video?: boolean | undefined;
  keepFrames?: boolean | undefined;
  crf?: number | undefined;
  exportVertices?: boolean | undefined;
  width?: number | undefined;
  height?: number | undefined;
  fps?: number | undefined;
  fMm?: number | undefined;
  /** With several, there is a camera for each azimuth at each elevation. */
  azimuthDeg?: number | number[] | undefined;
  elevationDeg?: number | number[] | undefined;
  margin?: number | undefined;
  /** Cameras, or paths of `camera.json` files, to use instead of fitting. */
  cameras?: (Camera | string)[] | undefined;
  transform?: Placement | undefined;
  sceneBox?: SceneBox | undefined;
  /** The box that `contact.json` measures against. */
  box?: Box | undefined;
  /** How motions are read and converted. */
  source?: (FileOptions & Pick<ConversionOptions, "cleanup">) | undefined;
  /** One of each file's clips, by name or index. */
  clip?: string | number | undefined;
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

const RENDER_OPTIONS: OptionNames<RenderOptions> = {
  ...{ out: 1, rig: 1, rigBoneMap: 1, body: 1, variants: 1, extras: 1, video: 1, keepFrames: 1 },
  ...{ crf: 1, exportVertices: 1, width: 1, height: 1, fps: 1, fMm: 1, azimuthDeg: 1 },
  ...{ elevationDeg: 1, margin: 1, cameras: 1, transform: 1, sceneBox: 1, box: 1, source: 1 },
  ...{ workers: 1, force: 1, clip: 1, shard: 1, signal: 1, onStart: 1, onProgress: 1, onResult: 1 },
};

export interface Variant {
  name: string;
  picture: "shaded" | "skin";
  /** For ffmpeg. */
  filter: string | null;
}

/** A camera, and its folder in the motion's: none when it is the only one. */
export type View = { folder: string; source?: string | undefined } & (
  | { framing: Required<Omit<FramingOptions, "minDepth">>; given?: undefined }
  | { given: Camera; framing?: undefined }
);

type Kept =
  "rig" | "body" | "clip" | "sceneBox" | "box" | "signal" | "onStart" | "onProgress" | "onResult";

export interface Settings extends Pick<RenderOptions, Kept> {
  out: string;
  variants: Variant[];
  extras: RenderExtra[];
  video: boolean;
  keepFrames: boolean;
  crf: number;
  exportVertices: boolean;
  fps: number;
  margin: number;
  views: View[];
  transform: Required<Placement> | undefined;
  rigBoneMap: BoneMap | undefined;
  source: FileOptions;
  cleanup: ConversionOptions["cleanup"];
  workers: number;
  force: boolean;
}

function distinct<T>(list: T[], name: string): T[] {
  if (!Array.isArray(list)) check.refuse(name, "an array", list);
  if (new Set(list).size === list.length) return Array.from(list);
  const twice = list.find((item, at) => list.indexOf(item) < at);
  throw new MarrowError("bad-argument", `${String(twice)} is given twice among the ${name}.`);
}

function variantOf(name: string): Variant {
  if (name === "shaded" || name === "skin") return { name, picture: name, filter: null };
  const degrees = typeof name === "string" && /^hue([+-]\d+(\.\d+)?)$/.exec(name)?.[1];
  if (degrees) return { name, picture: "shaded", filter: `hue=h=${Number(degrees)}` };
  return check.refuse("each variant", "shaded, skin, hue+N or hue-N", name);
}

function givenView(camera: Camera | string, index: number, options: RenderOptions): View {
  const source = typeof camera === "string" ? resolve(camera) : undefined;
  const record = source ? new TextDecoder().decode(readInput(source)) : camera;
  return namingFile(source ?? `cameras[${index}]`, () => {
    const given = cameraFromRecord(record);
    for (const side of ["width", "height"] as const) {
      check.integer(given[side], `its ${side}`, 1);
      if ((options[side] ?? given[side]) === given[side]) continue;
      const message = `its ${side} is ${given[side]}, but ${options[side]} was asked for.`;
      throw new MarrowError("bad-camera", message);
    }
    return { folder: `camera${index + 1}`, given, source };
  });
}

function fittedViews(options: RenderOptions, margin: number): View[] {
  const { width = 832, height = 480, fMm = 35, azimuthDeg = 0, elevationDeg = 5 } = options;
  const [azimuths, elevations] = [azimuthDeg, elevationDeg].map((angles, i) =>
    distinct([angles].flat(), i === 0 ? "azimuths" : "elevations"),
  );
  check.integer(
    azimuths.length * elevations.length,
    "the number of cameras",
    1,
    MAX_RENDER_CAMERAS,
  );
  const lens = {
    width: check.integer(width, "width", 1),
    height: check.integer(height, "height", 1),
    fMm: check.integer(fMm, "the lens's millimetres", 1),
    margin,
  };
  render.api.checkImageSize(width, height);
  return azimuths.flatMap((azimuthDeg) =>
    elevations.map((elevationDeg) => {
      const framing = { ...lens, azimuthDeg, elevationDeg };
      supportArgs(framing);
      return { folder: `az${azimuthDeg}_el${elevationDeg}`, framing };
    }),
  );
}

function viewsOf(options: RenderOptions, margin: number, video: boolean): View[] {
  const cameras = distinct(options.cameras ?? [], "cameras");
  check.integer(cameras.length, "the number of cameras", 0, MAX_RENDER_CAMERAS);
  const views = cameras.length
    ? cameras.map((camera, index) => givenView(camera, index, options))
    : fittedViews(options, margin);
  for (const { width, height } of views.map((view) => view.given ?? view.framing)) {
    render.api.checkImageSize(width, height);
    if (!video || (width % 2 === 0 && height % 2 === 0)) continue;
    const message = `a yuv420p video needs an even width and height, not ${width}×${height}.`;
    throw new MarrowError("bad-argument", message);
  }
  return views.length > 1 ? views : [{ ...views[0], folder: "" }];
}

/** Checks everything that can be known before a motion is read. */
export function settingsOf(options: RenderOptions): Settings {
  const { rig, body, box, sceneBox, transform, clip, signal, onStart, onProgress, onResult } =
    known(options, RENDER_OPTIONS);
  const { cleanup, ...source } = known(
    options.source ?? {},
    { ...FILE_OPTIONS, cleanup: 1 },
    "source",
  );
  const { variants = ["shaded"], extras = [], margin = DEFAULT_MARGIN, video = true } = options;
  const { workers = Math.min(availableParallelism(), MAX_DEFAULT_WORKERS) } = options;
  if (rig !== undefined && body !== undefined) {
    throw new MarrowError("bad-argument", "give a rig or a body, not both.");
  }
  if (signal !== undefined && !(signal instanceof AbortSignal)) {
    check.refuse("signal", "an AbortSignal", signal);
  }
  check.callbacks({ onStart, onProgress, onResult });
  for (const extra of distinct(extras, "extras")) check.choice(extra, "each extra", RENDER_EXTRAS);
  check.integer(distinct(variants, "variants").length, "the number of variants", 1);
  return {
    out: resolve(checkedPath(options.out, "out")),
    rig: rig === undefined ? rig : checkedPath(rig, "rig"),
    rigBoneMap: boneMapOf(options.rigBoneMap),
    body: body === undefined ? body : checkedPath(body, "body"),
    variants: Array.from(variants, variantOf),
    extras: RENDER_EXTRAS.filter((extra) => extras.includes(extra)),
    video: Boolean(video),
    keepFrames: Boolean(options.keepFrames),
    crf: check.integer(options.crf ?? 12, "crf", 0, MAX_CRF),
    exportVertices: Boolean(options.exportVertices),
    fps: check.within(options.fps ?? 24, "fps", 1, MAX_TAKE_FPS),
    margin: check.finite(margin, "margin"),
    views: viewsOf(options, margin, video),
    transform: transform === undefined ? transform : parsePlacement(transform),
    sceneBox: sceneBox === undefined ? sceneBox : parseSceneBox(sceneBox),
    box: box === undefined ? box : parseBox(box),
    source: { ...source, boneMap: boneMapOf(source.boneMap) },
    cleanup,
    clip,
    workers: check.integer(workers, "workers", 1, MAX_RENDER_WORKERS),
    force: Boolean(options.force),
    signal,
    onStart,
    onProgress,
    onResult,
  };
}
