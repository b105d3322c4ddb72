import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import type { BvhTable } from "../core/native.js";
import type { Take } from "../core/types.js";
import { warnOnce, wasm } from "./conventions.js";

// In the order of their codes in bindings/studio/bvh.cpp.
const CHANNELS = [
  "Xposition",
  "Yposition",
  "Zposition",
  "Xrotation",
  "Yrotation",
  "Zrotation",
  "Xscale",
  "Yscale",
  "Zscale",
];

export interface BvhJoint {
  name: string;
  parent: number;
  offset: number[];
  channels: string[];
  endPending?: boolean;
  end?: number[];
}

export interface Bvh {
  joints: BvhJoint[];
  frames: number;
  frameTimeS: number;
  channelTotal: number;
  values: Float64Array;
}

export interface BvhMotion extends Take {
  personScale: number;
  rawRootStart: number[];
  lockPullMax: number;
}

/** CozyClay's errors are their reason and nothing more. Ours, which names the line, is the cause. */
function withCozyClayErrors<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (!(cause instanceof MarrowError)) throw cause;
    let reason = cause.code.startsWith("bvh-") ? cause.code : "bvh-malformed";
    if (reason === "bvh-missing-joint") reason += `:${/mixamorig:\w+/.exec(cause.message)?.[0]}`;
    throw new Error(reason, { cause });
  }
}

export function parseBvh(text: string): Bvh {
  const table = withCozyClayErrors(() => {
    if (typeof text !== "string") check.refuse("text", "a string", text);
    return wasm().parseBvhTable(text);
  });
  warnOnce(table.warnings);
  const triple = (flat: Float64Array, i: number): number[] => [
    flat[i * 3],
    flat[i * 3 + 1],
    flat[i * 3 + 2],
  ];
  const joints = table.jointNames.map((name, j): BvhJoint => ({
    name,
    parent: table.parents[j],
    offset: triple(table.offsets, j),
    channels: [],
  }));
  for (const code of table.channels) {
    joints[Math.floor(code / CHANNELS.length)].channels.push(CHANNELS[code % CHANNELS.length]);
  }
  table.endSiteParents.forEach((parent, i) => {
    Object.assign(joints[parent], { endPending: false, end: triple(table.endSiteOffsets, i) });
  });
  return {
    joints,
    frames: table.frameCount,
    frameTimeS: table.frameTime,
    channelTotal: table.channels.length,
    values: table.values,
  };
}

function toTable({ joints, frames, frameTimeS, values }: Bvh): BvhTable {
  // A column that CozyClay does not know is passed over, as a scale is.
  const codeOf = (name: string): number =>
    CHANNELS.indexOf(CHANNELS.includes(name) ? name : "Xscale");
  const channels = joints.flatMap((joint, j) =>
    joint.channels.map((name) => j * CHANNELS.length + codeOf(name)),
  );
  return {
    jointNames: joints.map((joint) => String(joint.name)),
    parents: joints.map((joint) => joint.parent),
    offsets: joints.flatMap((joint) =>
      [0, 1, 2].map((axis) => check.finite(joint.offset[axis], "an offset")),
    ),
    frameCount: check.integer(frames, "frames", 1),
    frameTime: check.positive(frameTimeS, "frameTimeS"),
    channels,
    values: check.numbers(
      values.subarray?.(0, frames * channels.length) ?? values,
      "values",
      frames * channels.length,
    ),
  };
}

export function bvhToCskel27Motion(bvh: Bvh): BvhMotion {
  const { take, sourceStart, lockPullMax } = withCozyClayErrors(() =>
    wasm().convertBvhTable(toTable(bvh)),
  );
  return {
    ...take,
    personScale: take.personScale ?? 1,
    rawRootStart: [...sourceStart],
    lockPullMax,
  };
}

export function shapeFloorCorrection(source: ArrayLike<number>, half: number): Float64Array {
  check.rows(source, "source", 1);
  return wasm().smoothEnvelope(source, check.integer(half, "half", 0));
}

/** Sets the bridged frames of `track` to true, in place. */
export function bridgeOcclusionGaps(
  track: boolean[],
  anklePositions: ArrayLike<number>,
  floorY: number,
  fps: number,
): void {
  const ankles = new Float64Array(track.length * 3).map((_, i) => anklePositions[i]);
  wasm()
    .bridgeOcclusions(
      Uint8Array.from(track, (flag) => (flag ? 1 : 0)),
      ankles,
      floorY,
      fps,
    )
    .forEach((flag, f) => {
      if (flag && !track[f]) track[f] = true;
    });
}
