import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import { withoutSlips } from "../core/options.js";
import type { Keypoints } from "./types.js";

/** Finds joints by name. */
export interface JointIndex {
  count: number;
  byName: ReadonlyMap<string, number>;
}

export function jointIndex(jointNames: readonly string[]): JointIndex {
  return {
    count: jointNames.length,
    byName: new Map(jointNames.map((name, joint) => [name, joint])),
  };
}

function jointsOf(names: unknown, index: JointIndex): number[] {
  if (!Array.isArray(names) || names.length === 0) check.refuse("names", "a list of names", names);
  const taken = new Set<number>();
  return Array.from(names, (name: unknown) => {
    if (name === null) return -1;
    if (typeof name !== "string") check.refuse("each of names", "a string or null", name);
    const joint = index.byName.get(name);
    const quoted = JSON.stringify(name.slice(0, 60));
    if (joint === undefined) {
      const some = JSON.stringify([...index.byName.keys()].slice(0, 4)).slice(1, -1);
      const message = `the keypoint ${quoted} is no joint. Give it a joint's name (${some}, ...), or null to leave it out.`;
      throw new MarrowError("unknown-joint", message);
    }
    if (taken.has(joint)) throw new MarrowError("bad-argument", `names has ${quoted} twice.`);
    taken.add(joint);
    return joint;
  });
}

export function checkedKeypoints(
  keypoints: Keypoints,
  index: JointIndex,
): { frameCount: number } & Record<string, unknown> {
  const { names, points, weights, imagePoints, imageWeights } = withoutSlips(
    keypoints,
    ["names", "points", "weights", "imagePoints", "imageWeights"],
    "keypoints",
  );
  const joints = names === undefined ? undefined : jointsOf(names, index);
  const count = joints?.length ?? index.count;
  const frameCount =
    points === undefined && imagePoints !== undefined
      ? check.rows(imagePoints, "imagePoints", count * 2)
      : check.rows(points, "points", count * 3);
  const samples = frameCount * count;
  if (imagePoints !== undefined) check.numbers(imagePoints, "imagePoints", samples * 2);
  if (weights !== undefined) check.numbers(weights, "weights", points ? samples : 0);
  if (imageWeights !== undefined) {
    check.numbers(imageWeights, "imageWeights", imagePoints ? samples : 0);
  }
  return { frameCount, joints, points, weights, imagePoints, imageWeights };
}
