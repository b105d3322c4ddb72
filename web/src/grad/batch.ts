import type { Camera } from "../core/camera.js";
import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import { known } from "../core/options.js";
import type { FloatArray } from "../core/types.js";
import type { RawBatch } from "./native.js";
import { checkedPoses, type Poses } from "./poses.js";

const LENS_KEYS = ["fx", "fy", "cx", "cy"] as const;

/** How a batch of poses is seen. None of it is differentiated. */
export interface ViewOptions {
  /** Needed for pixels. */
  camera?: Pick<Camera, (typeof LENS_KEYS)[number] | "worldToCameraCv"> | undefined;
  /**
   * The x and z that land on the character's origin, once or for each frame. It moves bones and
   * vertices, not joints. By default nothing is moved.
   */
  anchor?: ArrayLike<number> | undefined;
}

// Plain loops, because `flatMatrix` would cost more than a whole frame of joints.
function appendCamera(settings: number[], camera: ViewOptions["camera"]): void {
  if (camera === undefined) check.refuse("options.camera", "given for pixels", camera);
  const rows = check.object(camera, "camera").worldToCameraCv;
  if (!Array.isArray(rows)) check.refuse("camera.worldToCameraCv", "four rows of four", rows);
  for (const key of LENS_KEYS) settings.push(check.finite(camera[key], `camera.${key}`));
  for (let r = 0; r < 3; r++) {
    for (const value of check.numbers(rows[r], "each row of camera.worldToCameraCv", 4)) {
      settings.push(check.finite(value, "each number of camera.worldToCameraCv"));
    }
  }
}

export function checkedBatch(
  poses: Poses,
  options: ViewOptions & { out?: unknown },
  hasPixels: boolean,
): { frames: number; batch: RawBatch } {
  const { frames, rootPos, rotations, boneScale, personScale } = checkedPoses(poses);
  const { camera, anchor } = known(options, { camera: 1, anchor: 1, out: 1 });
  if (anchor !== undefined && ![1, frames].includes(check.rows(anchor, "anchor", 2))) {
    check.refuse("anchor", `x and z, once or for each of the ${frames} frames`, anchor);
  }
  const settings = [personScale];
  if (hasPixels) appendCamera(settings, camera);
  return { frames, batch: [rootPos, rotations, boneScale, anchor, settings] };
}

/** The caller's array, checked, or a new one. A batch of vertices can be too large to make. */
export function resultArray(
  out: FloatArray | undefined,
  name: string,
  length: number,
  Kind: Float32ArrayConstructor | Float64ArrayConstructor = Float64Array,
): FloatArray {
  if (out !== undefined) return check.output(out, length, undefined, `out.${name}`);
  try {
    return new Kind(length);
  } catch (cause) {
    const message = `there is no room for the ${length} numbers of ${name}. Pass fewer frames at a time.`;
    throw new MarrowError("out-of-memory", message, { cause });
  }
}
