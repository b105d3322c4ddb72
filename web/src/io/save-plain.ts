// The formats that are not glTF.
import { analyseClip, type ClipAnalysis } from "../core/analysis.js";
import { bodyForBvh, CENTIMETRES, centimetresIn } from "../core/bvh-body.js";
import type { Character, Clip } from "../core/model.js";
import { baseName, stemOf } from "../core/paths.js";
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

/** The same motion in centimetres, with +Y up and its floor at zero. The clip has the world's axes. */
function stoodUpright(clip: Clip, { toWorld: m, metresPerUnit }: ClipAnalysis): Clip {
  const mapped = (rows: Float64Array, width: number, scale: number): Float64Array =>
    rows.map((value, at) => {
      const axis = at % width;
      const [x, y, z] = rows.subarray(at - axis, at - axis + 3);
      return axis === 3 ? value : scale * (m[axis] * x + m[4 + axis] * y + m[8 + axis] * z);
    });
  const { parents, translatedJoints } = clip;
  const placed = (rows: Float64Array, jointOf: (row: number) => number): Float64Array =>
    mapped(rows, 3, CENTIMETRES).map((value, at) =>
      parents[jointOf(Math.floor(at / 3))] < 0 ? value + CENTIMETRES * m[12 + (at % 3)] : value,
    );
  return {
    ...clip,
    offsets: placed(clip.offsets, (joint) => joint),
    translations: placed(
      clip.translations,
      (row) => translatedJoints[row % translatedJoints.length],
    ),
    endSiteOffsets: mapped(clip.endSiteOffsets, 3, CENTIMETRES),
    // A rotation keeps its angle, and its axis turns.
    rotations: mapped(clip.rotations, 4, 1 / metresPerUnit),
  };
}

export async function saveBvh(
  character: Character | undefined,
  given: Clip,
  { cleanup, upright }: SaveOptions,
): Promise<Saved> {
  await tools.init();
  const result = character
    ? fitClip(given, character, cleanup)
    : { clip: given, source: analyseClip(given), warnings: [] };
  const clip = forBvh(result.clip, character && centimetresIn(character));
  const text = tools.writeBvh(upright && !character ? stoodUpright(clip, result.source!) : clip);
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
  const notes =
    fileName === undefined ? {} : { source: baseName(fileName), model: stemOf(fileName) };
  return { bytes: tools.writeRigArchive(character, notes), clips: [], warnings: rig.warnings };
}
