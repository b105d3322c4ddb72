import type { Bytes } from "../core/checks.js";
import type { Warning } from "../core/error.js";
import type { Clip } from "../core/model.js";
import type { Vec3 } from "../core/types.js";

/** Keys that begin `x-` are kept, and mean nothing to the solver. */
type Extensible = Record<`x-${string}`, unknown>;

/** Values are radians for a hinge, and the plan's units for a slide. */
export interface PlanDof extends Extensible {
  name?: string;
  type: "hinge" | "slide";
  axis: Vec3;
  neutral: number;
  limits?: [lowest: number, highest: number] | null;
  /** Scales its pull towards neutral. */
  weight_scaler?: number;
}

/** Every joint is a keypoint, which its own DOFs do not move. */
export interface PlanJoint extends Extensible {
  name: string;
  parent: string | null;
  offset_pos: Vec3;
  offset_quat: [w: number, x: number, y: number, z: number];
  dofs: PlanDof[];
  /** Scales its observations. */
  weight_scaler?: number;
}

/** A kinematic tree, in the shape of QuickIK's JSON. */
export interface BodyPlan extends Extensible {
  fixed_base?: boolean;
  joints: PlanJoint[];
}

/** A plan, or its JSON as text or bytes. */
export type PlanSource = BodyPlan | string | Bytes;

export interface PlanNames {
  jointNames: string[];
  /** One for each DOF, in the order of a pose's angles. */
  angleNames: string[];
}

/** One pose or many. */
export interface Poses {
  /** frames × DOFs. */
  angles: ArrayLike<number>;
  /** frames × 3. The origin by default. */
  rootPositions?: ArrayLike<number> | undefined;
  /** frames × xyzw. No rotation by default. */
  rootRotations?: ArrayLike<number> | undefined;
}

/** One frame or many. A point with a NaN, or with a weight that is not above zero, is missing. */
export interface Keypoints {
  /** The joint of each keypoint, or null to leave it out. By default, every joint in order. */
  names?: readonly (string | null)[] | undefined;
  /** frames × keypoints × 3. */
  points?: ArrayLike<number> | undefined;
  /** frames × keypoints. All 1 by default. */
  weights?: ArrayLike<number> | undefined;
  /** frames × keypoints × 2, as the solver's camera sees them. */
  imagePoints?: ArrayLike<number> | undefined;
  imageWeights?: ArrayLike<number> | undefined;
}

/** Takes x to c = rotation · x + translation, and that to (fx c.x / c.z + cx, fy c.y / c.z + cy). */
export interface PinholeCamera {
  fx: number;
  fy: number;
  cx: number;
  cy: number;
  /** Row-major 3×3. The identity by default. */
  rotation?: ArrayLike<number> | undefined;
  translation?: ArrayLike<number> | undefined;
}

export type SolverMode = "quickik" | "adaptive";

export interface SolverOptions {
  /** `adaptive`, the default, converges. `quickik` repeats QuickIK's results, which may oscillate. */
  mode?: SolverMode | undefined;
  /** 100 by default for each of the adaptive mode's stages, and 10 in the `quickik` mode. */
  maxIterations?: number | undefined;
  /** 1e-6 by default. */
  damping?: number | undefined;
  /** The pull of every DOF towards its neutral. 1e-3 by default, as both tolerances are. */
  neutralWeight?: number | undefined;
  positionTolerance?: number | undefined;
  angleTolerance?: number | undefined;
  /** What sees the image points. Without one they are the body's x and y. */
  camera?: PinholeCamera | undefined;
}

/** Solved frames. Joints and angles are in the plan's order. */
export interface Fit extends Poses {
  frameCount: number;
  angles: Float64Array;
  rootPositions: Float64Array;
  rootRotations: Float64Array;
  /** frames × joints × 3: the fitted keypoints. */
  positions: Float64Array;
  /** frames × joints: each one's distance from its 3D point, and NaN where that is missing. */
  residuals: Float64Array;
  /** The same in the image, where there are image points. */
  imageResiduals?: Float64Array;
  /** For each frame, the weighted sum of squares that the solver minimises. */
  objectives: Float64Array;
  iterations: Uint32Array;
  /** 1 for a frame whose last step was within the tolerances. */
  converged: Uint8Array;
}

export interface SkeletonFit {
  /** The skeleton's joints, in the keypoints' units and axes. Bones keep one length throughout. */
  clip: Clip;
  /** frames × joints: each one's distance from its keypoint, and NaN where that is missing. */
  residuals: Float64Array;
  /** The factor from the skeleton's size to the clip's. */
  scale: number;
  /** The frames in which left and right were put back, and those in which a point was left out. */
  swappedFrames: Uint32Array;
  outlierFrames: Uint32Array;
  warnings: Warning[];
}

/** A person's 3D points, in any layout. */
export interface PersonKeypoints {
  frameCount: number;
  /** frames × points × 3. NaN is a missing point. */
  points: ArrayLike<number>;
  /** Such as `left_shoulder` or `RKnee`. Without them, the layout is told from the bones. */
  names?: readonly string[] | undefined;
  /** frames × points: confidences from 0 to 1. */
  weights?: ArrayLike<number> | undefined;
}

export interface PersonFit extends Omit<SkeletonFit, "clip" | "scale"> {
  /** On SMPL's joints, at the person's size. */
  clip: Clip;
  /** Absent where the points were known by their names. */
  layout?: string;
  /** frames × joints × 3: each joint's keypoint in the clip's axes, or NaN. */
  jointPoints: Float64Array;
}
