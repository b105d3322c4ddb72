import {
  type Camera,
  checkedPosition,
  type Fitting,
  flatMatrix,
  type Intrinsics,
  intrinsicsFromFov,
  type Position,
  toRows,
  USUAL_FAR,
  USUAL_NEAR,
  withMatrices,
} from "./camera.js";
import * as check from "./checks.js";
import { checkLimit, MAX_RECORD_BYTES } from "./limits.js";

// Enough for a record that was rounded to six decimals, or went through float32.
const ROUNDING = 2e-6;
const BINDING_AXES = ["x", "y", "depth", "given"] as const;

/** The content of `camera.json`. */
export interface CameraRecord extends Intrinsics, Fitting {
  K: number[][];
  position: Position;
  yaw: number;
  pitch: number;
  rotationOrder: "YXZ";
  near: number;
  far: number;
  static: true;
  worldToCamera: number[][];
  worldToCameraGl: number[][];
  cameraToWorldRotationThree: number[][];
  convention: Record<string, string>;
}

export function cameraToRecord(given: Camera): CameraRecord {
  const { cameraToWorldRotation, worldToCameraCv, worldToCameraGl, ...camera } =
    cameraFromRecord(given);
  return {
    ...camera,
    K: [
      [camera.fx, 0, camera.cx],
      [0, camera.fy, camera.cy],
      [0, 0, 1],
    ],
    rotationOrder: "YXZ",
    near: camera.near ?? USUAL_NEAR,
    far: camera.far ?? USUAL_FAR,
    static: true,
    worldToCamera: worldToCameraCv,
    worldToCameraGl,
    cameraToWorldRotationThree: toRows(cameraToWorldRotation, 3),
    convention: {
      world: "Metres, right-handed, +Y up. Azimuth 0 puts the camera on the +Z side.",
      worldToCamera: "Takes a world point to X right, Y down and Z ahead, as OpenCV does.",
      projection: "A plain pinhole: (u, v) = (fx X / Z + cx, fy Y / Z + cy).",
      image: "(0, 0) is the image's top left corner, so the first pixel's centre is (0.5, 0.5).",
      worldToCameraGl: "The same view with Y up and Z behind: three.js's matrixWorldInverse.",
      threeCamera:
        "A PerspectiveCamera of fov fovDeg at position, with Euler(pitch, yaw, 0, 'YXZ').",
      gvhmr: "gvhmrFMm is the value of GVHMR's --f-mm that gives this fx.",
    },
  };
}

function agree(name: string, stored: unknown, rebuilt: number, tolerance: number): void {
  if (Math.abs(check.finite(stored, name) - rebuilt) <= tolerance) return;
  check.refuse(name, `${rebuilt}, which the size, fovDeg, angles and position give`, stored);
}

/** Rebuilds a camera from `camera.json`, as text or parsed. Stored values that disagree are refused. */
export function cameraFromRecord(record: object | string): Camera {
  if (typeof record === "string") checkLimit(record.length, MAX_RECORD_BYTES, "the record's size");
  return check.fromJson(record, "camera record", "bad-camera", (fields) => {
    const optional = (key: string): number | null =>
      (fields[key] ?? null) === null ? null : check.finite(fields[key], key);
    const camera: Camera = withMatrices({
      ...intrinsicsFromFov(fields as unknown as Intrinsics),
      gvhmrFMm: optional("gvhmrFMm"),
      azimuthDeg: optional("azimuthDeg"),
      elevationDeg: optional("elevationDeg"),
      margin: optional("margin"),
      position: checkedPosition(fields.position, "position"),
      yaw: check.finite(fields.yaw, "yaw"),
      pitch: check.finite(fields.pitch, "pitch"),
      bindingAxis:
        BINDING_AXES[check.choice(fields.bindingAxis ?? "given", "bindingAxis", BINDING_AXES)],
    });
    for (const [key, usual] of [
      ["near", USUAL_NEAR],
      ["far", USUAL_FAR],
    ] as const) {
      if ((fields[key] ?? usual) !== usual) camera[key] = check.positive(fields[key], key);
    }
    if (!Number.isFinite(camera.fy)) check.refuse("fovDeg", "that of a real lens", camera.fovDeg);
    // An angle's rounding grows with the lens's length, and with the distance from the origin.
    for (const key of ["fx", "fy", "cx", "cy"] as const) {
      const tolerance = ROUNDING * (1 + camera[key] / Math.min(camera.fovDeg, 10));
      agree(key, fields[key] ?? camera[key], camera[key], tolerance);
    }
    const { x, y, z } = camera.position;
    const rebuilt = camera.worldToCameraCv.flat();
    flatMatrix(fields.worldToCamera ?? camera.worldToCameraCv, "worldToCamera").forEach(
      (value, i) => {
        const tolerance = ROUNDING * (i % 4 < 3 ? 1 : 1 + Math.hypot(x, y, z));
        agree(`worldToCamera[${i >> 2}][${i % 4}]`, value, rebuilt[i], tolerance);
      },
    );
    return camera;
  });
}
