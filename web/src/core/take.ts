import * as check from "./checks.js";
import type { Warning } from "./error.js";
import type { Skeleton } from "./model.js";
import { core } from "./native.js";
import { known, type OptionNames } from "./options.js";
import { markedArchive } from "./signature.js";
import type { Placement, Take } from "./types.js";

export const TAKE_JOINTS = 27;
export const PLACEMENT_KEYS: OptionNames<Placement> = {
  scale: 1,
  yawDeg: 1,
  offsetX: 1,
  offsetY: 1,
  offsetZ: 1,
};
const [MIN_SCALE, MAX_SCALE, MAX_OFFSET_METRES] = [0.1, 10, 100];

/** Checks what playback reads, and allocates nothing. Returns the frame count. */
export function checkPlayable(take: Take): number {
  const frames = check.integer(check.object(take, "take").frames, "take.frames", 1);
  check.numbers(take.rotMats, "take.rotMats", frames * TAKE_JOINTS * 9);
  check.numbers(take.posedJoints, "take.posedJoints", frames * TAKE_JOINTS * 3);
  if (take.boneScale) check.numbers(take.boneScale, "take.boneScale", TAKE_JOINTS);
  return frames;
}

export function checkedTake(take: Take): Take {
  const frames = checkPlayable(take);
  return {
    frames,
    fps: check.positive(take.fps, "take.fps"),
    rotMats: take.rotMats,
    rootPos: check.numbers(take.rootPos, "take.rootPos", frames * 3),
    posedJoints: take.posedJoints,
    personScale: check.positive(take.personScale ?? 1, "take.personScale"),
    ...(take.boneScale ? { boneScale: take.boneScale } : {}),
  };
}

/** CozyClay's skeleton, which every take is on. */
export function cskel27(): Pick<Skeleton, "jointNames" | "parents" | "offsets"> {
  return core.api.cskel27();
}

/** Reads a CozyClay take from its npz. */
export function readTake(bytes: check.Bytes): Take & { warnings: Warning[] } {
  const { take, warnings } = core.api.readTake(check.bytes(bytes, "bytes"));
  return { ...take, warnings };
}

/** An npz that CozyClay opens. A take that it would not open is refused. */
export function writeTake(take: Take): Uint8Array {
  return markedArchive(core.api.writeTake(checkedTake(take)), "take");
}

/** The same motion and duration at another rate, as CozyClay resamples it. */
export function retimeTake<T extends Take>(take: T, fps: number): T {
  const source = checkedTake(take);
  if (check.positive(fps, "fps") === source.fps) return take;
  const { frames, rotMats, rootPos, posedJoints } = core.api.retimeTake(source, fps);
  return { ...take, frames, fps, rotMats, rootPos, posedJoints };
}

/** Reads a placement from an object or JSON text. What CozyClay would clamp is refused. */
export function parsePlacement(value: Placement | string): Required<Placement> {
  return check.fromJson(value, "placement", "bad-argument", (fields) => {
    known(fields, PLACEMENT_KEYS, "it");
    const offset = (key: string): number =>
      check.within(fields[key] ?? 0, key, -MAX_OFFSET_METRES, MAX_OFFSET_METRES);
    return {
      scale: check.within(fields.scale ?? 1, "scale", MIN_SCALE, MAX_SCALE),
      yawDeg: core.api.wrapDegrees(check.finite(fields.yawDeg ?? 0, "yawDeg")),
      offsetX: offset("offsetX"),
      offsetY: offset("offsetY"),
      offsetZ: offset("offsetZ"),
    };
  });
}

/** Adds a take's own offset to a placement, whose five numbers are in `to` from `at`. */
export function addAnchorOffset(to: number[] | Float64Array, at: number, take: Take): void {
  if (!take.anchorOffset) return;
  const x = check.finite(take.anchorOffset[0], "take.anchorOffset[0]") * to[at];
  const z = check.finite(take.anchorOffset[1], "take.anchorOffset[1]") * to[at];
  const yaw = (to[at + 1] * Math.PI) / 180;
  to[at + 2] += x * Math.cos(yaw) + z * Math.sin(yaw);
  to[at + 4] += z * Math.cos(yaw) - x * Math.sin(yaw);
}

/** A copy of the take with the placement applied to its joints, its root and its root's rotation. */
export function placeTake<T extends Take>(take: T, placement: Placement): T {
  const source = checkedTake(take);
  const parsed = parsePlacement(placement);
  const { rotMats, rootPos, posedJoints } = core.api.placeTake(source, parsed);
  const { scale, yawDeg, offsetX, offsetZ } = parsed;
  const offset = [scale, yawDeg, offsetX, 0, offsetZ];
  addAnchorOffset(offset, 0, take);
  const moved = (take.anchorOffset ?? (offsetX || offsetZ)) && {
    anchorOffset: [offset[2], offset[4]],
  };
  return { ...take, rotMats, rootPos, posedJoints, ...moved };
}
