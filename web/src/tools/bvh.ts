import { checkedClip } from "../core/clip.js";
import type { Clip } from "../core/types.js";
import { tools } from "./native.js";

/** A clip as BVH text, in its own units and axes. Position channels replace the offsets. */
export function writeBvh(clip: Clip): string {
  return tools.api.writeBvh(checkedClip(clip));
}
