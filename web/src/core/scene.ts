// From a scene graph, glTF's or three.js's, to the model.
import { checkedBones, fromRawCharacter } from "./checked.js";
import type { Character, Clip, MorphTrack, RetargetTarget, Skeleton } from "./model.js";
import { core } from "./native.js";
import type { RawTrack } from "./raw-types.js";

type In = ArrayLike<number>;

/** The joints that a mesh is bound to, and where the mesh's own node is. */
export interface SkinBinding {
  joints: In;
  bindInverses: In;
  meshParent: number;
  meshLocal: In;
}

export interface SceneMesh {
  name: string;
  positions: In;
  normals?: In | undefined;
  uvs?: In | undefined;
  /** Row-major 3×3, on (u, v, 1). */
  uvTransform?: In | undefined;
  colours?: In | undefined;
  /** Each has one of glTF's modes. Without indices, the vertices are taken in order. */
  faceRuns: { mode: number; indices: In | undefined; material?: number | undefined }[];
  influences: number;
  /** They count in `nodes`. */
  skinIndices: In;
  skinWeights: In;
  nodes: In;
  bindInverses: In;
  morphs: { name: string; restWeight: number; offsets: In | undefined }[];
  ownNode?: number | undefined;
  /** It and the mesh before it are one part. */
  continuesPart?: boolean;
  /** It has no say in where the soles are. */
  isScenery?: boolean;
}

export const TRIANGLES = 4;

/** For a mesh that rides on one node. */
export function rigidSkin(
  vertices: number,
  node: number,
  placement: In,
): Pick<SceneMesh, "influences" | "skinIndices" | "skinWeights" | "nodes" | "bindInverses"> {
  const skinWeights = new Uint8Array(vertices).fill(1);
  return {
    influences: 1,
    skinIndices: new Uint8Array(vertices),
    skinWeights,
    nodes: [node],
    bindInverses: placement,
  };
}

/** The skeleton as its skins were bound, however it stands. `otherSpaces` are 4×4 matrices. */
export function inBindPose(
  skeleton: Skeleton,
  skins: SkinBinding[],
  otherSpaces: In = [],
): Skeleton {
  return skins.length > 0 ? core.api.bindPose(skeleton, skins, otherSpaces) : skeleton;
}

export function assembleCharacter(
  skeleton: Skeleton,
  meshes: SceneMesh[],
  options: { rootScale: number; guessesCentimetres: boolean; mergesTwins: boolean },
): Character {
  return fromRawCharacter(core.api.assembleCharacter(skeleton, meshes, options));
}

export function bonesOf(skeleton: Skeleton): RetargetTarget {
  const restMatrices = core.api.restMatrices(skeleton).locals;
  return { boneNames: skeleton.jointNames, boneParents: skeleton.parents, restMatrices };
}

export function skeletonOf(bones: RetargetTarget): Skeleton {
  return core.api.skeletonOfBones(checkedBones(bones, "character"));
}

/** Keyframes of a scene's nodes and morphs. */
export interface Keyframes {
  tracks: RawTrack[];
  /** What the weight tracks drive. */
  morphs: Omit<MorphTrack, "weights">[];
  /** The rotation of a VRM animation's gaze. */
  gaze?: RawTrack | undefined;
  duration: number;
}

/** Samples keyframes into a clip that rests as `rest`. What they do not drive stays as in `standing`. */
export function bakeClip(keys: Keyframes, standing: Skeleton, rest: Skeleton, fps?: number): Clip {
  const { tracks, morphs, gaze, duration } = keys;
  const { clip, weights } = core.api.bakeClip({ tracks }, standing, rest, {
    duration,
    fps,
    morphCount: morphs.length,
  });
  const morphTracks = morphs
    .map((morph, i) => ({ ...morph, weights: weights[i] }))
    .filter((track) => track.weights.length > 0);
  if (morphTracks.length > 0) clip.morphTracks = morphTracks;
  if (!gaze) return clip;
  const eye = { jointNames: ["gaze"], parents: [-1], offsets: [0, 0, 0] };
  const timing = { duration, fps: 1 / clip.frameTime, morphCount: 0 };
  const { rotations } = core.api.bakeClip(
    { tracks: [{ ...gaze, node: 0 }] },
    eye,
    eye,
    timing,
  ).clip;
  return { ...clip, gaze: core.api.gazeFromRotations(rotations) };
}

/** Some joints of a clip, ascending, with the world's axes. `factors` scale x, y and z, alike but for sign. */
export function selectJoints(clip: Clip, joints: number[], [x, y, z]: number[]): Clip {
  return core.api.selectJoints(clip, joints, [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1]);
}
