import * as check from "./checks.js";
import type { Marker } from "./model.js";

/** Those that the player takes for footsteps: the left foot's, and the right's. */
export const FOOT_DOWN = ["leftFootDown", "rightFootDown"];

/** A marker may overshoot the end by rounding. */
export function checkedMarkers(markers: unknown = [], duration: number): Marker[] {
  if (!Array.isArray(markers)) return check.refuse("a clip's markers", "an array", markers);
  return Array.from(markers as Marker[], (marker) => {
    const time = check.finite(marker?.time, "a marker's time");
    return {
      name: String(marker.name),
      time: time - duration < 1e-4 ? Math.min(time, duration) : time,
    };
  });
}
