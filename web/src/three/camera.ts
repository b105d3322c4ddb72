import { PerspectiveCamera } from "three";

import type { Camera } from "../core/camera.js";
import { cameraToRecord } from "../core/camera-record.js";
import * as check from "../core/checks.js";

/** A three.js camera that sees exactly what `camera` does. */
export function cameraToThree(camera: Camera, target = new PerspectiveCamera()): PerspectiveCamera {
  if (!target?.isPerspectiveCamera) check.refuse("target", "a THREE.PerspectiveCamera", target);
  const { fovDeg, width, height, near, far, position, yaw, pitch } = cameraToRecord(camera);
  Object.assign(target, { fov: fovDeg, aspect: width / height, near, far });
  target.position.copy(position);
  target.rotation.set(pitch, yaw, 0, "YXZ");
  target.updateProjectionMatrix();
  target.updateMatrixWorld();
  return target;
}
