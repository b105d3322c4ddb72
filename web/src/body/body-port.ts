import * as check from "../core/checks.js";
import { bodies, type BodyDescription, type BodyViews } from "./native.js";
import type { BodyMotion, BodyShape, Gender, RestJoints } from "./types.js";

export const REST_JOINTS = ["kimodo", "model"] as const;

/** `subarray` would allocate on every frame. */
function copy(
  from: ArrayLike<number>,
  first: number,
  count: number,
  to: Float32Array | Float64Array,
  at = 0,
): void {
  for (let i = 0; i < count; i++) to[at + i] = from[first + i];
}

/** Moves shapes and frames into a body and results out of it, through views that it keeps. */
export class BodyPort {
  /** The body's own, checked. */
  shape: BodyShape = {};
  #views: BodyViews | undefined;
  #restVertices: Float64Array | undefined;

  constructor(
    readonly body: BodyDescription,
    readonly gender: Gender | undefined,
  ) {}

  views(address: number): BodyViews {
    // Memory growth empties them, even while they are being made.
    while (!this.#views?.frames[0].vertices.length) this.#views = bodies.api.bodyViews(address);
    return this.#views;
  }

  /** Allocates nothing. Returns the frame count. */
  checkMotion(motion: BodyMotion): number {
    const frames = check.integer(motion.frameCount, "motion.frameCount", 1);
    const joints = this.body.parents.length;
    check.numbers(motion.rotations, "motion.rotations", frames * joints * 4);
    const tracks = motion.translations?.length === frames * joints * 3 ? joints : 1;
    check.numbers(motion.translations, "motion.translations", frames * tracks * 3);
    check.choice(motion.restJoints, "motion.restJoints", REST_JOINTS);
    if (motion.betas !== undefined) check.rows(motion.betas, "motion.betas", 1);
    if (motion.expressions !== undefined) this.checkExpressions(motion.expressions, frames);
    return frames;
  }

  checkExpressions(expressions: ArrayLike<number>, frames: number): void {
    const most = this.body.expressionCount;
    if (check.rows(expressions, "expressions", frames) <= most) return;
    check.refuse("expressions", `at most ${most} numbers a frame on this body`, expressions);
  }

  /** Gives the body a motion's shape at a frame, or its own where the motion has none. */
  reshape(address: number, restJoints: RestJoints, motion?: Partial<BodyMotion>, frame = 0): void {
    const restVertices = motion?.restVertices;
    if (restVertices !== this.#restVertices) {
      check.rows(restVertices ?? [], "motion.restVertices", 3);
      bodies.api.setTemplate(address, restVertices ?? []);
      this.#restVertices = restVertices;
    }
    const { coefficients } = this.views(address);
    const { betaCount } = this.body;
    const { betas, expression } = this.shape;
    coefficients.fill(0);
    if (motion?.betas)
      copy(motion.betas, 0, Math.min(motion.betas.length, betaCount), coefficients);
    // As in Kimodo, a longer beta.npy runs on into the expression.
    else if (betas) copy(betas, 0, Math.min(betas.length, coefficients.length), coefficients);
    const face = motion?.expressions ?? expression;
    if (face) {
      const width = face.length / (motion?.expressions ? (motion.frameCount ?? 1) : 1);
      coefficients.fill(0, betaCount);
      copy(face, motion?.expressions ? frame * width : 0, width, coefficients, betaCount);
    }
    bodies.api.shapeBody(address, (this.shape.restJoints ?? restJoints) === "kimodo");
  }

  /** Poses as many frames from `first` as fit a block, up to `most`. Returns how many. */
  pose(address: number, motion: BodyMotion, first: number, most: number, normals = false): number {
    this.reshape(address, motion.restJoints, motion, first);
    const views = this.views(address);
    // A block has one shape.
    const count = motion.expressions ? 1 : Math.min(most, views.frames.length);
    const turns = this.body.parents.length * 4;
    const moves = motion.translations.length / motion.frameCount;
    copy(motion.rotations, first * turns, count * turns, views.rotations);
    copy(motion.translations, first * moves, count * moves, views.translations);
    bodies.api.poseBody(address, count, moves / 3, normals);
    return count;
  }
}
