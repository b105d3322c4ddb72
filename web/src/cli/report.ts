import type { CleanupReport, Corrections } from "../core/types.js";
import { counted } from "./terminal.js";

const centimetres = (metres: number): string => `${(metres * 100).toFixed(1)} cm`;
const NOTICEABLE_METRES = 0.0005;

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
      `moved the take ${centimetres(report.floorShiftMetres)} onto the floor`,
    corrected("lifted a foot out of the floor", report.legLifts),
    corrected("lifted the body", report.bodyLifts),
  ].filter((phrase) => phrase !== false);
}
