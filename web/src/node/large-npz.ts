import { crc32 } from "node:zlib";

import { core } from "../core/native.js";
import { type NdArrayInput, rawMembers } from "../core/raw-array.js";
import { markedArchive } from "../core/signature.js";

/**
 * An npz whose first member is float32 that `fill` writes in place, and which then gives the
 * others. `writeNpz` would need several copies of that member in wasm memory, which cannot hold them.
 */
export function largeNpz(
  name: string,
  shape: number[],
  spareBytes: number,
  fill: (values: Float32Array) => Record<string, NdArrayInput>,
): Uint8Array {
  const prefix = core.api.npyPrefix({ kind: "f", itemSize: 4, shape, bytes: new Uint8Array() });
  const count = shape.reduce((a, b) => a * b);
  const first = { name: `${name}.npy`, size: prefix.length + count * 4, crc: 0 };
  const start = core.api.frameNpz(first, []).head.length;
  // The archive begins a little way in, so that the floats are aligned.
  const lead = -(start + prefix.length) & 3;
  const archive = new Uint8Array(new ArrayBuffer(lead + start + first.size + spareBytes), lead);
  const others = fill(new Float32Array(archive.buffer, lead + start + prefix.length, count));
  const end = start + first.size;
  archive.set(prefix, start);
  const { head, tail } = core.api.frameNpz(
    { ...first, crc: crc32(archive.subarray(start, end)) },
    rawMembers(others),
  );
  const marked = markedArchive(tail, "skin");
  archive.set(head);
  archive.set(marked, end);
  return archive.subarray(0, end + marked.length);
}
