import type { Placement } from "../core/types.js";
import { studioWasm } from "./native.js";
import { leading } from "./nested.js";

export type Calibration = Required<Placement>;

export interface CalibrationLimits {
  minScale?: number;
  maxScale?: number;
  maxOffset?: number;
}

export interface CalibrationDiagnostics {
  status: "calibrated" | "not-needed" | "invalid-motion";
  applied: boolean;
  changedFrames: number;
  maxDisplacement: number;
  maxRootDisplacement: number;
  maxJointDisplacement: number;
  calibration: Calibration;
}

type Points = Float32Array | Float64Array | number[];

interface Calibratable {
  frames: number;
  rootPos?: Points;
  posedJoints?: Points;
  sceneCalibration?: unknown;
}

export const MOTION_CALIBRATION_LIMITS = Object.freeze({
  minScale: 0.1,
  maxScale: 10,
  maxOffset: 100,
});

const numberOr = (fallback: number, value: unknown): number =>
  Number.isFinite(Number(value)) ? Number(value) : fallback;
const clamp = (value: number, min: number, max: number): number =>
  Math.max(min, Math.min(value, max));

/** Never throws: what is absent or unreadable changes nothing, and what is too large is clamped. */
export function normalizeMotionCalibration(
  value?: unknown,
  limits?: CalibrationLimits | null,
): Calibration {
  const given = (value ?? {}) as Record<string, unknown>;
  const limit = (key: keyof CalibrationLimits, least: number): number =>
    Math.max(least, numberOr(MOTION_CALIBRATION_LIMITS[key], limits?.[key]));
  const reach = limit("maxOffset", 0);
  const offset = (key: string, alias: string): number =>
    clamp(numberOr(0, given[key] ?? given[alias]), -reach, reach);
  const scale = numberOr(1, given.scale);
  const yaw = numberOr(0, given.yawDeg ?? given.yaw);
  return {
    scale: clamp(scale > 0 ? scale : 1, limit("minScale", Number.EPSILON), limit("maxScale", 0)),
    // CozyClay reads every scene's calibration as it starts, and most have no yaw to wrap.
    yawDeg: yaw === 0 ? 0 : studioWasm().wrapDegrees(yaw),
    offsetX: offset("offsetX", "offset_x"),
    offsetY: offset("offsetY", "offset_y"),
    offsetZ: offset("offsetZ", "offset_z"),
  };
}

/** The arrays that fit the frame count. Joints may be of any skeleton. */
function usablePoints(motion: Calibratable): Record<"roots" | "joints", Points | undefined> {
  const frames = Number(motion.frames);
  const width = Number.isInteger(frames) && frames >= 0 ? frames * 3 : NaN;
  const { rootPos, posedJoints } = motion;
  const jointsFit = width >= 0 && posedJoints && posedJoints.length % Math.max(width, 1) === 0;
  return {
    roots: rootPos && rootPos.length >= width ? rootPos : undefined,
    joints: jointsFit ? posedJoints : undefined,
  };
}

/** A copy of `points`, of their own type, that starts with `moved`. */
function overwritten(points: Points, moved: Float64Array): Points {
  if (Array.isArray(points)) return Array.from(moved).concat(points.slice(moved.length));
  const copy = points.slice();
  copy.set(moved);
  return copy;
}

function diagnose(
  status: CalibrationDiagnostics["status"],
  calibration: Calibration,
  { frames, root, joint } = { frames: 0, root: 0, joint: 0 },
): CalibrationDiagnostics {
  return {
    status,
    applied: status === "calibrated",
    changedFrames: frames,
    maxDisplacement: Math.max(root, joint),
    maxRootDisplacement: root,
    maxJointDisplacement: joint,
    calibration,
  };
}

/** Scales, turns and moves a copy of the root and the joints. The rotations stay as they are. */
export function applyMotionCalibration<T extends Calibratable | null | undefined>(
  motion: T,
  metadata: unknown = motion?.sceneCalibration,
  { limits }: { limits?: CalibrationLimits } = {},
): { motion: T; diagnostics: CalibrationDiagnostics } {
  const isObject = typeof motion === "object" && motion !== null;
  const calibration = normalizeMotionCalibration(isObject ? metadata : null, limits);
  const { roots, joints } = usablePoints(isObject ? motion : { frames: 0 });
  if (!isObject || !(roots ?? joints)) {
    return { motion, diagnostics: diagnose("invalid-motion", calibration) };
  }
  const { scale, ...shifts } = calibration;
  if (scale === 1 && Object.values(shifts).every((shift) => shift === 0)) {
    return { motion, diagnostics: diagnose("not-needed", calibration) };
  }
  const frames = Number(motion.frames);
  const moved = studioWasm().calibrate(
    { frames, rootPos: leading(roots ?? [], frames * 3), posedJoints: joints ?? [] },
    calibration,
  );
  return {
    motion: {
      ...motion,
      rootPos: roots ? overwritten(roots, moved.rootPos) : motion.rootPos,
      posedJoints: joints ? overwritten(joints, moved.posedJoints) : motion.posedJoints,
    },
    diagnostics: diagnose("calibrated", calibration, moved),
  };
}

export {
  applyMotionCalibration as applySceneCalibration,
  applyMotionCalibration as calibrateMotion,
};
