// The four types that everything passes through. docs/concepts.md explains them.
import type { NdArray } from "./raw-array.js";
import type { BoneMap } from "./roles.js";
import type { Outline, SkinnedMesh } from "./types.js";

/** A forest of joints, and how each rests in its parent's frame. */
export interface Skeleton {
  jointNames: string[];
  /** Each joint's parent, which comes before it, or -1. */
  parents: Int32Array;
  /** joints × 3: translations at rest. */
  offsets: Float64Array;
  /** joints × xyzw. Absent where no joint is turned at rest, as in BVH. */
  restRotations?: Float64Array | undefined;
  /** joints × 3. Absent where no joint is scaled at rest. */
  restScales?: Float64Array | undefined;
  /** End sites are the tips of chains. They are not joints. */
  endSiteParents: Int32Array;
  endSiteOffsets: Float64Array;
}

export type Axis = "+X" | "+Y" | "+Z" | "-X" | "-Y" | "-Z";
export type Unit = "m" | "dm" | "cm" | "mm" | "in" | "ft" | "cmu";

/** What a clip's numbers mean, as far as that is known. The rest is detected. */
export interface ClipSpace {
  /** A name, or metres for one unit. */
  units?: Unit | number | undefined;
  upAxis?: Axis | undefined;
  /** The clip's axis that becomes +Z. */
  facing?: Axis | undefined;
  /** Along the up axis, in the clip's units: where the ball of a planted foot is. */
  floorHeight?: number | undefined;
}

/** A weight for each frame. */
export interface MorphTrack {
  /** The mesh that has this morph target. Without one, it is a VRM expression. */
  mesh?: string | undefined;
  name: string;
  weights: Float64Array;
}

export interface Marker {
  name: string;
  /** Seconds. */
  time: number;
}

export type MotionSkeleton =
  "cskel27" | "smplx22" | "smplx" | "smplh" | "smpl" | "somaskel30" | "somaskel77" | "g1skel34";

/** What an npz of motion says besides the pose. A body model needs it. */
export interface BodyParameters {
  skeleton?: MotionSkeleton;
  /** The performer's shape. Its hands and face are joints of the clip. */
  betas?: Float64Array;
  gender?: "female" | "male" | "neutral";
  /** vertices × 3: the performer's own `v_template`, in place of the model's. */
  restVertices?: Float64Array;
  /** frames × coefficients. */
  expressions?: Float64Array;
  /** Kimodo wrote it, so it was made on Kimodo's joints, whatever its betas. */
  fromKimodo?: boolean;
  /** Of an AMASS file: the row-major 3×3 rotation that took its own axes to the clip's. */
  turn?: ArrayLike<number>;
}

/** A skeleton in motion, in its source's own units and axes. */
export interface Clip extends Skeleton {
  name?: string | undefined;
  frameCount: number;
  /** Seconds. */
  frameTime: number;
  /** frames × joints × xyzw, each in its parent's frame, in place of the rest rotation. */
  rotations: Float64Array;
  /** The joints that leave their offset, ascending. */
  translatedJoints: Int32Array;
  /** frames × translatedJoints × 3, in place of those joints' offsets. */
  translations: Float64Array;
  /** The joints that leave their rest scale, ascending. */
  scaledJoints?: Int32Array | undefined;
  /** frames × scaledJoints × 3. */
  scales?: Float64Array | undefined;
  morphTracks?: MorphTrack[] | undefined;
  /** frames × 2: where the eyes look, in degrees to the character's left and downward. */
  gaze?: Float64Array | undefined;
  markers?: Marker[] | undefined;
  space?: ClipSpace | undefined;
  /** The roles that are known. The rest are detected. */
  boneMap?: BoneMap | undefined;
  /** Whose skeleton it is on: a performer's, by default; a modelled character's; or one that `retarget` put it on. */
  origin?: "capture" | "character" | "retargeted" | undefined;
  /** It came from a scene, and is saved where it is there, instead of being stood on the floor. */
  isPlaced?: boolean | undefined;
  body?: BodyParameters | undefined;
}

/** A clip, or a result that holds one, such as that of `retarget` or `readMotion`. */
export type ClipSource = Clip | { clip: Clip };

/** A character's skeleton. Matrices are column-major 4×4, as in three.js. */
export interface RetargetTarget {
  boneNames: string[];
  /** Each bone's parent, which comes before it, or -1. */
  boneParents: Int32Array;
  /** Each bone at rest in its parent's frame, in rig units. */
  restMatrices: Float64Array;
  /** Metres for one rig unit. */
  rootScale?: number | undefined;
  /** The lowest y of the body at rest, in rig units. */
  soleHeight?: number | undefined;
  /**
   * For each bone, the least and the greatest xyz of the vertices that it mainly moves, in its own
   * frame. The least is the greater where it moves none. Detection goes by them.
   */
  boneBoxes?: Float64Array | undefined;
  /** What clean-up keeps out of the floor. A character's is taken from its mesh. */
  outline?: Outline | undefined;
  /** The roles that are known, as from a VRM's table. The rest are detected. */
  boneMap?: BoneMap | undefined;
  /** Bones of the spine or neck that must stay at rest. */
  stillBones?: ArrayLike<number> | undefined;
}

/** The stretch of a character's merged mesh that was once a mesh of its own. */
export interface MeshPart {
  name: string;
  firstVertex: number;
  vertexCount: number;
  firstFace: number;
  faceCount: number;
  /** The bone that is this mesh's own node, where a scene had one. */
  bone?: number | undefined;
}

/** The vertices that one of a part's morph targets moves, at full weight. */
export interface Morph {
  part: number;
  name: string;
  restWeight: number;
  /** Of the merged mesh, ascending. */
  vertices: Uint32Array;
  /** xyz for each, in metres. */
  offsets: Float32Array;
}

export type Wrap = "repeat" | "clamp" | "mirror";

export interface Material {
  name: string;
  /** Linear red, green, blue and opacity. */
  colour: [number, number, number, number];
  /** The bytes of a PNG or JPEG file. */
  colourMap?: Uint8Array | undefined;
  /** Whether the colour map's alpha is opacity. */
  isMapTranslucent?: boolean | undefined;
  normalMap?: Uint8Array | undefined;
  /** Linear red, green and blue. */
  emission?: [number, number, number] | undefined;
  emissionMap?: Uint8Array | undefined;
  roughness?: number | undefined;
  metalness?: number | undefined;
  /** These four are for the rasteriser, which leaves out what is less opaque than this: 0.5 by default. */
  alphaCutoff?: number | undefined;
  isOneSided?: boolean | undefined;
  /** Of the colour map, along u and v. It repeats by default. */
  wraps?: [Wrap, Wrap] | undefined;
  /** The colour map is enlarged without smoothing. */
  isPixelated?: boolean | undefined;
}

/** A skinned body in its bind pose. */
export interface Character extends RetargetTarget {
  rootScale: number;
  /** From the mesh's metres to each bone's frame. */
  bindInverses: Float64Array;
  /** All meshes merged, in metres. */
  mesh: SkinnedMesh;
  parts: MeshPart[];
  morphs?: Morph[] | undefined;
  /** A VRM's expressions by name, each as weights of `morphs`. */
  expressions?: Record<string, { morph: number; weight: number }[]> | undefined;
  /** A glTF's stay in its container, until `withMaterials`. */
  materials?: Material[] | undefined;
  /** Each face's index among `materials`. */
  faceMaterials?: Uint32Array | undefined;
  /** Of an FBX: its first bones as the file was saved, which may be in any pose. */
  savedPose?: Skeleton | undefined;
  /** Of an FBX: its takes that are more than a pose. They are saved with it, as a glTF's animations are. */
  ownClips?: Clip[] | undefined;
  /** A rig archive's own posing tables. Without them, posing follows from the bones. */
  posing?: Record<string, NdArray>;
}

/** Every bone's transform in its parent's frame, and every morph's weight, at one moment. */
export interface Pose {
  translations: Float32Array;
  /** xyzw. */
  rotations: Float32Array;
  scales: Float32Array;
  morphWeights: Float32Array;
}
