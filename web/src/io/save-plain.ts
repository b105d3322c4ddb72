// The formats that are not glTF.
import { analyseClip } from "../core/analysis.js";
import { bodyForBvh, centimetresIn } from "../core/bvh-body.js";
import type { Character, Clip } from "../core/model.js";
import { clipToTake } from "../core/retarget.js";
import { Rig } from "../core/rig.js";
import { writeTake } from "../core/take.js";
import * as tools from "../tools/index.js";
import { describeClip, fitClip } from "./fit-clip.js";
import type { Saved, SaveOptions } from "./types.js";

/** A scene's clip has nodes above its hips, and may have cameras and meshes among its joints. */
function forBvh(clip: Clip, factor: number | undefined): Clip {
  if (factor === undefined && !clip.restRotations) return clip;
  const boneMap = analyseClip(clip).humanoid?.boneMap ?? {};
  return bodyForBvh({ ...clip, boneMap }, factor ?? 1).clip;
}

export async function saveBvh(
  character: Character | undefined,
  given: Clip,
  { cleanup }: SaveOptions,
): Promise<Saved> {
  await tools.init();
  const result = character
    ? fitClip(given, character, cleanup)
    : { clip: given, source: analyseClip(given), warnings: [] };
  const text = tools.writeBvh(forBvh(result.clip, character && centimetresIn(character)));
  return {
    bytes: new TextEncoder().encode(text),
    clips: [describeClip(given, result)],
    warnings: result.warnings,
  };
}

export function saveTake(clip: Clip, { cleanup }: SaveOptions): Saved {
  const { take, warnings, ...findings } = clipToTake(clip, { cleanup });
  return {
    bytes: writeTake(take),
    clips: [{ ...describeClip(clip, findings), frameCount: take.frames, fps: take.fps }],
    warnings,
  };
}

export async function saveRigArchive(
  character: Character,
  { fileName }: SaveOptions,
): Promise<Saved> {
  await tools.init();
  const rig = new Rig(character);
  rig.dispose();
  const source = fileName?.replace(/^.*[/\\]/s, "");
  const notes =
    source === undefined ? {} : { source, model: source.replace(/(?<=.)\.[^.]*$/s, "") };
  return { bytes: tools.writeRigArchive(character, notes), clips: [], warnings: rig.warnings };
}
