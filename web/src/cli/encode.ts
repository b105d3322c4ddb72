import { SOURCE_OPTIONS } from "../core/analysis.js";
import * as marrow from "../core/index.js";
import { picked } from "../core/options.js";
import * as gltf from "../gltf/index.js";
import * as tools from "../tools/index.js";
import type { Format } from "./jobs.js";

/** A character that has been found to be humanoid. */
export interface Performer {
  character: gltf.GltfCharacter;
  humanoid: marrow.Humanoid;
}

export interface Encoded {
  content: Uint8Array | string;
  /** Where they differ from the clip's. */
  timing?: { frames: number; fps: number };
  source: marrow.ClipAnalysis;
  report?: marrow.CleanupReport;
  warnings: marrow.Warning[];
}

function encodeTake(clip: marrow.Clip, options: marrow.ConversionOptions): Encoded {
  try {
    const { take, ...result } = marrow.clipToTake(clip, options);
    return { ...result, content: marrow.writeTake(take), timing: take };
  } catch (cause) {
    if (!(cause instanceof marrow.MarrowError) || cause.code !== "too-long") throw cause;
    const message = `${cause.message} Choose a part with --start and --end, in seconds.`;
    throw new marrow.MarrowError(cause.code, message, { cause });
  }
}

function encodeItself(
  clip: marrow.Clip,
  format: Format,
  name: string,
  given: marrow.SourceOptions,
): Encoded {
  const options = picked(given, SOURCE_OPTIONS);
  if (format === "bvh") {
    const source = marrow.analyseClip(clip, options);
    return { content: tools.writeBvh(clip), source, warnings: [] };
  }
  const { bytes, source } = gltf.clipToGlb(clip, { ...options, name });
  return { content: bytes, source, warnings: source.warnings };
}

/** Whether the output keeps the clip's own skeleton. */
export function isItself(format: Format, hasCharacter: boolean): boolean {
  return !hasCharacter && (format === "bvh" || format === "glb");
}

export function encode(
  clip: marrow.Clip,
  { format, name, performer }: { format: Format; name: string; performer: Performer | undefined },
  options: marrow.ConversionOptions,
): Encoded {
  if (format === "npz") return encodeTake(clip, options);
  if (format === "vrma") {
    const result = gltf.clipToVrma(clip, { ...options, name, character: performer?.character });
    return { ...result, content: result.bytes };
  }
  if (!performer) return encodeItself(clip, format, name, options);
  const { character } = performer;
  if (format === "bvh") {
    const result = gltf.retargetForBvh(clip, character, options);
    return { ...result, content: tools.writeBvh(result.clip) };
  }
  const result = marrow.retarget(clip, character, options);
  return { ...result, content: gltf.writeCharacter(character, [{ ...result, name }]) };
}
