import { readNpz } from "marrow-motion";

import { readShared } from "./environment.mjs";

export const readIkJson = (name) => JSON.parse(readShared("ik", name));

/** One of QuickIK's bodies, with its fixtures' frames as keypoints by their kind. */
export function quickIkBody(name) {
  const golden = readIkJson("golden.json")[name];
  const fixtures = readIkJson(golden.fixtures);
  const keypoints = (kind) => ({
    names: fixtures.leg_joint_names,
    points: Float64Array.from(fixtures[`${kind}_frames`].flatMap((f) => f.target_ego.flat())),
  });
  return { plan: readIkJson(golden.plan), golden, fixtures, keypoints };
}

export const DEEPERFLY_OPTIONS = { mode: "quickik", maxIterations: 60, damping: 0.1 };

/** The walking fly's stored plan, and its leg points in that plan's frame. */
export function walkingFly() {
  const plan = JSON.parse(readShared("fly", "golden", "walking_plan.json"));
  const { rot, scale, trans } = plan["x-deeperfly"].body_sim;
  const { pts3d, point_names } = readNpz(readShared("fly", "recordings", "walking.npz"));
  const points = Float64Array.from(pts3d.data, (_, i) => {
    const first = i - (i % 3);
    const along = (k) => rot[k][i % 3] * (pts3d.data[first + k] - trans[k]);
    return (along(0) + along(1) + along(2)) / scale;
  });
  const isJoint = (name) => plan.joints.some((joint) => joint.name === name);
  const names = point_names.data.map((name) => (isJoint(name) ? name : null));
  return { plan, keypoints: { names, points } };
}

/** Each frame as keypoints of its own. */
export function eachFrame({ names, points }) {
  const width = names.length * 3;
  return Array.from({ length: points.length / width }, (_, f) => ({
    names,
    points: points.subarray(f * width, (f + 1) * width),
  }));
}

/** The root mean square of the values that are not NaN. */
export function rms(values) {
  const seen = values.filter((value) => !Number.isNaN(value));
  return Math.sqrt(seen.reduce((sum, value) => sum + value * value, 0) / seen.length);
}
