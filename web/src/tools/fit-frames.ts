import type { Camera } from "../core/camera.js";
import * as check from "../core/checks.js";
import {
  buildCamera,
  FRAMING_OPTIONS,
  type FramingOptions,
  mergeSupports,
  supportArgs,
  supportValues,
} from "../core/framing.js";
import { known } from "../core/options.js";

/** `fitCameraToPoints` for flat xyz that come a frame at a time, and so need never be stored. */
export function fitCameraToFrames(
  frames: Iterable<ArrayLike<number>>,
  options: FramingOptions = {},
): Camera {
  if (typeof frames?.[Symbol.iterator] !== "function")
    check.refuse("frames", "an iterable of arrays", frames);
  const { R, kx, ky } = supportArgs(known(options, FRAMING_OPTIONS));
  let support = mergeSupports([]);
  for (const points of frames) support = mergeSupports([support, supportValues(points, R, kx, ky)]);
  return buildCamera({ ...options, support });
}
