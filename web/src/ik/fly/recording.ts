import * as check from "../../core/checks.js";
import type { Warning } from "../../core/error.js";
import { listNpz, readNpy, readNpz } from "../../core/numpy.js";
import type { NdArray } from "../../core/raw-array.js";
import { NAME_KEYS, namesMember, rateOf, realNumbers, refuse } from "../named-arrays.js";
import * as field from "./fields.js";
import type { Recording } from "./types.js";

const shapeText = ({ shape }: NdArray): string => `(${shape.join(", ")})`;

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
