import type { Warning } from "../core/error.js";
import type { ConversionOptions } from "../core/retarget.js";

export type Gender = "female" | "male" | "neutral";

export type BodyFamily = "smplx" | "smplh" | "smpl" | "soma";

/** Where SMPL-X's first 22 joints rest: on Kimodo's skeleton, or where its regressor puts them. */
export type RestJoints = "kimodo" | "model";

export interface BodyShape {
  /** Missing ones are zero, and surplus ones are dropped. */
  betas?: ArrayLike<number> | undefined;
  /** SMPL-X's. */
  expression?: ArrayLike<number> | undefined;
  /** By default, whichever the motion was made on. */
  restJoints?: RestJoints | undefined;
}

/** These win over the motion's own. Each is axis-angle, for one frame or for every frame. */
export interface HandsAndFace {
  /** 30 × 3, the left hand first. */
  hands?: ArrayLike<number> | undefined;
  jaw?: ArrayLike<number> | undefined;
  /** 2 × 3, the left eye first. */
  eyes?: ArrayLike<number> | undefined;
  /** frames × any number of coefficients up to `expressionCount`. */
  expressions?: ArrayLike<number> | undefined;
}

/** Of the options of `retarget`, `upAxis`, `facing` and `fps` always count, in the file's own axes. */
export interface BindOptions extends ConversionOptions, HandsAndFace {}

export interface RotationOptions extends HandsAndFace {
  /** The rotations are in the world's frame, not in their parents'. */
  global?: boolean | undefined;
  /** Use SMPL-X's rotations past the 22nd, which Kimodo replaces with relaxed ones. */
  keepHandsAndFace?: boolean | undefined;
  /** 30 by default. */
  fps?: number | undefined;
}

/** A motion on all of one body's joints, in metres with +Y up. */
export interface BodyMotion {
  frameCount: number;
  /** Seconds. */
  frameTime: number;
  /** frames × joints × xyzw, each in its parent's frame. */
  rotations: Float64Array;
  /** frames × 3 for the root or, with bones of its own, frames × joints × 3. */
  translations: Float64Array;
  restJoints: RestJoints;
  /** In place of the body's. */
  betas?: Float64Array | undefined;
  /** vertices × 3, in place of the model's template. */
  restVertices?: Float64Array | undefined;
  /** frames × coefficients, in place of the body's. */
  expressions?: Float64Array | undefined;
  warnings: Warning[];
}

export interface FramesOptions {
  /** 0 by default. */
  start?: number | undefined;
  /** The frame after the last; by default `frameCount`. */
  end?: number | undefined;
  /** frames × vertices × 3. */
  out?: Float32Array | undefined;
  /** frames × joints × 3. */
  jointsOut?: Float32Array | undefined;
}

/** Which of several models to take. A `Motion` can be given as it is. */
export interface BodyPreference {
  skeleton?: string | undefined;
  gender?: string | undefined;
}
