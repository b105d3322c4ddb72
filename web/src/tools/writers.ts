import { checkedClip } from "../core/checked.js";
import * as check from "../core/checks.js";
import type { Clip } from "../core/model.js";
import { TEXT_MARK } from "../core/signature.js";
import { tools } from "./native.js";

/** A clip as BVH text, in its own units and axes. */
export function writeBvh(clip: Clip): string {
  return tools.api.writeBvh(checkedClip(clip)).replace(/^\tCHANNELS .*/m, `$&${TEXT_MARK}`);
}

/** The same archive with every member deflated, as `numpy.savez_compressed` has them. */
export function compressNpz(archive: check.Bytes): Uint8Array {
  return tools.api.compressNpz(check.bytes(archive, "archive"));
}
