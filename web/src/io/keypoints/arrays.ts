// Keypoints in numpy arrays, or in anything that has been made into one.
import { checkLimit, MAX_KEYPOINT_FRAMES } from "../../core/limits.js";
import { listNpz, readNpy, readNpz } from "../../core/numpy.js";
import type { NdArray } from "../../core/raw-array.js";
import { namesMember, rateOf, realNumbers, refuse } from "../../ik/named-arrays.js";
import { ik } from "../../ik/native.js";
import { emptyTake, type PointFile, type PointTake, refuseImagePoints } from "./point-file.js";

export const HUMANML3D_FEATURES = 263;
const SMPL_BODY_JOINTS = 22;
// The shoulders and the elbows or hips.
const FEWEST_POINTS = 4;
// x, y and z, and then MediaPipe's visibility and presence.
const WIDEST_POINT = 5;

const POINTS_KEY =
  /^(pts3d|(pred_|posed_|world_)?(joints?|keypoints?|kpts?|landmarks|pose|poses|positions?|points)(_?3d)?(_world)?|reconstruction|motion|xyz)$/i;
const WEIGHTS_KEY = /^(weights|(keypoint_)?scores?|conf|confidences?|visibility)$/i;
const RATE_KEY = /^(fps|(mocap_)?frame_?rate|rate)$/i;

/** How many numbers each point of a flat row has, by the counts that layouts come in. */
export function widthOfRow(length: number): number | undefined {
  const counts = ik.api.layouts().flatMap((layout) => [...layout.counts]);
  return [3, 4, 2].find((width) => length > 0 && counts.includes(length / width));
}

/** Where a value is: the count and the stride of takes, frames, points and coordinates. */
type Axes = [count: number, stride: number][];

function axesOf(given: number[], hasNames: boolean): Axes | undefined {
  const shape = [...given];
  while (shape.length > 3 && shape[0] === 1) shape.shift();
  const last = shape.at(-1) ?? 0;
  if (shape.length === 2 && last > WIDEST_POINT) {
    const width = widthOfRow(last) ?? (hasNames && last % 3 === 0 ? 3 : undefined);
    if (width === undefined) return;
    shape.splice(1, 1, last / width, width);
  }
  if (shape.length < 2 || shape.length > 4) return;
  while (shape.length < 4) shape.unshift(1);
  const axes = shape.map((count, i): Axes[0] => [
    count,
    shape.slice(i + 1).reduce((a, b) => a * b, 1),
  ]);
  // MDM's is samples × joints × 3 × frames. A tracker's may be frames × people × joints × 3.
  const isFramesLast = shape[2] === 3 && shape[3] > WIDEST_POINT;
  const order = isFramesLast ? [0, 3, 1, 2] : shape[0] > shape[1] ? [1, 0, 2, 3] : [0, 1, 2, 3];
  const [, , [points], [width]] = order.map((axis) => axes[axis]);
  return points >= FEWEST_POINTS && width >= 2 && width <= WIDEST_POINT
    ? order.map((axis) => axes[axis])
    : undefined;
}

function takesAlong(data: Float64Array, axes: Axes): PointTake[] {
  const [[takes, takeStride], [frames, frameStride], [count, pointStride], [width, stride]] = axes;
  if (width === 2) refuseImagePoints();
  checkLimit(takes * Math.max(frames, 1), MAX_KEYPOINT_FRAMES, "the number of frames");
  return Array.from({ length: Math.max(takes, 1) }, (_, index) => {
    const take = emptyTake(takes && frames, count, width > 3);
    for (let i = 0; i < frames * count; i++) {
      const at =
        index * takeStride + Math.floor(i / count) * frameStride + (i % count) * pointStride;
      for (let k = 0; k < 3; k++) take.points[i * 3 + k] = data[at + k * stride];
      if (take.weights) take.weights[i] = data[at + 3 * stride];
    }
    return take;
  });
}

function takesOfFeatures(data: Float64Array, frames: number): PointTake[] {
  const size = frames * HUMANML3D_FEATURES;
  if (data.length === 0) refuse("it has no frames.");
  checkLimit(data.length / HUMANML3D_FEATURES, MAX_KEYPOINT_FRAMES, "the number of frames");
  // The last four are foot contacts, which are 0 or 1 until they are normalised.
  const isNormalised = data.some(
    (value, i) => i % HUMANML3D_FEATURES >= HUMANML3D_FEATURES - 4 && value < -0.9,
  );
  if (isNormalised)
    refuse(
      "these HumanML3D features are still normalised. Save features * Std + Mean, with the dataset's Std.npy and Mean.npy.",
    );
  return Array.from({ length: data.length / size }, (_, take) => ({
    ...emptyTake(frames, SMPL_BODY_JOINTS, false),
    points: ik.api.jointsFromFeatures(data.subarray(take * size, (take + 1) * size)),
  }));
}

const isFeatures = (shape: number[]): boolean =>
  shape.length > 1 && shape.at(-1) === HUMANML3D_FEATURES && shape.at(-2) !== 3;

/** Nothing if the array is not shaped as points are. */
export function takesOfArray(
  array: NdArray,
  name: string,
  hasNames = false,
): PointTake[] | undefined {
  if (isFeatures(array.shape))
    return takesOfFeatures(realNumbers(array, name), array.shape.at(-2)!);
  const axes = axesOf(array.shape, hasNames);
  return axes && takesAlong(realNumbers(array, name), axes);
}

export function readNpyPoints(bytes: Uint8Array): PointFile | undefined {
  const array = readNpy(bytes);
  const takes = Array.isArray(array.data) ? undefined : takesOfArray(array, "the array");
  return takes && { takes };
}

/** The 3D array with the likeliest key, or else a 2D one, to be refused. */
function pointsKey(members: Record<string, NdArray>): string | undefined {
  const widthOf = (key: string): number => {
    const { shape, data } = members[key];
    if (Array.isArray(data) || (shape.length < 3 && !POINTS_KEY.test(key) && !isFeatures(shape)))
      return 0;
    return isFeatures(shape) ? 3 : (axesOf(shape, false)?.[3][0] ?? 0);
  };
  const all = Object.keys(members);
  const solid = all.filter((key) => widthOf(key) > 2 && !/2d/i.test(key));
  const likeliest = [
    solid.filter((key) => /3d/i.test(key)),
    solid.filter((key) => POINTS_KEY.test(key)),
    solid,
  ].find((keys) => keys.length > 0);
  if (likeliest && likeliest.length > 1 && !likeliest.includes("pts3d"))
    refuse(
      `${likeliest.slice(0, 2).join(" and ")} could each be the points. Call the right one pts3d.`,
    );
  return (
    likeliest?.find((key) => key === "pts3d") ??
    likeliest?.[0] ??
    all.find((key) => widthOf(key) > 0)
  );
}

export function readNpzPoints(bytes: Uint8Array): PointFile | undefined {
  if (!listNpz(bytes).some(({ shape, skipped }) => shape.length > 1 && !skipped)) return;
  const members = readNpz(bytes);
  const key = pointsKey(members);
  if (key === undefined) return;
  const takes = takesOfArray(members[key], key)!;
  const samples = takes[0].points.length / 3;
  const count = samples / takes[0].frameCount;
  const perPoint = (pattern: RegExp): Float64Array | undefined => {
    const name = Object.keys(members).find((each) => pattern.test(each));
    const values = name === undefined ? undefined : realNumbers(members[name], name);
    if (!values || [count, samples * takes.length].includes(values.length)) return values;
    return refuse(`${name} must have a number for each point, or for each point of each frame.`);
  };
  const [weights, absent] = [perPoint(WEIGHTS_KEY), perPoint(/^absent$/)];
  for (const [index, take] of (weights ?? absent) ? takes.entries() : []) {
    const at = (values: Float64Array, i: number): number =>
      values[(index * samples + i) % values.length];
    take.weights = new Float64Array(samples).map((_, i) =>
      absent && at(absent, i) ? 0 : weights ? at(weights, i) : 1,
    );
  }
  const namesKey = namesMember(members, count);
  const names = namesKey === undefined ? undefined : members[namesKey].data;
  if (names && !(Array.isArray(names) && names.length === count))
    refuse(`${namesKey} must be ${count} strings, one for each point of ${key}.`);
  return {
    takes,
    names,
    fps: rateOf(members[Object.keys(members).find((each) => RATE_KEY.test(each)) ?? "fps"]),
  };
}
