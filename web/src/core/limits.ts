// The limits that TypeScript checks. src/base/limits.h sets them all, and a test holds these equal
// to its own: MAX_FILE_BYTES is its kFileBytes.
import { MarrowError } from "./error.js";

export const MAX_FILE_BYTES = 536_870_912;
export const MAX_LONG_BVH_BYTES = 4_000_000_000;
export const MAX_INFLATED_BYTES = 1_073_741_824;
export const MAX_WRITTEN_BYTES = 2_147_483_647;
export const MAX_RECORD_BYTES = 1_048_576;
export const MAX_JSON_NESTING = 64;

export const MAX_JOINTS = 4096;
export const MAX_FRAMES = 2_000_000;
export const MAX_JOINT_SAMPLES = 40_000_000;
export const MAX_MAGNITUDE = 1e12;
export const MAX_TAKE_FRAMES = 24_000;
export const MAX_TAKE_FPS = 240;
export const MAX_TAKE_BYTES = 201_326_592;
export const MAX_VERTICES = 8_000_000;

export const MAX_CAMERA_SIDE = 32_768;
export const MAX_RENDER_CAMERAS = 256;
export const MAX_RENDER_CHARACTERS = 32;
export const MAX_SCENE_SAMPLES = 1_000_000;
export const MAX_RENDER_WORKERS = 256;

export const MAX_KEYPOINT_FRAMES = 250_000;
export const MAX_KEYPOINT_TEXT_BYTES = 268_435_456;
export const MAX_KEYPOINT_TEXT_VALUES = 12_000_000;
export const MAX_SOLVER_ITERATIONS = 100_000;
export const MAX_PACK_TEXT_BYTES = 16_777_216;
export const MAX_PACK_FILES = 50_000;
export const MAX_PACK_CHAINS = 16;
export const MAX_CHAIN_JOINTS = 64;

/** Fails with `limit-exceeded` when `value` is above `limit`. */
export function checkLimit(value: number, limit: number, what: string): void {
  if (value > limit) {
    throw new MarrowError("limit-exceeded", `${what} is ${value}; the limit is ${limit}.`);
  }
}
