// A camera on every frame.
import { type Camera, intrinsicsFromFov, projectPoints, withMatrices } from "../../core/camera.js";
import { cameraToRecord } from "../../core/camera-record.js";
import { Rows } from "./json-rows.js";

/** It is plain data, for the threads. */
export interface CameraTrack {
  /** On the first frame. */
  camera: Camera;
  /** If it moves, for each frame: x, y, z, yaw, pitch and fovDeg. */
  poses?: Float64Array | undefined;
}

export const POSE_NUMBERS = 6;

export function cameraAt({ camera, poses }: CameraTrack, frame: number): Camera {
  if (!poses) return camera;
  const [x, y, z, yaw, pitch, fovDeg] = poses.subarray(frame * POSE_NUMBERS);
  const lens = intrinsicsFromFov({ ...camera, fovDeg });
  return withMatrices({ ...camera, ...lens, position: { x, y, z }, yaw, pitch });
}

/** u, v and depth of frames × points × 3, each frame through its own camera. */
export function projectFrames(
  points: Float64Array,
  frames: number,
  track: CameraTrack,
): Float64Array {
  if (!track.poses) return projectPoints(points, track.camera) as Float64Array;
  const projected = new Float64Array(points.length);
  const width = points.length / frames;
  for (let frame = 0; frame < frames; frame++) {
    const own = points.subarray(frame * width, (frame + 1) * width);
    projected.set(projectPoints(own, cameraAt(track, frame)), frame * width);
  }
  return projected;
}

/** The content of cameras.json. */
export function trackRecord(
  track: CameraTrack,
  frames: number,
  fps: number,
): Record<string, unknown> {
  return {
    convention:
      "The camera of each frame. Its fields mean what they do in camera.json, which has the first.",
    fps,
    frames: new Rows(frames, (frame) => {
      const { width, height, fovDeg, K, position, yaw, pitch, worldToCamera } = cameraToRecord(
        cameraAt(track, frame),
      );
      return { width, height, fovDeg, K, position, yaw, pitch, worldToCamera };
    }),
  };
}
