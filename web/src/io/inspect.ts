import { analyseClip } from "../core/analysis.js";
import { withAbsentLimbJoints } from "../core/bone-map.js";
import { cameraFromRecord } from "../core/camera-record.js";
import { MarrowError, type Warning } from "../core/error.js";
import { inFileAxes } from "../core/file-axes.js";
import { MAX_RECORD_BYTES } from "../core/limits.js";
import type { Character, Clip } from "../core/model.js";
import { listNpz, readNpy } from "../core/numpy.js";
import { known, picked } from "../core/options.js";
import { analyseTarget } from "../core/retarget.js";
import { Rig } from "../core/rig.js";
import type { HumanoidSearch } from "../core/roles.js";
import type { GltfCharacter } from "../gltf/read-character.js";
import { bytesOf, type FileContent, fileNameOf, identify } from "./identify.js";
import { hasFaces, readContents } from "./open.js";
import { movingClips, pickClip } from "./pick-clip.js";
import { isPickledArray } from "./pickles.js";
import { OPEN_OPTIONS, type Opened, type OpenOptions } from "./types.js";

export interface InspectOptions extends OpenOptions {
  /** The clip to describe, by name or index. By default, a motion's only one. */
  clip?: string | number | undefined;
}

export type Summary = { format: string; warnings: Warning[] } & Record<string, unknown>;

/** In the form that a bone map has: by name, or by the file's index where bones share one. */
function summariseRoles(
  { humanoid, missingRoles, confidence, evidence }: HumanoidSearch,
  names: string[],
  indices?: Int32Array,
): object {
  if (!humanoid) return { humanoid: false, missingRoles, boneMap: null };
  const label = (bone: number): string | number =>
    names.indexOf(names[bone]) === names.lastIndexOf(names[bone])
      ? names[bone]
      : (indices?.[bone] ?? bone);
  const roles = Object.entries(withAbsentLimbJoints(humanoid)).map(([role, bone]) => [
    role,
    bone === null ? null : label(bone as number),
  ]);
  return {
    humanoid: true,
    confidence,
    spine: humanoid.spine.map(label),
    neck: humanoid.neck.map(label),
    boneMap: Object.fromEntries(roles) as object,
    evidence,
  };
}

function summariseClip(
  clip: Clip,
  { take, positionRule, character, layout, clips, mendedFrames }: Opened,
): Omit<Summary, "format"> & { warnings: Warning[] } {
  const { skeleton, gender, betas } = clip.body ?? {};
  const analysis = inFileAxes(analyseClip(clip), clip.body);
  const { units, metresPerUnit, upAxis, restUpAxis, facing, floorHeight, fps, restPose } = analysis;
  return {
    skeleton,
    layout,
    mendedFrames: mendedFrames?.[clips.indexOf(clip)],
    frameCount: clip.frameCount,
    frameTime: clip.frameTime,
    fps: Number(fps.toPrecision(15)),
    seconds: clip.frameCount / fps,
    jointCount: clip.parents.length,
    endSiteCount: clip.endSiteParents.length,
    ...{ positionRule, gender, betaCount: betas?.length },
    ...(take && {
      personScale: take.personScale,
      boneScale: take.boneScale ? [...take.boneScale] : null,
    }),
    morphTracks: clip.morphTracks?.map(({ name }) => name),
    jointNames: clip.jointNames,
    parents: [...clip.parents],
    ...{ units, metresPerUnit, upAxis, restUpAxis, facing, floorHeight, restPose },
    ...summariseRoles(
      analysis,
      clip.jointNames,
      (character as GltfCharacter | undefined)?.boneNodes,
    ),
    warnings: analysis.warnings,
  };
}

function summariseCharacter(
  character: Character & Partial<GltfCharacter>,
): Omit<Summary, "format"> & { warnings: Warning[] } {
  const { boneNames, boneNodes, vrmVersion, soleHeight = null, container, mesh, parts } = character;
  const search = analyseTarget(character);
  const rig = character.posing && new Rig(character);
  rig?.dispose();
  return {
    vrmVersion,
    meshCount: container?.json.meshes?.length ?? parts.length,
    meshNames: parts.map(({ name }) => name),
    vertexCount: mesh.positions.length / 3,
    faceCount: (mesh.faces?.length ?? 0) / 3,
    morphCount: character.morphs?.length ?? 0,
    extensions: container && (container.json.extensionsUsed ?? []),
    soleHeight,
    boneCount: boneNames.length,
    boneNames,
    ...summariseRoles(search, boneNames, boneNodes),
    warnings: [...search.warnings, ...(rig?.warnings ?? [])],
  };
}

function summariseContents(opened: Opened, wanted: InspectOptions["clip"]): Summary {
  const { format, character, clips } = opened;
  const isMotion = clips.length > 0 && !(character && hasFaces(character));
  const isOneClip = wanted !== undefined || (isMotion && movingClips(clips).length === 1);
  const motion = isOneClip ? summariseClip(pickClip(opened, wanted), opened) : undefined;
  const body = character && summariseCharacter(character);
  return {
    format,
    holds: isMotion ? "motion" : clips.length > 0 ? "character and motion" : "character",
    animations: character || clips.length > 1 ? clips.map(({ name }) => name) : undefined,
    ...body,
    ...motion,
    warnings: [...opened.warnings, ...((motion ?? body)?.warnings ?? [])],
  };
}

function summariseCamera(bytes: Uint8Array): Summary {
  const { width, height, fovDeg, position, yaw, pitch, bindingAxis } = cameraFromRecord(
    new TextDecoder().decode(bytes),
  );
  return {
    format: "camera",
    width,
    height,
    fovDeg,
    position: [position.x, position.y, position.z],
    yaw,
    pitch,
    bindingAxis,
    warnings: [],
  };
}

async function holdsPoints(bytes: Uint8Array, options: OpenOptions): Promise<boolean> {
  if (/"fovDeg"/.test(new TextDecoder().decode(bytes.subarray(0, MAX_RECORD_BYTES)))) return false;
  const { readPoints } = await import("./keypoints/index.js");
  // JSON that cannot be read is more often a camera's, whose reader then says what is wrong.
  return readPoints(bytes, options).then(
    Boolean,
    (error: MarrowError) => error.code === "bad-keypoints",
  );
}

/** What a file holds, and what was detected in it: any that `open` reads, an npz, an npy or a camera record. */
export async function inspect(file: FileContent, options: InspectOptions = {}): Promise<Summary> {
  const { clip, ...opening } = known(options, { ...OPEN_OPTIONS, clip: 1 });
  const [bytes, fileName] = [await bytesOf(file), fileNameOf(file, opening.fileName)];
  const { kind } = await identify(bytes, { fileName });
  if (kind === "json" && !(await holdsPoints(bytes, opening))) return summariseCamera(bytes);
  const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b && kind !== "other" && kind !== "pickle";
  const isNpy = !isZip && (kind === "npy" || kind === "keypoints") && !isPickledArray(bytes);
  const arrays = isNpy
    ? picked(readNpy(bytes), { dtype: 1, shape: 1 })
    : isZip && { members: listNpz(bytes) };
  try {
    return {
      ...summariseContents(await readContents(bytes, { ...opening, fileName }, true), clip),
      ...arrays,
    };
  } catch (error) {
    const code = error instanceof MarrowError && error.code;
    if (!arrays || (code !== "unknown-motion" && code !== "bad-keypoints")) throw error;
    // Arrays that look like points get the reason why they are no motion.
    const isNearMiss = kind === "keypoints" || code === "bad-keypoints";
    const warnings = isNearMiss ? [{ code, message: (error as MarrowError).message }] : [];
    return { format: isNpy ? "npy" : "npz", ...arrays, warnings };
  }
}
