import { sceneBoxRecord } from "../../core/boxes.js";
import { clippingPlanes, USUAL_FAR } from "../../core/camera.js";
import {
  buildCamera,
  mergeSupports,
  supportArgs,
  supportValues,
  toSupport,
} from "../../core/framing.js";
import { addressOf } from "../../core/handle.js";
import { render } from "../../render/native.js";
import { trackAround } from "./camera-moves.js";
import { trackAlong } from "./camera-path.js";
import { type CameraTrack, projectFrames } from "./camera-track.js";
import { breathe, type Cast } from "./cast.js";
import type { Settings } from "./settings.js";

// A coarse pass first finds nearly the final extremes, and then little needs skinning.
const STRIDE = 16;

/** The renderer has no far plane, so the record's must not cut what it draws. */
function seeingAsFarAs(track: CameraTrack, joints: Float64Array[], frames: number): CameraTrack {
  const depths = joints.map((own) =>
    projectFrames(own, frames, track).reduce(
      (most, value, i) => (i % 3 === 2 && value > most ? value : most),
      0,
    ),
  );
  const { far = 0 } = clippingPlanes(0, Math.max(...depths));
  return far > (track.camera.far ?? USUAL_FAR)
    ? { ...track, camera: { ...track.camera, far } }
    : track;
}

/** Plays the whole motion, for each character's joints (frames × joints × 3) and each view's camera. */
export async function measure(
  cast: Cast,
  settings: Settings,
): Promise<{ joints: Float64Array[]; tracks: CameraTrack[] }> {
  const { views, stage, fps, signal } = settings;
  const { frames } = cast;
  const address = addressOf(cast.renderer);
  const fitted = views.flatMap(({ framing, move }) => (framing && !move ? [framing] : []));
  render.api.startSurvey(address, fitted.map(supportArgs));
  const joints = cast.actors.map(
    ({ figure }) => new Float64Array(frames * figure.joints.length * 3),
  );
  for (let start = 0; start < STRIDE; start++) {
    for (let frame = start; frame < frames; frame += STRIDE) {
      cast.show(frame).forEach((own, index) => joints[index].set(own, frame * own.length));
      render.api.surveyPose(address);
    }
    await breathe(signal);
  }

  const surveyed = fitted.map((_, index) =>
    toSupport(render.api.surveyedSupport(address, index), 0),
  );
  const corners = stage.sceneBox ? sceneBoxRecord(stage.sceneBox).corners.flat() : [];
  const tracks: CameraTrack[] = [];
  for (const { given, framing, move, path } of views) {
    if (framing && !move) {
      const { R, kx, ky } = supportArgs(framing);
      const others = [...joints, corners].map((points) => supportValues(points, R, kx, ky));
      const support = mergeSupports([surveyed[fitted.indexOf(framing)], ...others]);
      tracks.push({ camera: buildCamera({ ...framing, support }) });
      continue;
    }
    const track = framing
      ? await trackAround(cast, joints, corners, { framing, move: move! }, settings)
      : path
        ? trackAlong(path.keys, path, frames, fps)
        : { camera: given! };
    tracks.push(seeingAsFarAs(track, joints, frames));
  }
  return { joints, tracks };
}
