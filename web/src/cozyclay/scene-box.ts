import * as boxes from "../core/boxes.js";
import type { Camera } from "../core/camera.js";
import type { CameraRecord } from "../core/camera-record.js";
import type { Vec3 } from "../core/types.js";
import { projectPoint } from "./camera-math.js";
import { selfStarting } from "./conventions.js";

/** The twelve edges, as pairs of indices into `boxCorners`. */
// prettier-ignore
export const BOX_EDGES = [[0, 1], [0, 2], [0, 4], [1, 3], [1, 5], [2, 3], [2, 6], [3, 7], [4, 5], [4, 6], [5, 7], [6, 7]];

export const parseSceneBox = selfStarting(boxes.sceneBoxOf);
export const sceneBoxRecord = selfStarting((box: object | string) =>
  boxes.sceneBoxRecord(boxes.sceneBoxOf(box)),
);

export function boxCorners(box: object | string): Vec3[] {
  return sceneBoxRecord(box).corners;
}

export function projectBox(box: object | string, camera: Camera | CameraRecord): number[][] {
  const through =
    "worldToCameraCv" in camera ? camera : { ...camera, worldToCameraCv: camera.worldToCamera };
  return boxCorners(box).map((corner) => projectPoint(corner, through as Camera));
}
