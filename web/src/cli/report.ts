import type {
  CleanupReport,
  ClipAnalysis,
  Corrections,
  Humanoid,
  PositionRule,
  WorstFrame,
} from "marrow-motion";

import { counted } from "./terminal.js";

const centimetres = (metres: number): string => `${(metres * 100).toFixed(1)} cm`;
const NOTICEABLE_METRES = 0.0005;
const VISIBLE_METRES = 0.02;

/** What clean-up changed, a phrase for each stage that acted. */
export function describeCleanup(report: CleanupReport): string[] {
  const corrected = (verb: string, { count, maxMetres }: Corrections): string | false =>
    count > 0 && `${verb} ${counted(count, "time")}, by up to ${centimetres(maxMetres)}`;
  return [
    report.spinFrames > 0 && `repaired ${counted(report.spinFrames, "frame")} of root spin`,
    report.filteredJoints > 0 && `filtered ${counted(report.filteredJoints, "joint")}`,
    report.reseatMaxMetres > NOTICEABLE_METRES &&
      `re-seated the soles by up to ${centimetres(report.reseatMaxMetres)}`,
    report.levelMaxMetres > NOTICEABLE_METRES &&
      `levelled the ground by up to ${centimetres(report.levelMaxMetres)}`,
    report.jumps.length > 0 && `kept ${counted(report.jumps.length, "jump")}`,
    report.bridgedFrames > 0 &&
      `bridged ${counted(report.bridgedFrames, "frame")} of a hidden foot`,
    corrected("held a planted foot", report.footLocks),
    Math.abs(report.floorShiftMetres) > NOTICEABLE_METRES &&
      `moved the motion ${centimetres(report.floorShiftMetres)} onto the floor`,
    corrected("lifted a foot out of the floor", report.legLifts),
    corrected("lifted the body", report.bodyLifts),
  ].filter((phrase) => phrase !== false);
}

/** What clean-up could not mend, and where to look. */
export function describeWorstFrames({ worst }: CleanupReport): string[] {
  const left = ({ frame, metres }: WorstFrame, what: string): string | false =>
    metres > VISIBLE_METRES && `${centimetres(metres)} ${what} at frame ${frame}`;
  return [
    left(worst.depth, "under the floor"),
    left(worst.gap, "under a resting part"),
    left(worst.overlap, "of an arm in the body"),
  ].filter((phrase) => phrase !== false);
}

export const rounded = (value: number): number => Number(value.toPrecision(5));

export function describeSource(source: ClipAnalysis, positionRule?: PositionRule): string {
  const { units, metresPerUnit, upAxis, restUpAxis, facing, floorHeight, fps, restPose } = source;
  return [
    `units ${units} (${rounded(metresPerUnit)} m)`,
    `up ${upAxis}${restUpAxis === upAxis ? "" : ` (${restUpAxis} at rest)`}`,
    `facing ${facing}`,
    `floor at ${rounded(floorHeight)}`,
    `${rounded(fps)} fps`,
    `rest pose ${restPose}`,
    ...(positionRule ? [`position rule ${positionRule}`] : []),
  ].join(", ");
}

export function describeBones(found: {
  humanoid: Humanoid | null;
  missingRoles?: string[];
}): string {
  if (!found.humanoid) return `not a humanoid (no ${found.missingRoles?.join(", ")})`;
  const { boneMap, spine, neck } = found.humanoid;
  const roles = counted(Object.keys(boneMap).length, "role");
  return `${roles}, ${counted(spine.length, "spine joint")}, ${counted(neck.length, "neck joint")}`;
}
