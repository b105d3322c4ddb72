import * as check from "./checks.js";
import { MAX_CAMERA_SIDE } from "./limits.js";
import { core } from "./native.js";
import type { FloatArray } from "./types.js";

export interface Position {
  x: number;
  y: number;
  z: number;
}

/** Pixels start at the top left corner, v grows downward, and a pixel's centre is at +0.5. */
export interface Intrinsics {
  width: number;
  height: number;
  /** Vertical. */
  fovDeg: number;
  fx: number;
  fy: number;
  cx: number;
  cy: number;
}

/** How a camera was fitted. For one that was given, the numbers may be null. */
export interface Fitting {
  /** The lens, in millimetres on a full-frame sensor. */
  gvhmrFMm: number | null;
  azimuthDeg: number | null;
  elevationDeg: number | null;
  margin: number | null;
  /** What kept the camera from coming closer. */
  bindingAxis: "x" | "y" | "depth" | "given";
}

/** A pinhole camera, in CozyClay's form. Its 4×4 matrices are arrays of rows. */
export interface Camera extends Intrinsics, Fitting {
  position: Position;
  /** Radians, as three.js's Euler order YXZ has them. */
  yaw: number;
  pitch: number;
  /** Row-major 3×3. */
  cameraToWorldRotation: number[];
  /** OpenCV's axes: y down, looking down +z. */
  worldToCameraCv: number[][];
  /** OpenGL's axes: y up, looking down -z. */
  worldToCameraGl: number[][];
  /** The clipping planes, where the usual 0.1 and 100 would cut what was framed. */
  near?: number;
  far?: number;
}

export const [USUAL_NEAR, USUAL_FAR] = [0.1, 100];

/** The planes that must move, to keep well clear of all between these depths. */
export function clippingPlanes(nearest: number, farthest: number): Pick<Camera, "near" | "far"> {
  return {
    ...(nearest > 0 && nearest / 2 < USUAL_NEAR && { near: nearest / 2 }),
    ...(farthest * 2 > USUAL_FAR && { far: Math.ceil(farthest * 2) }),
  };
}

export function checkedPosition(position: unknown, name: string): Position {
  const { x, y, z } = check.object(position, name) as Partial<Position>;
  return {
    x: check.finite(x, `${name}.x`),
    y: check.finite(y, `${name}.y`),
    z: check.finite(z, `${name}.z`),
  };
}

export function intrinsicsFromFov(
  lens: Pick<Intrinsics, "width" | "height" | "fovDeg">,
): Intrinsics {
  const width = check.within(check.object(lens, "the lens").width, "width", 1, MAX_CAMERA_SIDE);
  const height = check.within(lens.height, "height", 1, MAX_CAMERA_SIDE);
  const fovDeg = check.positive(lens.fovDeg, "fovDeg");
  if (fovDeg >= 180) check.refuse("fovDeg", "below 180", fovDeg);
  const focal = core.api.focalFromFov(fovDeg, height);
  return { width, height, fovDeg, fx: focal, fy: focal, cx: width / 2, cy: height / 2 };
}

export function rotationYXZ(yaw: number, pitch: number): number[] {
  return Array.from(
    core.api.cameraRotation(check.finite(yaw, "yaw"), check.finite(pitch, "pitch")),
  );
}

export function toRows(flat: ArrayLike<number>, width: number): number[][] {
  const values = Array.from(flat);
  return Array.from({ length: values.length / width }, (_, row) =>
    values.slice(row * width, (row + 1) * width),
  );
}

export function viewMatrix(R: ArrayLike<number>, position: Position, openCv: boolean): number[][] {
  const { x, y, z } = checkedPosition(position, "position");
  return [
    ...toRows(core.api.viewMatrix(check.numbers(R, "R", 9), [x, y, z], openCv), 4),
    [0, 0, 0, 1],
  ];
}

/** Fills in the matrices that follow from a camera's position and angles. */
export function withMatrices<C extends Pick<Camera, "position" | "yaw" | "pitch">>(
  camera: C,
): C & Pick<Camera, "cameraToWorldRotation" | "worldToCameraCv" | "worldToCameraGl"> {
  const R = rotationYXZ(camera.yaw, camera.pitch);
  return {
    ...camera,
    cameraToWorldRotation: R,
    worldToCameraCv: viewMatrix(R, camera.position, true),
    worldToCameraGl: viewMatrix(R, camera.position, false),
  };
}

/** A copy of the camera, moved by `offset`. */
export function translateCamera(camera: Camera, offset: Position): Camera {
  const from = checkedPosition(check.object(camera, "camera").position, "camera.position");
  const by = checkedPosition(offset, "offset");
  return withMatrices({
    ...camera,
    position: { x: from.x + by.x, y: from.y + by.y, z: from.z + by.z },
  });
}

export function flatMatrix(rows: unknown, name: string): number[] {
  if (!Array.isArray(rows) || rows.length !== 4) check.refuse(name, "four rows of four", rows);
  return Array.from(rows as unknown[]).flatMap((row) =>
    Array.from(check.numbers(row, `each row of ${name}`, 4)),
  );
}

/** u, v and depth for each flat xyz. A point behind the camera has a depth of zero or less. */
export function projectPoints(
  points: ArrayLike<number>,
  camera: Pick<Camera, "fx" | "fy" | "cx" | "cy" | "worldToCameraCv">,
  out?: FloatArray,
): FloatArray {
  const matrix = flatMatrix(
    check.object(camera, "camera").worldToCameraCv,
    "camera.worldToCameraCv",
  );
  const lens = (["fx", "fy", "cx", "cy"] as const).map((key) =>
    check.finite(camera[key], `camera.${key}`),
  );
  const result = check.output(out, check.rows(points, "points", 3) * 3);
  core.api.projectPoints(points, [...matrix.slice(0, 12), ...lens], result);
  return result;
}
