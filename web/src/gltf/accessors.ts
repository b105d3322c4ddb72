import { Accessor, type GLTF, MathUtils, WebIO } from "@gltf-transform/core";

import { checkLimit, MAX_INFLATED_BYTES } from "../core/limits.js";
import type { Container } from "./container.js";
import { itemAt, malformed } from "./malformed.js";

interface MeshoptRange {
  byteOffset?: number;
  byteLength: number;
  byteStride: number;
  count: number;
  mode: string;
  filter?: string;
}

export async function viewBytes(binary: Uint8Array, view: GLTF.IBufferView): Promise<Uint8Array> {
  const { EXT_meshopt_compression, KHR_meshopt_compression } = view.extensions ?? {};
  const packed = (KHR_meshopt_compression ?? EXT_meshopt_compression) as MeshoptRange | undefined;
  const { byteOffset = 0, byteLength } = packed ?? view;
  const bytes = binary.subarray(byteOffset, byteOffset + byteLength);
  if (!packed) return bytes;
  const { MeshoptDecoder } = await import("meshoptimizer/decoder");
  const { count, byteStride, mode, filter } = packed;
  return MeshoptDecoder.decodeGltfBufferAsync(count, byteStride, bytes, mode, filter);
}

/** Values by the index of their accessor. */
export type Values = (accessor: number) => ArrayLike<number>;

/** Accessors' values, whether interleaved, sparse, quantised or packed by meshopt. */
export async function readAccessors(
  { json, binary }: Container,
  wanted: number[],
): Promise<Values> {
  const indices = [...new Set(wanted)];
  const accessors = indices.map((index) =>
    structuredClone(itemAt(json.accessors, index, "accessors")),
  );
  let unpacked = 0;
  accessors.forEach(({ count, sparse, type }, at) => {
    for (const claim of [count, sparse?.count ?? 0]) {
      if (!Number.isInteger(claim) || claim < 0)
        malformed(`accessors[${indices[at]}] has ${claim} elements.`);
      unpacked += claim * Accessor.getElementSize(type) * Float32Array.BYTES_PER_ELEMENT;
    }
  });
  checkLimit(unpacked, MAX_INFLATED_BYTES, "the unpacked size of its accessors");

  // glTF-Transform gets a file of these accessors alone, so no extension can make it refuse.
  const buffers: GLTF.IBuffer[] = [];
  const bufferViews: GLTF.IBufferView[] = [];
  const resources: Record<string, Uint8Array<ArrayBuffer>> = {};
  const places = new Map<number, number>();
  for (const user of accessors.flatMap((own) => [own, own.sparse?.indices, own.sparse?.values])) {
    if (user?.bufferView === undefined) continue;
    if (!places.has(user.bufferView)) {
      const view = itemAt(json.bufferViews, user.bufferView, "bufferViews");
      const uri = `view${buffers.length}`;
      checkLimit(
        (unpacked += view.byteLength),
        MAX_INFLATED_BYTES,
        "the unpacked size of its accessors",
      );
      const { byteLength } = (resources[uri] = new Uint8Array(await viewBytes(binary, view)));
      const buffer = buffers.push({ uri, byteLength }) - 1;
      places.set(
        user.bufferView,
        bufferViews.push({ ...view, buffer, byteOffset: 0, byteLength }) - 1,
      );
    }
    user.bufferView = places.get(user.bufferView)!;
  }
  const alone = { asset: { version: "2.0" }, buffers, bufferViews, accessors };
  const read = (await new WebIO().readJSON({ json: alone, resources })).getRoot().listAccessors();

  const values = new Map<number, ArrayLike<number>>();
  accessors.forEach((accessor, at) => {
    const array = read[at].getArray() as ArrayLike<number> | null;
    if (array?.length !== accessor.count * Accessor.getElementSize(accessor.type)) {
      return malformed(`accessors[${indices[at]}] reaches outside its buffer view.`);
    }
    values.set(indices[at], denormalised(array, accessor));
  });
  return (index) => values.get(index)!;
}

export function denormalised(
  array: ArrayLike<number>,
  { normalized, componentType }: GLTF.IAccessor,
): ArrayLike<number> {
  return normalized
    ? new Float32Array(array).map((value) => MathUtils.decodeNormalizedInt(value, componentType))
    : array;
}
