import * as camera from "../core/camera.js";
import * as record from "../core/camera-record.js";
import * as framing from "../core/framing.js";
import { selfStarting, wasm } from "./conventions.js";

export const FULL_FRAME_DIAGONAL_MM = Math.sqrt(24 * 24 + 36 * 36);

export const fovDegFromFMm = selfStarting(framing.fovDegFromFMm);
export const intrinsicsFromFov = selfStarting(camera.intrinsicsFromFov);
export const rotationYXZ = selfStarting(camera.rotationYXZ);
export const orbitRotation = selfStarting(framing.orbitRotation);
export const marginSlopes = selfStarting(framing.marginSlopes);
export const supportArgs = selfStarting(framing.supportArgs);
export const solvePlacement = selfStarting(framing.solvePlacement);
export const buildCamera = selfStarting(framing.buildCamera);
export const cameraFromRecord = selfStarting(record.cameraFromRecord);
export const translateCamera = selfStarting(camera.translateCamera);

function inCozyClayForm(support: framing.Support): framing.Support {
  delete support.away;
  return support;
}

export const supportValues = selfStarting((...args: Parameters<typeof framing.supportValues>) =>
  inCozyClayForm(framing.supportValues(...args)),
);

export function mergeSupports(list: readonly framing.Support[]): framing.Support {
  return inCozyClayForm(framing.mergeSupports(list));
}

export function gvhmrFocalPx(fMm: number, width: number, height: number): number {
  return wasm().focalPxFromMm(fMm, width, height);
}

export function gvhmrFMmFromFocalPx(focalPx: number, width: number, height: number): number {
  return wasm().focalMmFromPx(focalPx, width, height);
}

export function worldToCameraGl(R: ArrayLike<number>, position: camera.Position): number[][] {
  wasm();
  return camera.viewMatrix(R, position, false);
}

export function worldToCameraCv(R: ArrayLike<number>, position: camera.Position): number[][] {
  wasm();
  return camera.viewMatrix(R, position, true);
}

export function projectPoint(point: ArrayLike<number>, through: camera.Camera): number[] {
  wasm();
  return [...camera.projectPoints([point[0], point[1], point[2]], through)];
}
