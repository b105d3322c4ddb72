import { NO_END_SITES } from "../core/checked.js";
import { pieceFrames } from "../core/clip.js";
import { MarrowError } from "../core/error.js";
import { checkedMarkers, FOOT_DOWN } from "../core/markers.js";
import type { Clip, Marker } from "../core/model.js";
import { retarget } from "../core/retarget.js";
import { bonesOf } from "../core/scene.js";
import { cskel27 } from "../core/take.js";
import type { FootTracks } from "../core/types.js";

/** Nothing for what is no humanoid. */
function stanceOf(clip: Clip): FootTracks | undefined {
  try {
    return retarget(clip, bonesOf({ ...cskel27(), ...NO_END_SITES }), { cleanup: "none" }).stance;
  } catch (error) {
    if (error instanceof MarrowError && error.code === "not-humanoid") return;
    throw error;
  }
}

function changesOf(track: Uint8Array, side: string, frameTime: number): Marker[] {
  const markers: Marker[] = [];
  for (let frame = 0, is = track[0]; (frame = track.indexOf(is ^ 1, frame)) >= 0;) {
    is ^= 1;
    markers.push({ name: `${side}Foot${is ? "Down" : "Up"}`, time: frame * frameTime });
  }
  return markers;
}

/** With a marker wherever a foot meets or leaves the floor, unless it has such markers. */
export function withFootMarkers(clip: Clip, known?: FootTracks): Clip {
  const own = checkedMarkers(clip.markers, NaN);
  if (own.some(({ name }) => FOOT_DOWN.includes(name))) return clip;
  const stance = known ?? (clip.frameCount > pieceFrames(clip) ? undefined : stanceOf(clip));
  const steps = (["left", "right"] as const).flatMap((side) =>
    stance ? changesOf(stance[side], side, clip.frameTime) : [],
  );
  return steps.length > 0
    ? { ...clip, markers: [...own, ...steps].sort((a, b) => a.time - b.time) }
    : clip;
}
