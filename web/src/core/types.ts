export type FloatArray = Float32Array | Float64Array;
export type Vec3 = [x: number, y: number, z: number];

/** CozyClay's form of a motion, on its 27-joint skeleton, in metres. */
export interface Take {
  frames: number;
  fps: number;
  /** frames × 27 local row-major 3×3 matrices. */
  rotMats: Float32Array;
  /** frames × 3. */
  rootPos: Float32Array;
  /** frames × 27 × 3, in world space. */
  posedJoints: Float32Array;
  /** The performer's size against cskel27's. Playback scales the character by it. */
  personScale?: number;
  /** 27 factors: the performer's bone lengths against cskel27's. */
  boneScale?: Float32Array;
  /** The x and z that `placeTake` moved it by. Anchoring keeps them; a file has no place for them. */
  anchorOffset?: [x: number, z: number];
}

/** Scale about the origin, then yaw about +Y, then an offset in metres. */
export interface Placement {
  scale?: number;
  yawDeg?: number;
  offsetX?: number;
  offsetY?: number;
  offsetZ?: number;
}

/** One flag a frame for each foot. */
export interface FootTracks {
  left: Uint8Array;
  right: Uint8Array;
}

/** How often a stage acted, and its largest move. */
export interface Corrections {
  count: number;
  maxMetres: number;
}

/** Where a measure is largest. */
export interface WorstFrame {
  frame: number;
  metres: number;
}

/** What clean-up changed. Lengths are as on a body with cskel27's legs. */
export interface CleanupReport {
  /** Frames of impossible root spin that were replaced. */
  spinFrames: number;
  filteredJoints: number;
  /** The largest move that put the soles back at the source's height. */
  reseatMaxMetres: number;
  /** The largest move that took the ground line out. */
  levelMaxMetres: number;
  /** Stretches that kept their air. */
  jumps: { firstFrame: number; frameCount: number }[];
  /** Frames of a hidden foot that were taken as contact. */
  bridgedFrames: number;
  footLocks: Corrections;
  /** How far the whole take then rose to stand on zero. */
  floorShiftMetres: number;
  legLifts: Corrections;
  bodyLifts: Corrections;
  /**
   * The whole body's largest `shift`, and what is left: the `depth` under the floor, the `gap` under
   * a part that rests on it, a held part's `slide` in a second, and an arm's `overlap` with the body.
   */
  worst: Record<"shift" | "depth" | "gap" | "slide" | "overlap", WorstFrame>;
}

/** What every conversion says beside its result. */
export interface CleanupResult {
  /** The foot is on the floor, though it may pivot or drag. */
  stance: FootTracks;
  /** The foot also stays in one spot. */
  contact: FootTracks;
  report: CleanupReport;
}

/** A mesh bound to bones, in its bind pose. */
export interface SkinnedMesh {
  /** vertices × 3. */
  positions: Float32Array;
  normals?: Float32Array | undefined;
  /** triangles × 3. */
  faces?: Uint32Array | undefined;
  /** Bones for each vertex: any number from 1. */
  influences: number;
  /** vertices × influences. */
  skinIndices: Uint8Array | Uint16Array | Uint32Array | Int32Array;
  skinWeights: Float32Array;
  /** vertices × 2, with v = 0 at the top of the image. */
  uvs?: Float32Array | undefined;
  /** vertices × 3, linear. */
  colours?: Float32Array | undefined;
}

/** An axis-aligned box. */
export interface Box {
  min: Vec3;
  max: Vec3;
}

export interface BoxContact {
  /** Of the nearest point: its distance outside, or minus its depth inside. */
  minSignedDistance: number;
  closestIndex: number;
  /** Points on the surface count. */
  insideCount: number;
  count: number;
}

/** A `BoxContact` for each frame. */
export interface TakeContact {
  minSignedDistance: Float64Array;
  closestIndex: Int32Array;
  insideCount: Uint32Array;
}

/** A cube that stands on the floor at (x, z), turned `rot` degrees about +Y. Sizes are metres. */
export interface SceneBox {
  x: number;
  z: number;
  rot: number;
  sx: number;
  sy: number;
  sz: number;
}

/** The few vertices that stand out on a character, each at rest in the frame of its first bone. */
export interface Outline extends SkinnedMesh {
  /** Those from here on are of parts that are wholly on one bone, as props are. */
  firstRigid: number;
}
