// Cameras that orbit or follow, as near as keeps every frame inside the margin.
import {
  buildCamera,
  DEFAULT_MIN_DEPTH,
  mergeSupports,
  orbitRotation,
  type Support,
  supportArgs,
  supportValues,
  toSupport,
} from "../../core/framing.js";
import { addressOf } from "../../core/handle.js";
import { render } from "../../render/native.js";
import { cameraAt, type CameraTrack, POSE_NUMBERS } from "./camera-track.js";
import { breathe, type Cast } from "./cast.js";
import type { Settings } from "./settings.js";
import type { CameraMove, Framing } from "./views.js";

// The deviation of the bell that steadies a following camera: longer than a stride's sway.
const STEADYING_SECONDS = 0.5;
const BREATH_FRAMES = 64;

/** The middle of the box round the joints of these frames. */
function middleOf(joints: Float64Array[], frames: number, first: number, end: number): number[] {
  return [0, 1, 2].map((axis) => {
    let [low, high] = [Infinity, -Infinity];
    for (const own of joints) {
      const width = own.length / frames;
      for (let at = first * width + axis; at < end * width; at += 3)
        [low, high] = [Math.min(low, own[at]), Math.max(high, own[at])];
    }
    return (low + high) / 2;
  });
}

/** Each point is from a line that is fitted to its neighbours, so that the ends do not lag. */
function steadied(points: number[][], deviation: number): number[][] {
  const reach = Math.ceil(3 * deviation);
  return points.map((point, frame) => {
    const [first, end] = [Math.max(0, frame - reach), Math.min(points.length, frame + reach + 1)];
    const steps = Array.from({ length: end - first }, (_, i) => first + i - frame);
    const bell = steps.map((step) => Math.exp(-0.5 * (step / deviation) ** 2));
    const [s0, s1, s2] = [0, 1, 2].map((power) =>
      bell.reduce((sum, weight, i) => sum + weight * steps[i] ** power, 0),
    );
    const whole = s0 * s2 - s1 * s1;
    if (!(whole > 0)) return point;
    return point.map((_, axis) =>
      bell.reduce(
        (sum, weight, i) =>
          sum + ((weight * (s2 - s1 * steps[i])) / whole) * points[first + i][axis],
        0,
      ),
    );
  });
}

/** `fixed` has further points to keep in view. */
export async function trackAround(
  cast: Cast,
  joints: Float64Array[],
  fixed: number[],
  { framing, move: { orbit, follow } }: { framing: Framing; move: CameraMove },
  { fps, signal }: Settings,
): Promise<CameraTrack> {
  const { frames } = cast;
  const each = <T>(value: (frame: number) => T): T[] =>
    Array.from({ length: frames }, (_, frame) => value(frame));
  const centre = middleOf(joints, frames, 0, frames);
  const targets = follow
    ? steadied(
        each((frame) => middleOf(joints, frames, frame, frame + 1)),
        STEADYING_SECONDS * fps,
      )
    : each(() => centre);
  const azimuthAt = (frame: number): number => framing.azimuthDeg + (orbit * frame) / fps;
  const address = addressOf(cast.renderer);
  let distance = 0;
  let support: Support | undefined;
  for (let frame = 0; frame < frames; frame++) {
    const view = supportArgs({ ...framing, azimuthDeg: azimuthAt(frame) });
    const reachOf = (points: ArrayLike<number>): Support =>
      supportValues(points, view.R, view.kx, view.ky);
    render.api.startSurvey(address, [view]);
    const shown = [...cast.show(frame), follow ? [] : fixed].map(reachOf);
    render.api.surveyPose(address);
    const all = mergeSupports([toSupport(render.api.surveyedSupport(address, 0), 0), ...shown]);
    const target = reachOf(targets[frame]);
    const sides = (["axp", "axm", "ayp", "aym"] as const).map((side) => all[side] - target[side]);
    distance = Math.max(distance, ...sides, all.zmax - target.zmax + DEFAULT_MIN_DEPTH);
    support ??= all;
    if (frame % BREATH_FRAMES === 0) await breathe(signal);
  }
  const camera = buildCamera({ ...framing, support: support! });
  const poses = new Float64Array(frames * POSE_NUMBERS);
  targets.forEach((target, frame) => {
    const { yaw, pitch, R } = orbitRotation(azimuthAt(frame), framing.elevationDeg);
    const position = target.map((value, axis) => value + R[axis * 3 + 2] * distance);
    poses.set([...position, yaw, pitch, camera.fovDeg], frame * POSE_NUMBERS);
  });
  return { camera: cameraAt({ camera, poses }, 0), poses };
}
