import * as check from "../core/checks.js";
import type { Warning } from "../core/error.js";
import { addressOf, Handle } from "../core/handle.js";
import { known, withoutSlips } from "../core/options.js";
import { checkedKeypoints, jointIndex, type JointIndex } from "./keypoints.js";
import { ik } from "./native.js";
import { checkedOptions, finiteNumbers } from "./options.js";
import { describePlan, planFile } from "./plan.js";
import type { Fit, Keypoints, PlanSource, Poses, SolverOptions } from "./types.js";

export interface SolveOptions {
  /** False starts every frame from the solver's present pose, and leaves that as it is. */
  warmStart?: boolean | undefined;
}

/** Fits a body plan to keypoints. It keeps the pose from which the next frame starts. */
export class Solver extends Handle {
  readonly jointNames: readonly string[];
  readonly angleNames: readonly string[];
  /** Of keys in the plan that were not read. */
  readonly warnings: Warning[];
  readonly #index: JointIndex;
  readonly #dofs: number;

  constructor(plan: PlanSource, options: SolverOptions = {}) {
    const file = planFile(plan);
    const { jointNames, angleNames, warnings } = describePlan(file);
    super(ik.api, ik.api.createSolver(file, checkedOptions(options)));
    this.jointNames = jointNames;
    this.angleNames = angleNames;
    this.warnings = warnings;
    this.#index = jointIndex(jointNames);
    this.#dofs = angleNames.length;
  }

  /** Solves each frame from the one before, so a sequence gives the same in pieces as whole. */
  solve(keypoints: Keypoints, options: SolveOptions = {}): Fit {
    const { warmStart = true } = known(options, { warmStart: 1 });
    const checked = checkedKeypoints(keypoints, this.#index);
    return ik.api.solve(addressOf(this), checked, Boolean(warmStart));
  }

  /** Sets the pose: by default every DOF at neutral, and the root at the origin. */
  reset(pose?: Poses): void {
    const checked = pose === undefined ? undefined : checkedStart(pose, this.#dofs);
    ik.api.resetSolver(addressOf(this), checked);
  }

  /**
   * Moves and turns a free root onto the first frame that has 3D points, for a body that may face
   * any way. False when there is no such frame, or the base is fixed.
   */
  alignRoot(keypoints: Keypoints): boolean {
    const checked = checkedKeypoints(keypoints, this.#index);
    return ik.api.alignSolver(addressOf(this), checked);
  }
}

function checkedStart(pose: Poses, dofs: number): object {
  const {
    angles,
    rootPositions = [0, 0, 0],
    rootRotations = [0, 0, 0, 1],
  } = withoutSlips(pose, ["rootPositions", "rootRotations"], "pose");
  const rotation = finiteNumbers(rootRotations, "rootRotations", 4);
  if (Math.hypot(...rotation) < 1e-9) check.refuse("rootRotations", "a rotation", "zero");
  return {
    frameCount: 1,
    angles: finiteNumbers(angles, "angles", dofs),
    rootPositions: finiteNumbers(rootPositions, "rootPositions", 3),
    rootRotations: rotation,
  };
}
