import type { Clip } from "../../core/index.js";
import { scoreClip } from "../../ik/fly/fit.js";
import { checkedRecording, columnsOf, warnOfStrangers } from "../../ik/fly/recording.js";
import type { KeypointFit, Recording } from "../../ik/fly/types.js";
import {
  clipFromKeypoints,
  fitSkeleton,
  type PersonOptions,
  type SkeletonFitOptions,
} from "../../ik/index.js";

/** A weight for each point of each frame, and zero for one that is absent. */
function allWeights({ points, weights, absent }: Recording): Float64Array | undefined {
  if (!weights && !absent) return undefined;
  const sample = (values: ArrayLike<number>, i: number): number => values[i % values.length];
  return new Float64Array(points.length / 3).map((_, i) =>
    sample(absent ?? [0], i) ? 0 : sample(weights ?? [1], i),
  );
}

/** Keypoints as a clip of a BVH file's skeleton, and the same motion as named angles. */
export function fitPerson(
  skeleton: Clip,
  recording: Recording,
  options: SkeletonFitOptions & { approximate?: readonly string[] | undefined },
): KeypointFit & { clip: Clip } {
  const { jointNames } = skeleton;
  const { fps, boneLengths, onProgress } = options;
  const checked = checkedRecording(recording);
  columnsOf(checked, jointNames, "the skeleton");
  const pointNames = checked.pointNames ?? jointNames;
  const names = pointNames.map((name) => (jointNames.includes(name) ? name : null));
  const keypoints = { names, points: checked.points, weights: allWeights(checked) };
  const { clip, warnings } = fitSkeleton(skeleton, keypoints, { fps, boneLengths, onProgress });
  const fit = scoreClip(clip, checked, pointNames, options.approximate);
  return {
    ...fit,
    clip,
    warnings: [...warnOfStrangers(checked, jointNames, "the skeleton"), ...warnings],
  };
}

/** The same with no skeleton, for keypoints in a known layout. */
export function fitAnyPerson(
  recording: Recording,
  { approximate, ...options }: PersonOptions & { approximate?: readonly string[] | undefined },
): KeypointFit & { clip: Clip } {
  const { frameCount, points, pointNames: names } = recording;
  const { clip, jointPoints, warnings } = clipFromKeypoints(
    { frameCount, points, names, weights: allWeights(recording) },
    options,
  );
  const seen = checkedRecording({ frameCount, points: jointPoints });
  return { ...scoreClip(clip, seen, clip.jointNames, approximate), clip, warnings };
}
