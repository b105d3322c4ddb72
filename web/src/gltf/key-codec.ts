// Fewer keys within a tolerance and, on request, quantised keys in EXT_meshopt_compression.
import { Accessor, BufferUtils, type GLTF } from "@gltf-transform/core";

import { init, tools } from "../tools/native.js";
import { type Channel, FIRST_FRAME } from "./animation.js";
import type { ContainerBuilder } from "./container.js";
import { nodeTree, skeletonOfNodes, withAncestors, withDescendants } from "./node-tree.js";
import { PATHS } from "./read-animations.js";
import type { KeyArray, KeyCodec } from "./write-animations.js";

const EXTENSION = "EXT_meshopt_compression";
// Points this far from a joint stand for its skin.
const SHELL_METRES = 0.1;

type Encoder = typeof import("meshoptimizer/encoder").MeshoptEncoder;
type Reduction = Parameters<typeof tools.api.reduceKeys>[3];

function reduced(
  json: GLTF.IGLTF,
  channels: Channel[],
  frameCount: number,
  reduction: Reduction,
): Channel[] {
  const moving = channels.filter(({ path, frames }) => path !== "weights" && !frames);
  if (moving.length === 0) return channels;
  const others = channels.filter((channel) => !moving.includes(channel));
  const tree = nodeTree(json);
  const nodes = withAncestors(tree, [
    ...withDescendants(
      tree,
      moving.map(({ node }) => node),
    ),
  ]);
  const skeleton = skeletonOfNodes(tree, nodes);
  const rests = {
    rotation: skeleton.restRotations,
    translation: skeleton.offsets,
    scale: skeleton.restScales,
  };
  for (const { node, path, values } of others) {
    if (path !== "weights" && nodes.includes(node))
      rests[path].set(values, nodes.indexOf(node) * values.length);
  }
  const { timelines, tracks } = tools.api.reduceKeys(
    skeleton,
    moving.map(({ node, path, values }) => ({
      node: nodes.indexOf(node),
      channel: PATHS.indexOf(path),
      values: values as Float32Array,
    })),
    frameCount,
    reduction,
  );
  const thinned = tracks.flatMap(({ timeline, isQuantised, words }, at) => {
    const frames =
      timeline === 0
        ? FIRST_FRAME
        : timeline < timelines.length - 1
          ? timelines[timeline]
          : undefined;
    return timeline < 0
      ? []
      : { ...moving[at], frames, values: isQuantised ? words : new Float32Array(words.buffer) };
  });
  // Like tracks side by side zip better.
  const keysOf = ({ frames }: Channel): number => frames?.length ?? frameCount;
  return [
    ...thinned.sort((a, b) => a.path.localeCompare(b.path) || keysOf(a) - keysOf(b)),
    ...others,
  ];
}

/** One that has no data, since decoding fills it. */
function fallbackBuffer(json: GLTF.IGLTF): number {
  const buffers = (json.buffers ??= [{ byteLength: 0 }]);
  const isFallback = ({ extensions }: GLTF.IBuffer): boolean => Boolean(extensions?.[EXTENSION]);
  for (const key of ["extensionsUsed", "extensionsRequired"] as const)
    json[key] = [...new Set([...(json[key] ?? []), EXTENSION])];
  const found = buffers.findLastIndex(isFallback);
  return found > 0
    ? found
    : buffers.push({ byteLength: 0, extensions: { [EXTENSION]: { fallback: true } } }) - 1;
}

/** Arrays of one kind share a view, since each has a cost of its own. */
function storeAlike(builder: ContainerBuilder, arrays: KeyArray[], encoder: Encoder): number[] {
  const { json } = builder;
  const [{ type, values: first }] = arrays;
  const filter =
    first instanceof Float32Array ? undefined : type === "VEC4" ? "QUATERNION" : "EXPONENTIAL";
  const isShort = filter === "QUATERNION";
  const byteStride = Accessor.getElementSize(type) * (isShort ? 2 : 4);
  const plain = BufferUtils.concat(arrays.map(({ values }) => BufferUtils.toView(values)));
  const count = plain.length / byteStride;
  const encoded = encoder.encodeGltfBuffer(plain, count, byteStride, "ATTRIBUTES");
  const range = { buffer: 0, byteOffset: builder.addBytes(encoded), byteLength: encoded.length };
  const buffer = fallbackBuffer(json);
  const byteOffset = BufferUtils.padNumber(json.buffers![buffer].byteLength);
  json.buffers![buffer].byteLength = byteOffset + plain.length;
  const extensions = { [EXTENSION]: { ...range, byteStride, count, mode: "ATTRIBUTES", filter } };
  const bufferView =
    (json.bufferViews ??= []).push({ buffer, byteOffset, byteLength: plain.length, extensions }) -
    1;

  const { FLOAT, SHORT } = Accessor.ComponentType;
  let end = 0;
  return arrays.map(({ values, bounds }) => {
    end += values.byteLength;
    // What differs comes last, which zips better.
    const accessor = {
      ...(isShort ? { componentType: SHORT, normalized: true } : { componentType: FLOAT }),
      ...{ type, bufferView, ...bounds },
      count: values.byteLength / byteStride,
      ...(end > values.byteLength && { byteOffset: end - values.byteLength }),
    };
    return (json.accessors ??= []).push(accessor) - 1;
  });
}

function stored(builder: ContainerBuilder, arrays: KeyArray[], encoder: Encoder): number[] {
  const kindOf = ({ type, values }: KeyArray): string => type + values.constructor.name;
  const accessors = new Map<KeyArray, number>();
  for (const kind of new Set(arrays.map(kindOf))) {
    const alike = arrays.filter((each) => kindOf(each) === kind);
    storeAlike(builder, alike, encoder).forEach((accessor, at) =>
      accessors.set(alike[at], accessor),
    );
  }
  return arrays.map((each) => accessors.get(each)!);
}

/** `metresPerUnit` is the file's. */
export async function keyCodec(
  millimetres: number,
  compresses: boolean,
  metresPerUnit: number,
): Promise<KeyCodec> {
  const encoder = compresses ? (await import("meshoptimizer/encoder")).MeshoptEncoder : undefined;
  await Promise.all([init(), encoder?.ready]);
  const reduction = {
    tolerance: millimetres / 1000 / metresPerUnit,
    shell: SHELL_METRES / metresPerUnit,
    quantises: compresses,
  };
  return {
    reduce: (json, channels, frameCount) => reduced(json, channels, frameCount, reduction),
    store: encoder && ((builder, arrays) => stored(builder, arrays, encoder)),
  };
}
