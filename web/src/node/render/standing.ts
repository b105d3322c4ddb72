import { parsePlacement } from "../../core/take.js";
import type { Placement, Take } from "../../core/types.js";
import type { Standing } from "../../render/native.js";

const [MIN_STATURE, MAX_STATURE] = [0.6, 1.5];

/** How CozyClay scales a character for a take's performer. */
export function statureOf(take: Take | undefined): number {
  return Math.min(MAX_STATURE, Math.max(MIN_STATURE, take?.personScale ?? 1));
}

/** The user's transform, after the actor is scaled and its `anchor` is brought to the origin. */
export function standingOf(
  transform: Placement | undefined,
  scale: number,
  anchor: number[],
): Standing {
  const placement = parsePlacement(transform ?? {});
  return { ...placement, scale: placement.scale * scale, anchor };
}
