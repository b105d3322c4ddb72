import * as check from "../core/checks.js";
import { parsePlacement, placeTake } from "../core/take.js";
import type { Take } from "../core/types.js";
import { wasm } from "./conventions.js";
import { type Calibration, normalizeMotionCalibration } from "./motion-calibration.js";
import { withPlainErrors } from "./plain-errors.js";
import { type NpzMember, takeMembers } from "./take-members.js";

/** Reads an object or JSON text. Unknown keys, and what CozyClay would clamp, are refused. */
export function parseTransform(value: object | string): Calibration {
  const parsed: unknown = typeof value === "string" ? JSON.parse(value) : value;
  return withPlainErrors("parseTransform", () => {
    const fields = Object.entries(check.object(parsed, "the transform"));
    wasm();
    return parsePlacement(Object.fromEntries(fields.map(([key, field]) => [key, Number(field)])));
  });
}

export function isIdentityTransform(transform?: Calibration | null): boolean {
  if (!transform) return true;
  const { scale, yawDeg, offsetX, offsetY, offsetZ } = transform;
  return scale === 1 && [yawDeg, offsetX, offsetY, offsetZ].every((shift) => shift === 0);
}

/**
 * A copy of the take, scaled, turned and raised. Playback's anchor would undo a move along the
 * floor, so that part comes back as `sceneOffset`.
 */
export function transformTake<T extends Take>(
  motion: T,
  transform: Calibration,
): { motion: T; sceneOffset: { x: number; y: number; z: number } } {
  const { scale, yawDeg, offsetY } = normalizeMotionCalibration(transform);
  wasm();
  return {
    motion: withPlainErrors("transformTake", () => placeTake(motion, { scale, yawDeg, offsetY })),
    sceneOffset: { x: transform.offsetX, y: 0, z: transform.offsetZ },
  };
}

/** The members for `writeNpz`, with arrays of their own. */
export function takeToNpzMembers(motion: Take): Record<string, NpzMember> {
  const members = takeMembers(motion);
  for (const [name, member] of Object.entries(members)) {
    if (name !== "fps") member.data = new Float32Array(member.data);
  }
  return members;
}
