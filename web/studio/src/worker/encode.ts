import * as marrow from "marrow-motion";
import type { GltfCharacter } from "marrow-motion/gltf";
import { writeBvh } from "marrow-motion/tools";

import { type Format, type Part, type Report, type Setup, stemOf } from "../model.js";
import { isBody, isGltf, targetOf } from "./characters.js";
import { convert } from "./convert.js";
import { type Source, sourceOf } from "./motions.js";

async function asGltf(
  target: GltfCharacter | (marrow.Character & marrow.RetargetTarget),
): Promise<GltfCharacter> {
  if (isGltf(target)) return target;
  const file = await (await import("./gltf.js")).gltfFromPlain(target);
  const roles = Object.entries(target.boneMap ?? {}).map(([role, bone]) => [
    role,
    typeof bone === "number" ? target.boneNames[bone] : bone,
  ]);
  return { ...file, boneMap: Object.fromEntries(roles) as marrow.BoneMap };
}

/** A part keeps the axes and the floor of the whole, which it may not show by itself. */
function partOf(
  { clip, options }: Source,
  part: Part | undefined,
): { clip: marrow.Clip; hints: marrow.SourceOptions } {
  if (!part) return { clip, hints: options };
  const { upAxis, floorHeight } = marrow.analyseClip(clip, options);
  return { clip: marrow.sliceClip(clip, ...part), hints: { ...options, upAxis, floorHeight } };
}

function takeOf(clip: marrow.Clip, options: marrow.ConversionOptions): Uint8Array {
  try {
    return marrow.writeTake(marrow.clipToTake(clip, options).take);
  } catch (cause) {
    if (!(cause instanceof marrow.MarrowError && cause.code === "too-long")) throw cause;
    const advice = "Zoom the timeline to a part, and export only the frames that it shows.";
    throw new marrow.MarrowError(cause.code, `${cause.message} ${advice}`, { cause });
  }
}

async function contentOf(
  report: Report,
  setup: Setup,
  format: Format,
  part: Part | undefined,
): Promise<Uint8Array | string> {
  const { result, frameTime, target: measures, keypoints } = await convert(report, setup);
  if (keypoints?.fit) return (await import("marrow-motion/ik")).writeFit(keypoints.fit);
  const { clip, hints } = partOf(await sourceOf(setup.motion, setup.corrections), part);
  const options = { ...hints, cleanup: setup.cleanup };
  const name = stemOf(setup.motion);
  report(`Writing ${name}.${format}`, 0.5);
  if (format === "npz") return takeOf(clip, options);

  const gltf = await import("marrow-motion/gltf");
  const target = result && (await targetOf(setup));
  if (format === "vrma") {
    const character = target && isGltf(target) && target.vrmVersion ? target : undefined;
    return gltf.clipToVrma(clip, { ...options, name, character }).bytes;
  }
  if (!target || !measures) {
    return format === "bvh"
      ? writeBvh({ ...clip, frameTime })
      : gltf.clipToGlb(clip, { ...hints, name }).bytes;
  }
  if (format === "bvh" || isBody(target)) {
    const bones = gltf.retargetForBvh(
      clip,
      { ...target, rootScale: measures.metresPerUnit },
      options,
    ).clip;
    if (format === "bvh") return writeBvh(bones);
    return gltf.clipToGlb(bones, { name, units: "cm", upAxis: "+Y", floorHeight: 0 }).bytes;
  }
  const character = await asGltf(target);
  return gltf.writeCharacter(character, [{ ...marrow.retarget(clip, character, options), name }]);
}

export async function encode(
  report: Report,
  setup: Setup,
  format: Format,
  part: Part | undefined,
): Promise<Blob> {
  return new Blob([(await contentOf(report, setup, format, part)) as BlobPart]);
}
