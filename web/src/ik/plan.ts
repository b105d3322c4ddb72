import * as check from "../core/checks.js";
import { MarrowError, messageOf, type Warning } from "../core/error.js";
import { slipFor, withoutSlips } from "../core/options.js";
import { listed } from "./fly/fields.js";
import { ik, type PlanFile } from "./native.js";
import type { BodyPlan, PlanNames, PlanSource, Poses } from "./types.js";

/** JSON has no infinity, so an open limit is written as the largest float. */
const OPEN_LIMIT = 3.4028234663852886e38;

function jsonValue(_key: string, value: unknown): unknown {
  if (value === Infinity || value === -Infinity) return Math.sign(value) * OPEN_LIMIT;
  if (Number.isNaN(value)) return "NaN";
  return check.typedArrayName(value) ? Array.from(value as Float64Array) : value;
}

export function planFile(plan: PlanSource): PlanFile {
  if (typeof plan === "string") return plan;
  if (ArrayBuffer.isView(plan) || "byteLength" in check.object(plan, "plan")) {
    return check.bytes(plan, "plan");
  }
  try {
    return JSON.stringify(plan, jsonValue);
  } catch (cause) {
    throw new MarrowError("bad-plan", `the body plan is not JSON: ${messageOf(cause)}`, { cause });
  }
}

/** Checks a plan, and returns it with unit axes and quaternions. */
export function readBodyPlan(plan: PlanSource): BodyPlan {
  return JSON.parse(writeBodyPlan(plan)) as BodyPlan;
}

/** A checked plan as QuickIK's JSON. */
export function writeBodyPlan(plan: PlanSource): string {
  const file = planFile(plan);
  describePlan(file);
  return ik.api.rewritePlan(file);
}

/** A plan may carry other tools' keys, so only a slip for one of ours is refused. */
export function describePlan(plan: PlanSource): PlanNames & { warnings: Warning[] } {
  const { unknownKeys, ...names } = ik.api.describePlan(planFile(plan));
  for (const { key, place, absent } of unknownKeys) {
    const meant = slipFor(key, absent);
    if (!meant) continue;
    const message = `${place} has the unknown key ${check.describe(key)}. Did you mean ${meant}?`;
    throw new MarrowError("bad-plan", message);
  }
  const keys = [...new Set(unknownKeys.map(({ key }) => check.describe(key)))];
  const message = `these keys of the body plan are not read: ${listed(keys)}. Keys that begin with "x-" are kept.`;
  return { ...names, warnings: keys.length > 0 ? [{ code: "unknown-keys", message }] : [] };
}

export function planNames(plan: PlanSource): PlanNames {
  const { jointNames, angleNames } = describePlan(plan);
  return { jointNames, angleNames };
}

export function checkedPoses(poses: Poses, dofs: number): Poses & { frameCount: number } {
  const { angles, rootPositions, rootRotations } = withoutSlips(
    poses,
    ["rootPositions", "rootRotations"],
    "poses",
  );
  let frameCount = 1;
  if (dofs > 0) frameCount = check.rows(angles, "angles", dofs);
  else if (rootPositions !== undefined) frameCount = check.rows(rootPositions, "rootPositions", 3);
  else if (rootRotations !== undefined) frameCount = check.rows(rootRotations, "rootRotations", 4);
  check.numbers(angles, "angles", frameCount * dofs);
  if (rootPositions !== undefined) check.numbers(rootPositions, "rootPositions", frameCount * 3);
  if (rootRotations !== undefined) check.numbers(rootRotations, "rootRotations", frameCount * 4);
  return { frameCount, angles, rootPositions, rootRotations };
}

/** Every keypoint, frames × joints × 3. A NaN angle makes all that lies beyond its joint NaN. */
export function planPositions(plan: PlanSource, poses: Poses): Float64Array {
  const file = planFile(plan);
  return ik.api.planPositions(file, checkedPoses(poses, planNames(file).angleNames.length));
}
