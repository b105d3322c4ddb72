import { availableParallelism } from "node:os";
import { resolve } from "node:path";

import { parseBox, parseSceneBox } from "../../core/boxes.js";
import * as check from "../../core/checks.js";
import { MarrowError } from "../../core/error.js";
import { MAX_RENDER_WORKERS, MAX_TAKE_FPS } from "../../core/limits.js";
import { known } from "../../core/options.js";
import type { ConversionOptions } from "../../core/retarget.js";
import type { BoneMap } from "../../core/roles.js";
import { parsePlacement } from "../../core/take.js";
import type { Placement } from "../../core/types.js";
import { settingOf, type StageOptions } from "../../render/stage.js";
import { checkedPath } from "../files.js";
import { boneMapOf, FILE_OPTIONS, type FileOptions } from "../open-file.js";
import {
  type CharacterRenderOptions,
  RENDER_EXTRAS,
  RENDER_OPTIONS,
  type RenderExtra,
  type RenderOptions,
} from "./options.js";
import { distinct, type View, viewsOf } from "./views.js";

const DEFAULT_MARGIN = 0.08;
const MAX_CRF = 51;
// Each holds its own copy of the character, and ffmpeg needs the other cores.
const MAX_DEFAULT_WORKERS = 8;

export const LIT_PICTURES = ["shaded", "skin", "textured"] as const;

export interface Variant {
  name: string;
  picture: (typeof LIT_PICTURES)[number];
  /** For ffmpeg. */
  filter: string | null;
}

/** One of a render's characters. */
export interface Member extends Pick<RenderOptions, "rig" | "body" | "clip"> {
  rigBoneMap: BoneMap | undefined;
  hide: string[];
  /** It has its materials and morphs, in every picture and label. */
  isTextured: boolean;
  /** Some output numbers its vertices, so they must be CozyClay's. */
  numbersVertices: boolean;
  transform: Required<Placement> | undefined;
  phase: number;
  apart: boolean;
}

type Kept = "frames" | "box" | "signal" | "onStart" | "onProgress" | "onResult";

export interface Settings extends Pick<RenderOptions, Kept> {
  out: string;
  variants: Variant[];
  extras: RenderExtra[];
  video: boolean;
  keepFrames: boolean;
  crf: number;
  exportVertices: boolean;
  exportSmpl: boolean;
  fps: number;
  margin: number;
  views: View[];
  members: Member[];
  stage: StageOptions;
  /** The path of the background's image. */
  backdrop: string | undefined;
  source: FileOptions;
  cleanup: ConversionOptions["cleanup"];
  workers: number;
  force: boolean;
}

function variantOf(name: string): Variant {
  const picture = LIT_PICTURES.find((each) => each === name);
  if (picture) return { name, picture, filter: null };
  const degrees = typeof name === "string" && /^hue([+-]\d+(\.\d+)?)$/.exec(name)?.[1];
  if (degrees) return { name, picture: "shaded", filter: `hue=h=${Number(degrees)}` };
  return check.refuse("each variant", "shaded, skin, textured, hue+N or hue-N", name);
}

function memberOf(
  options: CharacterRenderOptions,
  needs: Pick<Member, "isTextured" | "numbersVertices">,
): Member {
  const { rig, body, hide = [], transform, clip, phase = 0 } = options;
  if (rig !== undefined && body !== undefined) {
    throw new MarrowError("bad-argument", "give a rig or a body, not both.");
  }
  return {
    rig: rig === undefined ? rig : checkedPath(rig, "rig"),
    rigBoneMap: boneMapOf(options.rigBoneMap),
    body: body === undefined ? body : checkedPath(body, "body"),
    hide: check.strings(distinct(hide, "hide"), "hide", hide.length),
    ...needs,
    transform: transform === undefined ? transform : parsePlacement(transform),
    clip,
    phase: check.within(phase, "phase", 0, 1),
    apart: Boolean(options.apart ?? (transform?.offsetX ?? transform?.offsetZ) === undefined),
  };
}

function stageOf({
  background,
  floor,
  light,
  sceneBox,
}: RenderOptions): Pick<Settings, "stage" | "backdrop"> {
  const isImage =
    background !== undefined && !checkedPath(background, "background").startsWith("#");
  const stage = {
    floor: floor ?? background === undefined,
    background: isImage ? undefined : background,
    light,
    sceneBox: sceneBox === undefined ? sceneBox : parseSceneBox(sceneBox),
  };
  settingOf(stage);
  return { stage, backdrop: isImage ? background : undefined };
}

/** Checks everything that can be known before a motion is read. */
export function settingsOf(
  options: RenderOptions,
  characters: CharacterRenderOptions[] = [options],
): Settings {
  const { frames, box, signal, onStart, onProgress, onResult } = known(options, RENDER_OPTIONS);
  const { cleanup, ...source } = known(
    options.source ?? {},
    { ...FILE_OPTIONS, cleanup: 1 },
    "source",
  );
  const { variants = ["shaded"], extras = [], margin = DEFAULT_MARGIN, video = true } = options;
  const { workers = Math.min(availableParallelism(), MAX_DEFAULT_WORKERS) } = options;
  if (signal !== undefined && !(signal instanceof AbortSignal)) {
    check.refuse("signal", "an AbortSignal", signal);
  }
  check.callbacks({ onStart, onProgress, onResult });
  for (const extra of distinct(extras, "extras")) check.choice(extra, "each extra", RENDER_EXTRAS);
  check.integer(distinct(variants, "variants").length, "the number of variants", 1);
  const needs = {
    isTextured: variants.includes("textured"),
    numbersVertices: Boolean(options.exportVertices) || box !== undefined,
  };
  const members = characters.map((one) => memberOf(one, needs));
  if (options.exportSmpl && members.every(({ body }) => body === undefined))
    throw new MarrowError("bad-argument", "SMPL parameters need a body model. Give --body (body).");
  return {
    out: resolve(checkedPath(options.out, "out")),
    members,
    ...stageOf(options),
    frames: frames === undefined ? frames : check.integer(frames, "frames", 1),
    exportSmpl: Boolean(options.exportSmpl),
    variants: Array.from(variants, variantOf),
    extras: RENDER_EXTRAS.filter((extra) => extras.includes(extra)),
    video: Boolean(video),
    keepFrames: Boolean(options.keepFrames),
    crf: check.integer(options.crf ?? 12, "crf", 0, MAX_CRF),
    exportVertices: Boolean(options.exportVertices),
    fps: check.within(options.fps ?? 24, "fps", 1, MAX_TAKE_FPS),
    margin: check.finite(margin, "margin"),
    views: viewsOf(options, margin, video),
    box: box === undefined ? box : parseBox(box),
    source: { ...source, boneMap: boneMapOf(source.boneMap) },
    cleanup,
    workers: check.integer(workers, "workers", 1, MAX_RENDER_WORKERS),
    force: Boolean(options.force),
    signal,
    onStart,
    onProgress,
    onResult,
  };
}
