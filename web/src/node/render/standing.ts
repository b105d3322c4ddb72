import { parsePlacement } from "../../core/take.js";
import type { Placement, Take } from "../../core/types.js";
import type { Standing } from "../../render/native.js";

const [MIN_STATURE, MAX_STATURE] = [0.6, 1.5];

/** How the Studio scales a character for a take's performer. */
export function statureOf(take: Take | undefined): number {
  return Math.min(MAX_STATURE, Math.max(MIN_STATURE, take?.personScale ?? 1));
}

export const AS_IT_IS: Standing = {
  scale: 1,
  yawDeg: 0,
  offsetX: 0,
  offsetY: 0,
  offsetZ: 0,
  anchor: [0, 0, 0],
};

/** The user's transform, after the performer is scaled, turned and brought over the origin. */
export function standingOf(
  transform: Placement | undefined,
  own: Pick<Standing, "scale" | "yawDeg" | "anchor">,
): Standing {
  const { scale, yawDeg, ...offset } = parsePlacement(transform ?? {});
  return { ...offset, scale: scale * own.scale, yawDeg: yawDeg + own.yawDeg, anchor: own.anchor };
}
