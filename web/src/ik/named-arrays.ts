// What an npz of keypoints may hold beside them.
import { MarrowError } from "../core/error.js";
import type { NdArray } from "../core/raw-array.js";
import { listed } from "./fly/fields.js";

export function refuse(message: string): never {
  throw new MarrowError("bad-keypoints", message);
}

export function realNumbers({ data, dtype }: NdArray, name: string): Float64Array {
  if (Array.isArray(data) || dtype.startsWith("complex")) {
    refuse(`${name} holds ${dtype}; it needs real numbers.`);
  }
  if (data instanceof Float64Array) return data;
  return dtype.endsWith("int64")
    ? Float64Array.from(data as BigInt64Array, Number)
    : new Float64Array(data as Float32Array);
}

/** The keys that tools keep the points' names under, the likeliest first. */
export const NAME_KEYS = [
  /^point_names$/,
  /^(key|kp|joint|marker|landmark|node|body_?part)?(point)?s?_?(name|label)s$/i,
  /^(joints|keypoints|markers|landmarks|body_?parts)$/i,
];

/** By its key or, failing that, the only list of strings that has one for each point. */
export function namesMember(members: Record<string, NdArray>, count: number): string | undefined {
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
    refuse(`${listed(likeliest!)} could each name the points. Call the right one point_names.`);
  }
  return likeliest?.[0];
}

export function rateOf(member: NdArray | undefined): number | undefined {
  if (!member) return undefined;
  const rates = realNumbers(member, "fps");
  if (rates.length === 1 && rates[0] > 0 && rates[0] < Infinity) return rates[0];
  return refuse("fps must be one number above zero.");
}
