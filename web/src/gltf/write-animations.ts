import type { GLTF } from "@gltf-transform/core";

import { notesOf } from "../core/clip-notes.js";
import { MarrowError } from "../core/error.js";
import type { Clip } from "../core/model.js";
import { unusedName } from "../core/names.js";
import { type Channel, FIRST_FRAME, ownValue, repeats, repeatsNode } from "./animation.js";
import type { ContainerBuilder } from "./container.js";
import { nameOf, transformOf } from "./node-tree.js";
import { PATHS } from "./read-animations.js";

const TYPES = { rotation: "VEC4", translation: "VEC3", scale: "VEC3", weights: "SCALAR" } as const;

export interface Animation {
  name: string;
  clip: Clip;
  channels: Channel[];
}

/** A sampler's times or values. */
export interface KeyArray {
  values: Channel["values"];
  type: (typeof TYPES)[keyof typeof TYPES];
  bounds?: { min: number[]; max: number[] };
}

/** What makes keys smaller than one float for each number of each frame. */
export interface KeyCodec {
  reduce(json: GLTF.IGLTF, channels: Channel[], frameCount: number): Channel[];
  /** Gives an accessor for each. */
  store?: ((builder: ContainerBuilder, arrays: KeyArray[]) => number[]) | undefined;
}

export interface AnimationOptions {
  codec?: KeyCodec | undefined;
  /** For a file that plays on other characters, whose nodes stand otherwise. */
  keepsRest?: boolean | undefined;
}

const targetOf = ({ node, path }: Pick<Channel, "node" | "path">): string => `${node} ${path}`;

function checkValues(json: GLTF.IGLTF, { node, path, values }: Channel): void {
  if (values.every(Number.isFinite)) return;
  const message = `the ${path} of "${nameOf(json.nodes![node], node)}" is not valid in every frame.`;
  throw new MarrowError("bad-motion", message);
}

/** A constant channel has one key, and none if that is its node's own value. */
function withoutRepeats(
  json: GLTF.IGLTF,
  { clip, channels }: Animation,
  options: AnimationOptions,
): Channel[] {
  channels.forEach((channel) => checkValues(json, channel));
  const kept = channels.filter((channel) => options.keepsRest ?? !repeatsNode(json, channel));
  return (options.codec?.reduce(json, kept, clip.frameCount) ?? kept).map((channel) => {
    const first = channel.values.slice(0, channel.values.length / clip.frameCount);
    const isConstant = !channel.frames && repeats(channel, first);
    return isConstant ? { ...channel, values: first, frames: FIRST_FRAME } : channel;
  });
}

/** An animation lasts until its last key, so one of a still clip's channels holds to the end. */
function withDuration(channels: Channel[], { frameCount }: Clip): Channel[] {
  if (frameCount === 1 || channels.some(({ frames }) => frames?.length !== 1)) return channels;
  const [{ values, ...first }, ...others] = channels;
  const Values = values.constructor as Float32ArrayConstructor;
  const held = {
    ...first,
    values: Values.of(...values, ...values),
    frames: Uint32Array.of(0, frameCount - 1),
  };
  return [held, ...others];
}

function addAnimation(
  builder: ContainerBuilder,
  { name, clip, channels }: Animation,
  codec?: KeyCodec,
): void {
  const { json } = builder;
  const timelines = [...new Set(channels.map(({ frames }) => frames))];
  const arrays = [
    ...timelines.map((frames): KeyArray => {
      const times = new Float32Array(frames?.length ?? clip.frameCount).map(
        (_, key) => (frames?.[key] ?? key) * clip.frameTime,
      );
      return { values: times, type: "SCALAR", bounds: { min: [0], max: [times.at(-1)!] } };
    }),
    ...channels.map(({ path, values }): KeyArray => ({ values, type: TYPES[path] })),
  ];
  const accessors =
    codec?.store?.(builder, arrays) ??
    arrays.map(({ values, type, bounds }) => builder.addAccessor(values, type, bounds));
  for (const channel of channels) {
    const node = json.nodes![channel.node];
    // glTF does not let an animation drive a node that is given by a matrix.
    if (node.matrix) delete Object.assign(node, transformOf(node)).matrix;
  }
  const animations = (json.animations ??= []);
  animations.push({
    name: unusedName(name, animations),
    extras: notesOf(clip),
    samplers: channels.map(({ frames }, at) => ({
      input: accessors[timelines.indexOf(frames)],
      output: accessors[timelines.length + at],
    })),
    channels: channels.map(({ node, path }, sampler) => ({ sampler, target: { node, path } })),
  });
}

/**
 * Adds animations after the file's own. Each keys all that any of them does, or any of the file's does
 * to the `bones`, so that nothing leaks from one clip into the next.
 */
export function addAnimations(
  builder: ContainerBuilder,
  animations: Animation[],
  options: AnimationOptions = {},
  bones: ArrayLike<number> = [],
): void {
  const { json } = builder;
  const own = animations.map((animation) => withoutRepeats(json, animation, options));
  const isBone = new Set(Array.from(bones));
  const earlier = (json.animations ?? [])
    .flatMap(({ channels }) =>
      channels.map(({ target }) => target as Pick<Channel, "node" | "path">),
    )
    .filter(({ node, path }) => isBone.has(node) && PATHS.includes(path) && path !== "weights");
  const targets = new Map([...own.flat(), ...earlier].map((each) => [targetOf(each), each]));
  animations.forEach((animation, at) => {
    const byTarget = new Map(own[at].map((channel) => [targetOf(channel), channel]));
    // glTF has no animation without a channel.
    const wanted = targets.size > 0 ? [...targets.values()] : animation.channels.slice(0, 1);
    const channels = wanted.map(
      ({ node, path }) =>
        byTarget.get(targetOf({ node, path })) ?? {
          ...{ node, path, frames: FIRST_FRAME },
          values: Float32Array.from(ownValue(json, { node, path })),
        },
    );
    if (channels.length === 0)
      throw new MarrowError(
        "no-matching-joints",
        `nothing of "${animation.name}" moves this character.`,
      );
    addAnimation(
      builder,
      { ...animation, channels: withDuration(channels, animation.clip) },
      options.codec,
    );
  });
}
