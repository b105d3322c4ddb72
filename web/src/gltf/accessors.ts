import { Accessor, type GLTF, MathUtils, WebIO } from "@gltf-transform/core";

import { checkLimit, MAX_VERTICES } from "../core/limits.js";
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

async function viewBytes(binary: Uint8Array, view: GLTF.IBufferView): Promise<Uint8Array> {
  const { EXT_meshopt_compression, KHR_meshopt_compression } = view.extensions ?? {};
  const packed = (KHR_meshopt_compression ?? EXT_meshopt_compression) as MeshoptRange | undefined;
  const { byteOffset = 0, byteLength } = packed ?? view;
  const bytes = binary.subarray(byteOffset, byteOffset + byteLength);
  if (!packed) return bytes;
  const { MeshoptDecoder } = await import("meshoptimizer/decoder");
  const { count, byteStride, mode, filter } = packed;
  return MeshoptDecoder.decodeGltfBufferAsync(count, byteStride, bytes, mode, filter);
}

/** An accessor's values as floats, whether interleaved, sparse, quantised or packed by meshopt. */
export async function readAccessor(container: Container, index: number): Promise<Float32Array> {
  const { json, binary } = container;
  const accessor = structuredClone(itemAt(json.accessors, index, "accessors"));
  for (const count of [accessor.count, accessor.sparse?.count ?? 1]) {
    if (!Number.isInteger(count) || count < 0)
      malformed(`accessors[${index}] has ${count} elements.`);
    checkLimit(count, MAX_VERTICES, `the count of accessors[${index}]`);
  }

  // glTF-Transform gets a file of this accessor alone, so no extension can make it refuse.
  const buffers: GLTF.IBuffer[] = [];
  const bufferViews: GLTF.IBufferView[] = [];
  const resources: Record<string, Uint8Array<ArrayBuffer>> = {};
  for (const user of [accessor, accessor.sparse?.indices, accessor.sparse?.values]) {
    if (user?.bufferView === undefined) continue;
    const view = itemAt(json.bufferViews, user.bufferView, "bufferViews");
    const uri = `view${buffers.length}`;
    const { byteLength } = (resources[uri] = new Uint8Array(await viewBytes(binary, view)));
    const buffer = buffers.push({ uri, byteLength }) - 1;
    user.bufferView = bufferViews.push({ ...view, buffer, byteOffset: 0, byteLength }) - 1;
  }
  const alone = { asset: { version: "2.0" }, buffers, bufferViews, accessors: [accessor] };
  const document = await new WebIO().readJSON({ json: alone, resources });

  const values = document.getRoot().listAccessors()[0].getArray() as ArrayLike<number> | null;
  if (values?.length !== accessor.count * Accessor.getElementSize(accessor.type)) {
    return malformed(`accessors[${index}] reaches outside its buffer view.`);
  }
  const floats = new Float32Array(values);
  if (!accessor.normalized) return floats;
  return floats.map((value) => MathUtils.decodeNormalizedInt(value, accessor.componentType));
}
