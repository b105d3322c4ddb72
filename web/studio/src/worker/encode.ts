import * as marrow from "marrow-motion";
import type { GltfCharacter } from "marrow-motion/gltf";
import { writeBvh } from "marrow-motion/tools";

import { type Format, type Report, type Setup, stemOf } from "../model.js";
import { isBody, isGltf, targetOf } from "./characters.js";
import { convert } from "./convert.js";
import { sourceOf } from "./motions.js";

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

async function contentOf(
  report: Report,
  setup: Setup,
  format: Format,
): Promise<Uint8Array | string> {
  const { result, frameTime, target: measures, keypoints } = await convert(report, setup);
  if (keypoints?.fit) return (await import("./fly.js")).fitNpz(keypoints.fit);
  const { clip, options: hints } = await sourceOf(setup.motion, setup.corrections);
  const options = { ...hints, cleanup: setup.cleanup };
  const name = stemOf(setup.motion);
  report(`Writing ${name}.${format}`, 0.5);
  if (format === "npz") return marrow.writeTake(marrow.clipToTake(clip, options).take);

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

export async function encode(report: Report, setup: Setup, format: Format): Promise<Blob> {
  return new Blob([(await contentOf(report, setup, format)) as BlobPart]);
}
