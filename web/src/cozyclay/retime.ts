import * as check from "../core/checks.js";
import { retimeTake, TAKE_JOINTS } from "../core/take.js";
import type { Take } from "../core/types.js";
import { studioWasm } from "./native.js";
import { leading } from "./nested.js";
import { withPlainErrors } from "./plain-errors.js";

/** Blends by the short arc. The result's components are in the order of the arguments'. */
export function slerpQuat(a: ArrayLike<number>, b: ArrayLike<number>, t: number): number[] {
  return [...studioWasm().slerpPair([a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]], Number(t))];
}

/** The same motion at another rate, with its other fields. At its own rate it is not copied. */
export function retimeMotion<T extends Take & { anchorFrame?: number }>(
  motion: T,
  targetFps: number,
): T {
  return withPlainErrors("retimeMotion", () => {
    const fps = check.positive(motion?.fps, "motion.fps");
    if (check.positive(targetFps, "targetFps") === fps) return motion;
    const frames = check.integer(motion.frames, "motion.frames", 1);
    const arrays = {
      rotMats: leading(motion.rotMats, frames * TAKE_JOINTS * 9),
      rootPos: leading(motion.rootPos, frames * 3),
      posedJoints: leading(motion.posedJoints, frames * TAKE_JOINTS * 3),
    };
    studioWasm();
    const result = { ...motion, ...retimeTake({ frames, fps, ...arrays }, targetFps) };
    const { anchorFrame = NaN } = motion;
    if (!Number.isFinite(anchorFrame)) return result;
    const moved = Math.round(anchorFrame * (targetFps / fps));
    return { ...result, anchorFrame: Math.min(moved, result.frames - 1) };
  });
}
