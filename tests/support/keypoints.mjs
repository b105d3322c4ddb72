// Keypoints whose truth is known, and the files that trackers would save them in.
import { jointPositions } from "marrow-motion";
import { Quaternion, Vector3 } from "three";

import { landmarksOf, personAt } from "../../examples/performer.js";

export const DEGREES = 180 / Math.PI;
export const range = (length) => Array.from({ length }, (_, i) => i);
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const both = (...parts) => parts.flatMap((part) => [`left_${part}`, `right_${part}`]);

export const LIMB_POINTS = both("shoulder", "elbow", "wrist", "hip", "knee", "ankle");
/** The same twelve as roles. */
export const LIMB_POINT_ROLES = [
  "UpperArm",
  "LowerArm",
  "Hand",
  "UpperLeg",
  "LowerLeg",
  "Foot",
].flatMap((part) => [`left${part}`, `right${part}`]);
/** Pairs of places in those lists. */
export const BONES = [0, 1, 2, 3, 6, 7, 8, 9].map((from) => [from, from + 2]);

/** The performer through all of their moves, walking off as they go, with the feet near zero. */
export function performance(frames = 60, fps = 20, start = 1.5) {
  return range(frames).map((f) => {
    const person = personAt(start + f / fps);
    const shift = new Vector3(0.3 * (f / fps), -person.left_heel.y, 0.5);
    for (const point of Object.values(person)) point.add(shift);
    const middle = (a, b) => person[a].clone().lerp(person[b], 0.5);
    const crown = middle("left_ear", "right_ear").lerp(person.head, -1.2);
    return { ...person, neck: middle("left_shoulder", "right_shoulder"), crown };
  });
}

const sided = (side, ...parts) => parts.map((part) => `${side}_${part}`);
const [ARM, LEG] = [
  ["shoulder", "elbow", "wrist"],
  ["hip", "knee", "ankle"],
];
const FOOT = ["foot_index", "foot_index", "heel"];

/** From each project's own documentation. */
export const LAYOUTS = {
  coco: ["nose", ...both("eye", "ear"), ...LIMB_POINTS],
  h36m: [
    "hips",
    ...sided("right", ...LEG),
    ...sided("left", ...LEG),
    "chest",
    "neck",
    "nose",
    "crown",
    ...sided("left", ...ARM),
    ...sided("right", ...ARM),
  ],
  body25: [
    ...["nose", "neck", ...sided("right", ...ARM), ...sided("left", ...ARM), "hips"],
    ...[
      ...sided("right", ...LEG),
      ...sided("left", ...LEG),
      "right_eye",
      "left_eye",
      "right_ear",
      "left_ear",
    ],
    ...[...sided("left", ...FOOT), ...sided("right", ...FOOT)],
  ],
};

/** frames × points × 3, nested. */
export const nested = (people, names, move = (point) => point) =>
  people.map((person) => names.map((name) => move(person[name].clone()).toArray()));

export const mediaPipeFrames = (frames, options, start = 1.5) =>
  range(frames).map((f) => landmarksOf(personAt(start + f / 30), options));

/** `at(frame, i)` is the place of the ith of `joints`. */
export function placesOf(clip, joints) {
  const positions = jointPositions(clip);
  const indices = joints.map((joint) =>
    typeof joint === "string" ? clip.jointNames.indexOf(joint) : joint,
  );
  return (frame, i) =>
    new Vector3().fromArray(positions, (frame * clip.parents.length + indices[i]) * 3);
}

/** Degrees between the eight bones of two bodies, in every frame. Each is a function as `placesOf` gives. */
export const boneErrors = (a, b, frames) =>
  range(frames).flatMap((f) =>
    BONES.map(
      ([from, to]) =>
        a(f, to)
          .sub(a(f, from))
          .angleTo(b(f, to).sub(b(f, from))) * DEGREES,
    ),
  );

export const localRotation = (clip, frame, joint) =>
  new Quaternion().fromArray(clip.rotations, (frame * clip.parents.length + joint) * 4);

export const worldRotation = (clip, frame, joint) =>
  clip.parents[joint] < 0
    ? localRotation(clip, frame, joint)
    : worldRotation(clip, frame, clip.parents[joint]).multiply(localRotation(clip, frame, joint));

/** The most degrees by which any joint of `fit` turns further in a frame than it does in `truth`. */
export function worstExtraStep(fit, truth) {
  const step = (clip, f, j) =>
    localRotation(clip, f, j).angleTo(localRotation(clip, f + 1, j)) * DEGREES;
  return range(fit.frameCount - 1).reduce(
    (worst, f) =>
      Math.max(worst, ...range(fit.parents.length).map((j) => step(fit, f, j) - step(truth, f, j))),
    -Infinity,
  );
}

export const gaussian = (random) =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** A tracker's faults on the twelve limb points: 2 cm of noise, and now and then a swap or an outlier. */
export function withFaults(at, frames, metre, random) {
  const noisy = (size) =>
    new Vector3(gaussian(random), gaussian(random), gaussian(random)).multiplyScalar(size * metre);
  const points = range(frames).map((f) => range(12).map((i) => at(f, i).add(noisy(0.02))));
  const [swapped, outliers] = [[], []];
  for (let f = 8; f < frames - 8; f += 12) {
    if (random() < 0.5) {
      points[f][Math.floor(random() * 12)].add(noisy(1).setLength((0.4 + 0.6 * random()) * metre));
      outliers.push(f);
      continue;
    }
    const pairs = [[6, 8, 10], [8, 10], [0, 2, 4], [10], [0, 2, 4, 6, 8, 10]][
      Math.floor(random() * 5)
    ];
    for (const frame of range(1 + Math.floor(random() * 4)).map((i) => f + i)) {
      for (const i of pairs)
        [points[frame][i], points[frame][i + 1]] = [points[frame][i + 1], points[frame][i]];
      swapped.push(frame);
    }
  }
  return { points: points.flat().flatMap((point) => point.toArray()), swapped, outliers };
}
