// Keypoints in JSON: nested arrays, or frames as MediaPipe, OpenPose, MMPose and their like write them.
import { MarrowError, messageOf } from "../../core/error.js";
import { isFields } from "../../core/checks.js";
import { refuse } from "../../ik/named-arrays.js";
import { takesOfArray, widthOfRow } from "./arrays.js";
import { emptyTake, type PointFile, refuseImagePoints } from "./point-file.js";
import { FRAME_KEY, TIME_KEY, timelineOf } from "./timeline.js";

type Fields = Record<string, unknown>;

interface Point {
  name: string | undefined;
  /** x, y, z and its confidence, as far as it has them. */
  values: unknown[];
}

/** The keys that hold a body's points, the best first. */
const BODY_KEYS = [
  /^(pose_?)?world_?landmarks$/i,
  /^(pose_?|body_?)?(keypoints|joints|points|pts|positions|landmarks)_?3d$/i,
  /^(people|persons|poses|instances|bodies)$/i,
  /^(pose_?|body_?)?(landmarks?|keypoints|joints|points|positions)$|^(pose|body|skeleton|xyz)$/i,
  /^(pose_?)?keypoints_?2d$/i,
];
const FRAMES_KEYS = [
  /^(frames|instance_info|annotations|results|data|motion|sequence)$/i,
  ...BODY_KEYS,
];
const HAND_KEYS = ["left", "right"].map(
  (side) => new RegExp(`^(${side}_?hand_?(world_?)?(landmarks)?|hand_${side}_keypoints_3d)$`, "i"),
);
const SCORE_KEY = /^(visibility|score|confidence|conf|c|v)$/i;
const SCORES_KEY = /^(keypoint_)?(scores|confidences?)$/i;
const NAMES_KEY = /^((key)?points?_?|joints?_?|landmarks?_?|markers?_?)?(names|labels)$/i;
const RATE_KEY = /^(fps|(frame|video|sample)_?(rate|fps)|rate)$/i;
const [HAND_POINTS, DEEPEST] = [21, 6];

const isFilled = (value: unknown): boolean =>
  Array.isArray(value) ? value.length > 0 : isFields(value);
const isScalar = (value: unknown): boolean => value === null || typeof value !== "object";
const numberOf = (value: unknown): number =>
  typeof value === "number" || (typeof value === "string" && value.trim()) ? Number(value) : NaN;

function field(
  from: unknown,
  pattern: RegExp,
  suits = (value: unknown): boolean => value !== undefined,
): unknown {
  return isFields(from)
    ? Object.entries(from).find(([key, value]) => pattern.test(key) && suits(value))?.[1]
    : undefined;
}

const firstOf = (from: Fields, patterns: RegExp[], suits: (value: unknown) => boolean): unknown =>
  patterns.map((pattern) => field(from, pattern, suits)).find((value) => value !== undefined);

function isPoint(value: unknown): boolean {
  if (Array.isArray(value)) return value.length >= 2 && value.length <= 5 && value.every(isScalar);
  return isFields(value) && (("x" in value && "y" in value) || isFields(value.position));
}

function pointOf(value: unknown, key?: string): Point {
  if (!isFields(value))
    return { name: key, values: Array.isArray(value) ? value : [NaN, NaN, NaN] };
  const { x, y, z } = isFields(value.position) ? value.position : value;
  const name = key ?? field(value, /^(name|part|label)$/i, (each) => typeof each === "string");
  const score = field(value, SCORE_KEY) ?? undefined;
  return {
    name: name as string | undefined,
    values: z === undefined ? [x, y] : [x, y, z, ...(score === undefined ? [] : [score])],
  };
}

/** The first person's points in a frame. A flat row of an unknown width is one long point. */
function pointsOf(frame: unknown, depth = 0): Point[] {
  if (depth > DEEPEST || !isFilled(frame)) return [];
  if (Array.isArray(frame)) {
    if (frame.some(isPoint)) return frame.map((each) => pointOf(each));
    if (!frame.every(isScalar)) return pointsOf(frame[0], depth + 1);
    const width = widthOfRow(frame.length) ?? frame.length;
    return Array.from({ length: frame.length / width }, (_, i) =>
      pointOf(frame.slice(i * width, (i + 1) * width)),
    );
  }
  // An empty list of the best kind means that nobody was found, whatever the others hold.
  const body = firstOf(frame as Fields, BODY_KEYS, (value) => typeof value === "object");
  if (body === undefined)
    return Object.entries(frame as Fields).flatMap(([key, value]) =>
      isPoint(value) ? [pointOf(value, key)] : [],
    );
  const points = pointsOf(body, depth + 1);
  const scores = field(frame, SCORES_KEY);
  if (Array.isArray(scores) && scores.length === points.length)
    points.forEach(
      (point, i) => point.values.length === 3 && (point.values = [...point.values, scores[i]]),
    );
  const hands = HAND_KEYS.map((pattern) => pointsOf(field(frame, pattern, isFilled), depth + 1));
  if (!hands.some((hand) => hand.length === HAND_POINTS) || points.some(({ name }) => name))
    return points;
  // Layouts list both hands after the body. A hand tracker's scores mean nothing.
  const whole = hands.flatMap((hand) =>
    Array.from({ length: HAND_POINTS }, (_, i) => pointOf(hand[i]?.values.slice(0, 3))),
  );
  return points.length > 0 ? [...points, ...whole] : [];
}

function framesOf(root: unknown, depth = 0): unknown[] {
  if (depth > DEEPEST || !isFilled(root)) return [];
  if (Array.isArray(root)) {
    if (root.some(isPoint)) return [root];
    // A generator's batch of one.
    const isBatch =
      root.length === 1 && Array.isArray(root[0]) && !(root[0] as unknown[]).every(isScalar);
    return isBatch ? framesOf(root[0], depth + 1) : root;
  }
  const entries = Object.entries(root as Fields);
  const numbered = entries.filter(([key]) => /^(frame_?)?\d+$/i.test(key));
  if (numbered.length > 0 && numbered.length >= entries.length - 4)
    return numbered.map(([, value]) => value);
  const inner = firstOf(root as Fields, FRAMES_KEYS, isFilled);
  return inner === undefined ? [root] : framesOf(inner, depth + 1);
}

function parse(text: string): unknown {
  try {
    // Python writes a missing number so.
    return JSON.parse(text.replace(/(NaN|-?Infinity)(?=\s{0,200}[,\]}])/g, "null"));
  } catch (cause) {
    throw new MarrowError("unknown-motion", `this is not sound JSON: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** Each point's column, by its name if it has one, since a frame may leave some out. */
function columnsOf(frames: Point[][]): Map<string | number, number> {
  const keys = new Set<string | number>();
  for (const points of frames) points.forEach(({ name }, i) => keys.add(name ?? i));
  return new Map([...keys].map((key, column) => [key, column]));
}

export function readJsonPoints(text: string): PointFile | undefined {
  const root = parse(text);
  const given = framesOf(root);
  const frames = given.map((frame) => pointsOf(frame));
  const about = [root, field(root, /^(meta|metadata|meta_info|info|header)$/i)];
  const fact = (pattern: RegExp): unknown =>
    about.map((each) => field(each, pattern)).find((each) => each !== undefined);
  const rate = numberOf(fact(RATE_KEY));
  const sample = frames.find((points) => points.length > 0);
  if (!sample) return;
  if (sample.length === 1) {
    const { length } = sample[0].values;
    if (frames.some((points) => points[0]?.values.length !== length)) return;
    const data = Float64Array.from(
      frames.flatMap(([{ values }]) => values),
      numberOf,
    );
    const takes = takesOfArray({ data, shape: [frames.length, length], dtype: "float64" }, "it");
    return takes && { takes, fps: rate > 0 ? rate : undefined };
  }
  if (sample.length < 4) return;
  if (sample.every(({ values }) => values.length === 2)) refuseImagePoints();

  const stamps = (pattern: RegExp): number[] =>
    given.map((frame) => numberOf(field(frame, pattern)));
  const timeline = timelineOf(stamps(FRAME_KEY), stamps(TIME_KEY), (index) => `entry ${index}`);
  const columns = columnsOf(frames);
  const take = emptyTake(timeline.frames.at(-1)! + 1, columns.size, true);
  const unnamed = (points: Point[]): number =>
    points.filter(({ name }) => name === undefined).length;
  const count = unnamed(sample);
  frames.forEach((points, index) => {
    if (points.length > 0 && ![0, 2 * HAND_POINTS].includes(Math.abs(unnamed(points) - count)))
      refuse(
        `frame ${index} has ${unnamed(points)} points with no name, and the first has ${count}.`,
      );
    points.forEach(({ name, values }, i) => {
      const at = timeline.frames[index] * columns.size + columns.get(name ?? i)!;
      for (let k = 0; k < 3; k++) take.points[at * 3 + k] = numberOf(values[k]);
      if (values.length > 3) take.weights![at] = numberOf(values[3]);
    });
  });
  const listed = fact(NAMES_KEY);
  const own = Array.isArray(listed) && listed.length === count ? (listed as unknown[]) : [];
  const names = [...columns.keys()].map((key) =>
    typeof key === "string" ? key : typeof own[key] === "string" ? own[key] : "",
  );
  return {
    takes: [take],
    names: names.some(Boolean) ? names : undefined,
    fps: rate > 0 ? rate : timeline.fps,
  };
}
