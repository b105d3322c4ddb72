import { correctClip, SOURCE_OPTIONS } from "../core/analysis.js";
import { checkedClip } from "../core/checked.js";
import * as check from "../core/checks.js";
import { BVH_OPTIONS, readBvh } from "../core/clip.js";
import { MarrowError, type Warning } from "../core/error.js";
import { inClipAxes } from "../core/file-axes.js";
import type { Character } from "../core/model.js";
import { core, init } from "../core/native.js";
import { readNpy } from "../core/numpy.js";
import { known, picked, withoutUndefined } from "../core/options.js";
import { stemOf } from "../core/paths.js";
import type { WasmSource } from "../core/runtime.js";
import {
  bytesOf,
  type FileContent,
  type FileIdentity,
  type FileKind,
  fileNameOf,
  identityOfBytes,
} from "./identify.js";
import { isPickledArray, refusePickle } from "./pickles.js";
import {
  CHARACTER_FILE_OPTIONS,
  type CharacterFileOptions,
  OPEN_OPTIONS,
  type Opened,
  type OpenedFormat,
  type OpenOptions,
} from "./types.js";

const READABLE =
  "BVH, glTF, GLB, VRM, VRMA, FBX, CozyClay's takes and rig archives, Kimodo's npz, SMPL parameters in npz or npy, and 3D keypoints in npy, npz, JSON, CSV or TRC";

export const hasFaces = ({ mesh }: Character): boolean => Boolean(mesh.faces?.length);

async function readArchive(
  bytes: Uint8Array,
  { kind }: FileIdentity,
  { upAxis, fps }: OpenOptions,
): Promise<Opened> {
  const tools = await import("../tools/index.js");
  await tools.init();
  if (kind === "rig archive")
    return { format: kind, clips: [], character: tools.readRigArchive(bytes), warnings: [] };
  const { format, clip, take, warnings } = tools.readMotion(bytes, { upAxis });
  const said = warnings.filter(({ code }) => code !== "rate-assumed" || fps === undefined);
  return { format, clips: [clip], warnings: said, ...(take && { take }) };
}

const POINT_KINDS: FileKind[] = ["motion archive", "npz", "npy", "keypoints", "json", "table"];

/** Arrays are a body's parameters if they can be, and else its points. */
async function readArrays(
  bytes: Uint8Array,
  identity: FileIdentity,
  options: OpenOptions,
  name: string | undefined,
): Promise<Opened> {
  const { kind, description } = identity;
  const isText = kind === "json" || kind === "table";
  const unknown = isText
    ? undefined
    : await readArchive(bytes, identity, options).catch((error: unknown) => {
        if (error instanceof MarrowError && error.code === "unknown-motion") return error;
        throw error;
      });
  if (unknown && !(unknown instanceof MarrowError)) return unknown;
  const { readPoints, fitPoints } = await import("./keypoints/index.js");
  const file = await readPoints(bytes, options);
  if (file) return fitPoints(file, options, name);
  if (unknown && bytes[0] === 0x50) throw unknown;
  const shape = isText ? "" : ` of shape (${readNpy(bytes).shape.join(", ")})`;
  throw new MarrowError(
    "unknown-motion",
    `this is ${description}${shape}, with no 3D points in it. Marrow opens ${READABLE}.`,
  );
}

export function withoutGlitches(opened: Opened): Opened {
  const repairs = opened.clips.map((clip) => core.api.repairGlitches(checkedClip(clip)));
  const clips = opened.clips.map((clip, at) =>
    repairs[at].warnings.length > 0 ? { ...clip, ...repairs[at].clip } : clip,
  );
  return {
    ...opened,
    clips,
    warnings: [...opened.warnings, ...repairs.flatMap(({ warnings }) => warnings)],
  };
}

/** All that a file holds, with a glTF's or an FBX's character even where that is only its clips' bones. */
export async function readContents(
  file: FileContent,
  options: OpenOptions,
  withClips: boolean,
): Promise<Opened> {
  await init();
  const bytes = await bytesOf(file);
  const fileName = fileNameOf(file, options.fileName);
  if (options.boneMap !== undefined) check.object(options.boneMap, "boneMap");
  check.callbacks({ onProgress: options.onProgress });
  const identity = identityOfBytes(bytes, fileName);
  const name = fileName === undefined ? undefined : stemOf(fileName);
  const { kind, description } = identity;
  let opened: Opened;
  if (kind === "gltf") {
    opened = await (await import("./gltf.js")).openGltf(bytes, options, withClips, name);
  } else if (kind === "fbx") {
    opened = await (await import("./fbx.js")).openFbx(bytes, options, name);
  } else if (withClips && (kind === "pickle" || isPickledArray(bytes))) {
    refusePickle(bytes, fileName);
  } else if (withClips && POINT_KINDS.includes(kind)) {
    opened = await readArrays(bytes, identity, options, name);
  } else if (kind === "rig archive") {
    opened = await readArchive(bytes, identity, options);
    if (opened.character && options.boneMap) opened.character.boneMap = options.boneMap;
  } else if (kind === "bvh" && withClips) {
    const { positionRule, warnings, ...clip } = readBvh(
      typeof file === "string" ? file : bytes,
      picked(options, BVH_OPTIONS),
    );
    opened = { format: kind, clips: [clip], warnings, positionRule };
  } else if (withClips) {
    throw new MarrowError("unknown-motion", `this is ${description}. Marrow opens ${READABLE}.`);
  } else {
    throw new MarrowError(
      "bad-rig",
      `this is ${description}. A character is a glTF, GLB, VRM, FBX or rig archive.`,
    );
  }
  if (options.layout !== undefined && opened.format !== "keypoints")
    opened.warnings.push({
      code: "layout-ignored",
      message: "it holds no keypoints, so the layout changes nothing.",
    });
  if (options.repair === true && kind !== "bvh") opened = withoutGlitches(opened);
  // A scene's reader has applied the bone map, whose indices are not the clips'.
  const corrections = {
    ...picked(options, SOURCE_OPTIONS),
    ...(opened.character && { boneMap: undefined }),
  };
  return {
    ...opened,
    clips: opened.clips.map((clip) =>
      correctClip(withoutUndefined({ name, ...clip }), inClipAxes(corrections, clip.body)),
    ),
  };
}

/** Reads any motion or character, told by its content. It needs no `init`, and leaves the core ready. */
export async function open(file: FileContent, options: OpenOptions = {}): Promise<Opened> {
  const { character, ...opened } = await readContents(file, known(options, OPEN_OPTIONS), true);
  return character && (hasFaces(character) || opened.clips.length === 0)
    ? { ...opened, character }
    : opened;
}

/** For bundlers that do not follow `new URL`: where the FBX reader's wasm is, and that of its image decoder. */
export async function initFbx(source?: WasmSource, imageSource?: WasmSource): Promise<void> {
  await (await import("../fbx/fbx-reader.js")).init(source);
  if (imageSource !== undefined) await (await import("../fbx/image-decoder.js")).init(imageSource);
}

/** A file's character, if only its bones, without the time that reading a glTF's clips would take. */
export async function openCharacter(
  file: FileContent,
  options: CharacterFileOptions = {},
): Promise<{ format: OpenedFormat; character: Character; warnings: Warning[] }> {
  const { format, character, warnings } = await readContents(
    file,
    known(options, CHARACTER_FILE_OPTIONS),
    false,
  );
  return { format, character: character!, warnings };
}
