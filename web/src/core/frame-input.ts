import * as check from "./checks.js";
import { core, type CoreApi } from "./native.js";
import { known, type OptionNames } from "./options.js";
import { addAnchorOffset, checkPlayable, PLACEMENT_KEYS, TAKE_JOINTS } from "./take.js";
import type { Placement, Take } from "./types.js";

/** How a take is played on a character. */
export interface PlaybackOptions {
  /**
   * The frame whose root is moved over the character's origin: 0 by default, as in CozyClay.
   * With `null` the take stays where it is.
   */
  anchorFrame?: number | null | undefined;
  /** Where the character stands. Its scale multiplies the take's `personScale`. */
  placement?: Placement | undefined;
}

export const PLAYBACK_OPTIONS: OptionNames<PlaybackOptions> = { anchorFrame: 1, placement: 1 };

// The layout of FrameInput in bindings/core/frame_input.h.
const SETTINGS = 9;
const ROTATIONS = TAKE_JOINTS * 9;
const POSITIONS = TAKE_JOINTS * 3;

const NOWHERE: Placement = {};
let owner: CoreApi | undefined;
let settings: Float64Array | undefined;
let values: Float32Array | undefined;

/** Writes one frame where the next wasm call reads it. The arguments have been checked. */
export function writeFrame(
  api: CoreApi,
  take: Take,
  frame: number,
  anchorFrame: number | null,
): Float64Array {
  if (api !== owner || !settings?.length || !values) {
    owner = api;
    const { buffer, byteOffset } = api.frameInput();
    settings = new Float64Array(buffer, byteOffset, SETTINGS);
    values = new Float32Array(
      buffer,
      byteOffset + SETTINGS * 8,
      ROTATIONS + POSITIONS + TAKE_JOINTS,
    );
  }
  const { rotMats, posedJoints, boneScale } = take;
  const to = values;
  // Loops, because subarray() would allocate.
  for (let i = 0; i < ROTATIONS; i++) to[i] = rotMats[frame * ROTATIONS + i];
  for (let i = 0; i < POSITIONS; i++) to[ROTATIONS + i] = posedJoints[frame * POSITIONS + i];
  if (boneScale) to.set(boneScale, ROTATIONS + POSITIONS);
  settings[0] = anchorFrame === null ? 0 : posedJoints[anchorFrame * POSITIONS];
  settings[1] = anchorFrame === null ? 0 : posedJoints[anchorFrame * POSITIONS + 2];
  settings[8] = boneScale ? 1 : 0;
  return settings;
}

/** Checks a frame and its options, and writes both. */
export function writePlayback(take: Take, frame: number, options: PlaybackOptions): void {
  const last = checkPlayable(take) - 1;
  const { anchorFrame = 0, placement = NOWHERE } = known(options, PLAYBACK_OPTIONS);
  const {
    scale = 1,
    yawDeg = 0,
    offsetX = 0,
    offsetY = 0,
    offsetZ = 0,
  } = known(placement, PLACEMENT_KEYS, "placement");
  if (anchorFrame !== null) check.integer(anchorFrame, "anchorFrame", 0, last);
  const to = writeFrame(core.api, take, check.integer(frame, "frame", 0, last), anchorFrame);
  to[2] = check.positive(take.personScale ?? 1, "take.personScale");
  to[3] = check.positive(scale, "placement.scale");
  to[4] = check.finite(yawDeg, "placement.yawDeg");
  to[5] = check.finite(offsetX, "placement.offsetX");
  to[6] = check.finite(offsetY, "placement.offsetY");
  to[7] = check.finite(offsetZ, "placement.offsetZ");
  if (anchorFrame !== null) addAnchorOffset(to, 3, take);
}
