// A camera that passes through given keys.
import { withMatrices, intrinsicsFromFov } from "../../core/camera.js";
import * as check from "../../core/checks.js";
import { fovDegFromFMm } from "../../core/framing.js";
import { known } from "../../core/options.js";
import { readJsonFile } from "../json-file.js";
import { cameraAt, type CameraTrack, POSE_NUMBERS } from "./camera-track.js";
import type { CameraKey } from "./options.js";

const FURTHEST_METRES = 1e4;
const [SHORTEST_MM, LONGEST_MM] = [1, 1e4];

/** Time, position, target and the lens's millimetres. */
export type PathKey = number[];

function checkedKeys(keys: CameraKey[], fMm: number): PathKey[] {
  if (!Array.isArray(keys) || keys.length === 0)
    check.refuse("the camera's path", "a list of {time, position, target}", keys);
  return Array.from(keys, (key, index) => {
    const name = `key ${index + 1}`;
    known(key, { time: 1, position: 1, target: 1, fMm: 1 }, name);
    const time = check.finite(key.time, `the time of ${name}`);
    if (index > 0 && time <= keys[index - 1].time)
      check.refuse(`the time of ${name}`, "later than the one before", time);
    const [position, target] = (["position", "target"] as const).map((field) =>
      Array.from(check.numbers(key[field], `the ${field} of ${name}`, 3), (value) =>
        check.within(value, `the ${field} of ${name}`, -FURTHEST_METRES, FURTHEST_METRES),
      ),
    );
    if (position.every((value, axis) => value === target[axis]))
      check.refuse(`the target of ${name}`, "away from its position", key.target);
    return [
      time,
      ...position,
      ...target,
      check.within(key.fMm ?? fMm, `the fMm of ${name}`, SHORTEST_MM, LONGEST_MM),
    ];
  });
}

/** `fMm` is for the keys that have none. */
export function pathKeysOf(path: CameraKey[] | string, fMm: number): PathKey[] {
  return typeof path === "string"
    ? readJsonFile(path, "a camera's path", "bad-camera", (keys) =>
        checkedKeys(keys as CameraKey[], fMm),
      )
    : checkedKeys(path, fMm);
}

/** A Catmull-Rom curve, which holds its ends. `next` is the first key that is later than `time`. */
function valuesAt(keys: PathKey[], next: number, time: number): number[] {
  if (next === 0 || next === keys.length) return keys[Math.max(next - 1, 0)];
  const [before, from, to, after] = [-2, -1, 0, 1].map(
    (step) => keys[Math.min(Math.max(next + step, 0), keys.length - 1)],
  );
  const span = to[0] - from[0];
  const t = (time - from[0]) / span;
  return from.map((start, i) => {
    const leaving = ((to[i] - before[i]) * span) / (to[0] - before[0]);
    const arriving = ((after[i] - start) * span) / (after[0] - from[0]);
    const rise = to[i] - start;
    return (
      start +
      t * (leaving + t * (3 * rise - 2 * leaving - arriving + t * (leaving + arriving - 2 * rise)))
    );
  });
}

export function trackAlong(
  keys: PathKey[],
  { width, height }: { width: number; height: number },
  frames: number,
  fps: number,
): CameraTrack {
  const poses = new Float64Array(frames * POSE_NUMBERS);
  for (let frame = 0, next = 0; frame < frames; frame++) {
    while (next < keys.length && keys[next][0] <= frame / fps) next++;
    const [, x, y, z, toX, toY, toZ, fMm] = valuesAt(keys, next, frame / fps);
    const [yaw, pitch] = [
      Math.atan2(x - toX, z - toZ),
      Math.atan2(toY - y, Math.hypot(x - toX, z - toZ)),
    ];
    poses.set(
      [x, y, z, yaw, pitch, fovDegFromFMm(Math.max(fMm, SHORTEST_MM), width, height)],
      frame * POSE_NUMBERS,
    );
  }
  const camera = withMatrices({
    ...intrinsicsFromFov({ width, height, fovDeg: poses[5] }),
    ...{ gvhmrFMm: null, azimuthDeg: null, elevationDeg: null, margin: null },
    ...{ bindingAxis: "given" as const, position: { x: 0, y: 0, z: 0 }, yaw: 0, pitch: 0 },
  });
  return { camera: cameraAt({ camera, poses }, 0), poses };
}
