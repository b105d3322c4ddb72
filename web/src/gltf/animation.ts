import type { GLTF } from "@gltf-transform/core";

import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import type { Clip } from "../core/types.js";
import type { ContainerBuilder } from "./container.js";
import { transformOf } from "./matrices.js";

const AT_REST_TOLERANCE = 1e-6;

export interface AnimationSource {
  name: string;
  clip: Clip;
  /** The node that each of the clip's joints drives. */
  nodes: ArrayLike<number>;
  /** Joints that get no channel if they stay at rest. */
  holders?: Set<number>;
}

/** One track of frames × tracks × width. */
function trackOf(values: Float64Array, frames: number, track: number, width: number): Float32Array {
  const stride = values.length / frames;
  const keys = new Float32Array(frames * width);
  for (let frame = 0; frame < frames; frame++) {
    for (let k = 0; k < width; k++) {
      keys[frame * width + k] = values[frame * stride + track * width + k];
    }
  }
  return keys;
}

/** Unit quaternions, each on the side of the one before, for players that blend them as given. */
function makeContinuous(keys: Float32Array, rest: number[]): void {
  let [x, y, z, w] = rest;
  for (let at = 0; at < keys.length; at += 4) {
    const [a, b, c, d] = [keys[at], keys[at + 1], keys[at + 2], keys[at + 3]];
    const factor = (a * x + b * y + c * z + d * w < 0 ? -1 : 1) / Math.hypot(a, b, c, d);
    keys[at] = x = a * factor;
    keys[at + 1] = y = b * factor;
    keys[at + 2] = z = c * factor;
    keys[at + 3] = w = d * factor;
  }
}

export function checkedName(name: unknown = "motion"): string {
  return typeof name === "string" ? name : check.refuse("name", "a string", name);
}

/**
 * A matrix does not say which axes a mirror is on, so rotations are worked out as if on X alone.
 * For a node that spells it otherwise, the difference is half a turn about one axis.
 */
function matchMirror(keys: Float32Array, scale: number[]): void {
  const [, flipsY, flipsZ] = scale.map((factor) => factor < 0);
  if (!flipsY && !flipsZ) return;
  for (let at = 0; at < keys.length; at += 4) {
    const [x, y, z, w] = keys.subarray(at, at + 4);
    keys.set(flipsY && flipsZ ? [w, z, -y, -x] : flipsY ? [y, -x, w, -z] : [-z, w, x, -y], at);
  }
}

function unusedName(name: string, animations: GLTF.IAnimation[]): string {
  const taken = new Set(animations.map((animation) => animation.name));
  let unused = name;
  for (let number = 2; taken.has(unused); number++) unused = `${name} ${number}`;
  return unused;
}

/** Adds a clip after the file's own animations, with a key for each frame. */
export function addAnimation(builder: ContainerBuilder, source: AnimationSource): void {
  const { json } = builder;
  const { frameCount: count, frameTime, rotations, translations, translatedJoints } = source.clip;
  const times = new Float32Array(count).map((_, frame) => frame * frameTime);
  const span = { min: [0], max: [times[count - 1]] };
  const input = builder.addAccessor(times, { type: "SCALAR", count, ...span });
  const samplers: GLTF.IAnimationSampler[] = [];
  const channels: GLTF.IAnimationChannel[] = [];

  const addChannel = (
    joint: number,
    path: "rotation" | "translation",
    keys: Float32Array,
  ): void => {
    const index = source.nodes[joint];
    const node = json.nodes![index];
    const rest = transformOf(node);
    if (path === "rotation") {
      matchMirror(keys, rest.scale);
      makeContinuous(keys, rest.rotation);
    }
    if (!keys.every(Number.isFinite)) {
      const message = `the ${path} of joint "${source.clip.jointNames[joint]}" is not valid in every frame.`;
      throw new MarrowError("bad-motion", message);
    }
    // What only holds a skeleton stays free to be moved by whoever loads it.
    const still = rest[path];
    const stays = (value: number, at: number): boolean =>
      Math.abs(value - still[at % still.length]) < AT_REST_TOLERANCE;
    if (source.holders?.has(joint) && keys.every(stays)) return;

    // glTF does not let an animation drive a node that is given by a matrix.
    if (node.matrix) delete Object.assign(node, rest).matrix;
    const output = builder.addAccessor(keys, {
      type: path === "rotation" ? "VEC4" : "VEC3",
      count,
    });
    const sampler = samplers.push({ input, output, interpolation: "LINEAR" }) - 1;
    channels.push({ sampler, target: { node: index, path } });
  };
  translatedJoints.forEach((joint, track) =>
    addChannel(joint, "translation", trackOf(translations, count, track, 3)),
  );
  source.clip.parents.forEach((_, joint) =>
    addChannel(joint, "rotation", trackOf(rotations, count, joint, 4)),
  );
  const animations = (json.animations ??= []);
  animations.push({ name: unusedName(source.name, animations), samplers, channels });
}
