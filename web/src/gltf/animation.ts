import type { GLTF } from "@gltf-transform/core";

import { checkedClip } from "../core/checked.js";
import * as check from "../core/checks.js";
import { pieceFrames, sliceClip } from "../core/clip.js";
import type { Clip } from "../core/model.js";
import { core } from "../core/native.js";
import { transformOf } from "./node-tree.js";
import { PATHS } from "./read-animations.js";

const AT_REST_TOLERANCE = 1e-6;

/** The frames of a channel that is constant. */
export const FIRST_FRAME = /* @__PURE__ */ Uint32Array.of(0);

/** Keys for one property of a node. */
export interface Channel {
  node: number;
  path: (typeof PATHS)[number];
  /** As whole numbers, they are quantised for a filter of meshoptimizer's. */
  values: Float32Array | Uint32Array;
  /** Those that have keys, if not all. Channels share these. */
  frames?: Uint32Array | undefined;
}

export function checkedName(name: unknown = "motion"): string {
  return typeof name === "string" ? name : check.refuse("name", "a string", name);
}

/** A clip's joints as channels of the nodes that they drive. -1 drives none. */
export function jointChannels(
  { nodes = [] }: GLTF.IGLTF,
  clip: Clip,
  nodeOfJoint: number[],
): Channel[] {
  const { frameCount } = checkedClip(clip);
  const targets = {
    nodeOfJoint: nodeOfJoint.map((node, joint) => (node < 0 ? -1 : joint)),
    nodeScales: nodeOfJoint.flatMap((node) => transformOf(nodes[node] ?? {}).scale),
  };
  const channels: Channel[] = [];
  for (let first = 0; first < frameCount; first += pieceFrames(clip)) {
    const count = Math.min(pieceFrames(clip), frameCount - first);
    const piece = count < frameCount ? sliceClip(clip, first, first + count) : clip;
    core.api
      .splitClip({ clip: checkedClip(piece), ...targets })
      .forEach(({ node, channel, values }, at) => {
        const width = values.length / count;
        channels[at] ??= {
          node: nodeOfJoint[node],
          path: PATHS[channel],
          values: new Float32Array(frameCount * width),
        };
        channels[at].values.set(values, first * width);
      });
  }
  return channels;
}

/** How a property stands in the file, where no animation drives it. */
export function ownValue(
  { nodes = [], meshes = [] }: GLTF.IGLTF,
  { node, path }: Pick<Channel, "node" | "path">,
): number[] {
  const own = nodes[node];
  if (path !== "weights") return transformOf(own)[path];
  const mesh = meshes[own.mesh!];
  return own.weights ?? mesh?.weights ?? (mesh?.primitives[0]?.targets ?? []).map(() => 0);
}

/** Whether a channel only repeats its node's own transform, to within a share of its size. */
export function repeatsNode(
  json: GLTF.IGLTF,
  channel: Channel,
  tolerance = AT_REST_TOLERANCE,
): boolean {
  return repeats(channel, ownValue(json, channel), tolerance);
}

export function repeats(
  { path, values }: Channel,
  key: ArrayLike<number>,
  tolerance = AT_REST_TOLERANCE,
): boolean {
  const bound = tolerance * Math.max(1, ...Array.from(key, Math.abs));
  const matches = (sign: number): boolean =>
    values.every((value, at) => Math.abs(value - sign * key[at % key.length]) < bound);
  return values instanceof Float32Array && (matches(1) || (path === "rotation" && matches(-1)));
}
