import { sceneBoxRecord } from "../../core/boxes.js";
import { type Camera, clippingPlanes, projectPoints, USUAL_FAR } from "../../core/camera.js";
import {
  buildCamera,
  mergeSupports,
  supportArgs,
  supportValues,
  toSupport,
} from "../../core/framing.js";
import { addressOf } from "../../core/handle.js";
import { render } from "../../render/native.js";
import type { PreparedMotion, Actor } from "./actor.js";
import type { Settings } from "./settings.js";

// A coarse pass first finds nearly the final extremes, and then little needs skinning.
const STRIDE = 16;

/** The renderer has no far plane, so the record's must not cut what it draws. */
function seeingAsFarAs(camera: Camera, joints: Float64Array): Camera {
  const projected = projectPoints(joints, camera) as Float64Array;
  const farthest = projected.reduce(
    (most, value, i) => (i % 3 === 2 && value > most ? value : most),
    0,
  );
  const { far = 0 } = clippingPlanes(0, farthest);
  return far > (camera.far ?? USUAL_FAR) ? { ...camera, far } : camera;
}

/** Plays the whole motion once, for its joints (frames × joints × 3) and each view's camera. */
export async function measure(
  actor: Actor,
  prepared: PreparedMotion,
  { views, sceneBox, signal }: Settings,
): Promise<{ joints: Float64Array; cameras: Camera[] }> {
  const address = addressOf(actor.renderer);
  const fitted = views.flatMap(({ framing }) => (framing ? [framing] : []));
  render.api.startSurvey(address, fitted.map(supportArgs));
  const width = actor.figure.joints.length * 3;
  const joints = new Float64Array(prepared.frames * width);
  for (let start = 0; start < STRIDE; start++) {
    for (let frame = start; frame < prepared.frames; frame += STRIDE) {
      joints.set(actor.show(prepared, frame), frame * width);
      render.api.surveyPose(address);
    }
    await new Promise(setImmediate);
    signal?.throwIfAborted();
  }

  const corners = sceneBox ? sceneBoxRecord(sceneBox).corners.flat() : [];
  const cameras = views.map(({ given, framing }) => {
    if (!framing) return seeingAsFarAs(given, joints);
    const { R, kx, ky } = supportArgs(framing);
    const surveyed = render.api.surveyedSupport(address, fitted.indexOf(framing));
    const support = mergeSupports([
      toSupport(surveyed, 0),
      ...[joints, corners].map((points) => supportValues(points, R, kx, ky)),
    ]);
    return buildCamera({ ...framing, support });
  });
  return { joints, cameras };
}
