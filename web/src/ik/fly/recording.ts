import * as check from "../../core/checks.js";
import { MarrowError, type Warning } from "../../core/error.js";
import { listNpz, readNpy, readNpz } from "../../core/numpy.js";
import type { NdArray } from "../../core/raw-array.js";
import * as field from "./fields.js";
import type { Recording } from "./types.js";

function refuse(message: string): never {
  throw new MarrowError("bad-keypoints", message);
}

const shapeText = ({ shape }: NdArray): string => `(${shape.join(", ")})`;

function realNumbers({ data, dtype }: NdArray, name: string): Float64Array {
  if (Array.isArray(data) || dtype.startsWith("complex")) {
    refuse(`${name} holds ${dtype}; it needs real numbers.`);
  }
  if (data instanceof Float64Array) return data;
  return dtype.endsWith("int64")
    ? Float64Array.from(data as BigInt64Array, Number)
    : new Float64Array(data as Float32Array);
}

/** By its name or, failing that, the only array that is shaped like points over time. */
function pointsMember(members: Record<string, NdArray>): string {
  if (members.pts3d) return "pts3d";
  const names = Object.keys(members);
  const likely = names.filter((name) => members[name].shape.slice(2).join() === "3");
  if (likely.length === 1) return likely[0];
  return refuse(
    `it has no member pts3d of shape (frames, points, 3). Its arrays are ${field.listed(names)}.`,
  );
}

/** The keys that tools keep the points' names under, the likeliest first. */
const NAME_KEYS = [
  /^point_names$/,
  /^(key|kp|joint|marker|landmark|node|body_?part)?(point)?s?_?(name|label)s$/i,
  /^(joints|keypoints|markers|landmarks|body_?parts)$/i,
];

/** By its key or, failing that, the only list of strings that has one for each point. */
function namesMember(members: Record<string, NdArray>, count: number): string | undefined {
  const lists = Object.keys(members).filter((key) => Array.isArray(members[key].data));
  const fitting = lists.filter((key) => members[key].data.length === count && count > 1);
  const [own, usual] = NAME_KEYS;
  const likeliest = [
    Object.keys(members).filter((key) => own.test(key)),
    ...NAME_KEYS.map((pattern) => fitting.filter((key) => pattern.test(key))),
    fitting.filter((key) => !/cam|view|frame|file|track|unit/i.test(key)),
    // Names of the wrong length are an error, not a reason to go by order.
    lists.filter((key) => usual.test(key)),
  ].find((keys) => keys.length > 0);
  if (new Set(likeliest?.map((key) => String(members[key].data))).size > 1) {
    refuse(
      `${field.listed(likeliest!)} could each name the points. Call the right one point_names.`,
    );
  }
  return likeliest?.[0];
}

function readMembers(members: Record<string, NdArray>): Recording {
  const name = pointsMember(members);
  const array = members[name];
  const [frameCount, count, width] = array.shape.length === 2 ? [1, ...array.shape] : array.shape;
  if (array.shape.length > 3 || width !== 3) {
    refuse(`${name} has shape ${shapeText(array)}; it needs (frames, points, 3).`);
  }
  if (frameCount * count === 0) refuse(`${name} is empty: its shape is ${shapeText(array)}.`);
  const perPoint = (key: string): Float64Array | undefined => {
    if (!members[key]) return undefined;
    if (![`${count}`, `${frameCount},${count}`].includes(members[key].shape.join())) {
      refuse(
        `${key} has shape ${shapeText(members[key])}; it needs (${frameCount}, ${count}) or (${count}).`,
      );
    }
    return realNumbers(members[key], key);
  };
  const namesKey = namesMember(members, count);
  const pointNames = namesKey === undefined ? undefined : members[namesKey].data;
  if (pointNames && !(Array.isArray(pointNames) && pointNames.length === count)) {
    refuse(`${namesKey} must be ${count} strings, one for each point of ${name}.`);
  }
  const points = realNumbers(array, name);
  return {
    frameCount,
    points,
    pointNames,
    weights: perPoint("weights"),
    absent: perPoint("absent"),
  };
}

function rateOf(member: NdArray | undefined): number | undefined {
  if (!member) return undefined;
  const rates = realNumbers(member, "fps");
  if (rates.length === 1 && rates[0] > 0 && rates[0] < Infinity) return rates[0];
  return refuse("fps must be one number above zero.");
}

/** An npz with `pts3d`, and optionally `point_names`, `weights`, `absent` and `fps`; or an npy. */
export function readRecording(
  file: check.Bytes,
): Recording & { fps: number | undefined; warnings: Warning[] } {
  const bytes = check.bytes(file, "file");
  const isNpy = new TextDecoder().decode(bytes.subarray(1, 6)) === "NUMPY";
  const members: Record<string, NdArray> = isNpy ? { pts3d: readNpy(bytes) } : readNpz(bytes);
  const recording = readMembers(members);
  const unread = (isNpy || recording.pointNames ? [] : listNpz(bytes)).filter(
    ({ name, skipped }) => skipped && NAME_KEYS.some((pattern) => pattern.test(name)),
  );
  const warnings = unread.map(({ name }) => ({
    code: "names-unread",
    message: `${name} holds Python objects, which are never read, so the points are taken by their order. Save it with dtype=str.`,
  }));
  return { ...recording, fps: rateOf(members.fps), warnings };
}

/** What crosses into wasm: the recording, and the column of each point that is wanted. */
export interface RawRecording extends Omit<Recording, "pointNames"> {
  pointCount: number;
  columns: number[];
}

export function checkedRecording(recording: Recording): Recording & { pointCount: number } {
  const { points, pointNames, weights, absent } = check.object(recording, "recording");
  const frameCount = check.integer(recording.frameCount, "recording.frameCount", 1);
  const pointCount = check.rows(points, "recording.points", frameCount * 3);
  check.integer(pointCount, "the count of points", 1);
  for (const [name, values] of Object.entries({ weights, absent })) {
    if (values === undefined || check.rows(values, `recording.${name}`, 1) === pointCount) continue;
    check.numbers(values, `recording.${name}`, frameCount * pointCount);
  }
  const names =
    pointNames === undefined
      ? undefined
      : [...check.strings(pointNames, "recording.pointNames", pointCount)];
  return { frameCount, pointCount, points, pointNames: names, weights, absent };
}

/** The column of each of `wanted`, or -1. Without names, the recording must have them all. */
export function columnsOf(
  { pointNames, pointCount }: ReturnType<typeof checkedRecording>,
  wanted: readonly string[],
  owner: string,
): number[] {
  if (!pointNames) {
    if (pointCount === wanted.length) return wanted.map((_, i) => i);
    refuse(
      `there are ${pointCount} points with no names, and ${owner} has ${wanted.length}. Add point_names.`,
    );
  }
  const columns = new Map(pointNames.map((name, i) => [name, i]));
  const known = new Set(wanted);
  const repeated = pointNames.find((name, i) => known.has(name) && columns.get(name) !== i);
  if (repeated !== undefined) refuse(`two points are named ${repeated}.`);
  if (!wanted.some((name) => columns.has(name))) {
    refuse(
      `none of its points (${field.listed(pointNames)}) has a name of ${owner} (${field.listed(wanted)}).`,
    );
  }
  return wanted.map((name) => columns.get(name) ?? -1);
}

/** A name that means nothing here is most often misspelt. */
export function warnOfStrangers(
  { pointNames = [] }: Recording,
  wanted: readonly string[],
  owner: string,
): Warning[] {
  const known = new Set(wanted);
  const strangers = pointNames.filter((name) => !known.has(name));
  const message = `these points were left out, since ${owner} has no such names: ${field.listed(strangers)}.`;
  return strangers.length > 0 ? [{ code: "unknown-points", message }] : [];
}
