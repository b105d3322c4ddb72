import type { GLTF } from "@gltf-transform/core";

import { checkedClip } from "../core/checked.js";
import * as check from "../core/checks.js";
import { notesOf } from "../core/clip-notes.js";
import { MarrowError } from "../core/error.js";
import type { Clip } from "../core/model.js";
import { unusedName } from "../core/names.js";
import { core } from "../core/native.js";
import type { ContainerBuilder } from "./container.js";
import { nameOf, type Transform, transformOf } from "./node-tree.js";
import { PATHS } from "./read-animations.js";

const AT_REST_TOLERANCE = 1e-6;
const TYPES = { rotation: "VEC4", translation: "VEC3", scale: "VEC3", weights: "SCALAR" } as const;

/** Keys for one property of a node: one for each frame, or one for the whole clip. */
export interface Channel {
  node: number;
  path: (typeof PATHS)[number];
  values: Float32Array;
  isConstant?: boolean;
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
  const source = {
    clip: checkedClip(clip),
    nodeOfJoint: nodeOfJoint.map((node, joint) => (node < 0 ? -1 : joint)),
    nodeScales: nodeOfJoint.flatMap((node) => transformOf(nodes[node] ?? {}).scale),
  };
  return core.api.splitClip(source).map(({ node, channel, values }) => ({
    node: nodeOfJoint[node],
    path: PATHS[channel],
    values,
  }));
}

/** Whether a channel only repeats its node's own transform, to within a share of its size. */
export function repeatsNode(
  { nodes = [] }: GLTF.IGLTF,
  { node, path, values }: Channel,
  tolerance = AT_REST_TOLERANCE,
): boolean {
  const own = transformOf(nodes[node])[path as keyof Transform];
  const bound = tolerance * Math.max(1, ...own.map(Math.abs));
  const matches = (sign: number): boolean =>
    values.every((value, at) => Math.abs(value - sign * own[at % own.length]) < bound);
  return matches(1) || (path === "rotation" && matches(-1));
}

/** Adds an animation after the file's own. */
export function addAnimation(
  builder: ContainerBuilder,
  name: string,
  clip: Clip,
  channels: Channel[],
): void {
  const { json } = builder;
  const { frameCount, frameTime } = clip;
  const addTimes = (count: number): number => {
    const times = new Float32Array(count).map((_, frame) => frame * frameTime);
    return builder.addAccessor(times, "SCALAR", { min: [0], max: [times[count - 1]] });
  };
  const frames = addTimes(frameCount);
  const start = channels.some(({ isConstant }) => isConstant) ? addTimes(1) : frames;
  const samplers = channels.map(
    ({ node: index, path, values, isConstant }): GLTF.IAnimationSampler => {
      const node = json.nodes![index];
      if (!values.every(Number.isFinite)) {
        throw new MarrowError(
          "bad-motion",
          `the ${path} of "${nameOf(node, index)}" is not valid in every frame.`,
        );
      }
      // glTF does not let an animation drive a node that is given by a matrix.
      if (node.matrix) delete Object.assign(node, transformOf(node)).matrix;
      return {
        input: isConstant ? start : frames,
        output: builder.addAccessor(values, TYPES[path]),
        interpolation: "LINEAR",
      };
    },
  );
  const animations = (json.animations ??= []);
  animations.push({
    name: unusedName(name, animations),
    extras: notesOf(clip),
    samplers,
    channels: channels.map(({ node, path }, sampler) => ({ sampler, target: { node, path } })),
  });
}
