import * as check from "../../core/checks.js";
import { MarrowError } from "../../core/error.js";
import { MAX_MAGNITUDE } from "../../core/limits.js";
import type { BodyPlan, PlanJoint } from "../types.js";
import * as field from "./fields.js";
import type { RawLimb, RawNotes } from "./native.js";
import type { KeypointFit } from "./types.js";

/** What the `x-` keys of a recording's plan say. Any other plan is taken as it stands. */

const IDENTITY = { rot: [1, 0, 0, 0, 1, 0, 0, 0, 1], scale: 1, trans: [0, 0, 0] };
const ROTATION_TOLERANCE = 1e-4;

export const isFlyPlan = (plan: BodyPlan): boolean => plan["x-deeperfly"] !== undefined;

/** The name of the point that a joint tracks, if any. */
export function trackedPoint(joint: PlanJoint): string | undefined {
  const point = joint["x-deeperfly-point"];
  if (point === undefined) return joint.name;
  return point === null ? undefined : field.text(point, `x-deeperfly-point of ${joint.name}`);
}

/** The leg or chain that a joint belongs to, or "". */
export function limbOf(joint: PlanJoint): string {
  const limb = joint["x-deeperfly-branch"];
  return typeof limb === "string" ? limb : "";
}

function isRotation(m: number[]): boolean {
  const [x, y, z] = [0, 3, 6].map((at) => m.slice(at, at + 3));
  const cross = [1, 2, 0].map((i) => x[i] * y[(i + 1) % 3] - x[(i + 1) % 3] * y[i]);
  const errors = [
    ...[x, y, z].map((row) => Math.hypot(...row) - 1),
    ...cross.map((c, i) => c - z[i]),
  ];
  return errors.every((error) => Math.abs(error) <= ROTATION_TOLERANCE);
}

function readPlacing(value: unknown): Pick<RawNotes, "rotation" | "scale" | "translation"> {
  const { rot, scale, trans } = field.table(value, "body_sim");
  const rotation = field.matrix(rot, "body_sim.rot");
  if (!isRotation(rotation)) throw new MarrowError("bad-argument", "body_sim.rot is no rotation.");
  return {
    rotation,
    scale: check.within(scale, "body_sim.scale", 1 / MAX_MAGNITUDE, MAX_MAGNITUDE),
    translation: field.vector(trans, "body_sim.trans"),
  };
}

function readLimbs(plan: BodyPlan, jointPoints: number[]): RawLimb[] {
  const limbs = new Map<string, RawLimb>();
  let dof = 0;
  for (const [j, joint] of plan.joints.entries()) {
    const limb = limbs.get(limbOf(joint)) ?? { points: [], dofs: [], isPlaced: true };
    limbs.set(limbOf(joint), limb);
    limb.dofs.push(...joint.dofs.map(() => dof++));
    // A base marker lies on the pivot, so it tells nothing of the angles.
    if (jointPoints[j] >= 0 && !joint["x-deeperfly-base"]) limb.points.push(jointPoints[j]);
    if (joint["x-marrow-unplaced"]) limb.isPlaced = false;
  }
  limbs.delete("");
  return [...limbs.values()];
}

/** `pointNames` are those of the fit. */
export function readNotes(
  plan: BodyPlan,
  pointNames: readonly string[],
): RawNotes & Pick<KeypointFit, "chainScales" | "chainOffsets"> {
  const notes = field.table(plan["x-deeperfly"] ?? {}, "x-deeperfly");
  const indices = new Map(pointNames.map((name, i) => [name, i]));
  const jointPoints = plan.joints.map((joint) => indices.get(trackedPoint(joint)!) ?? -1);
  const scales = field.entries(notes.chain_scales ?? {}, "chain_scales", check.positive);
  const shifts = field.entries(notes.chain_offsets ?? {}, "chain_offsets", field.vector);
  return {
    ...readPlacing(notes.body_sim ?? IDENTITY),
    jointPoints,
    limbs: readLimbs(plan, jointPoints),
    approximatePoints: jointPoints.filter(
      (p, j) => p >= 0 && plan.joints[j]["x-marrow-approximate"],
    ),
    chainScales: Object.fromEntries(scales),
    chainOffsets: Object.fromEntries(shifts),
  };
}
