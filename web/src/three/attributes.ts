import type { BufferAttribute, BufferGeometry, InterleavedBufferAttribute } from "three";

export type Attribute = BufferAttribute | InterleavedBufferAttribute;

/** An attribute's values as a flat array: its own, unless it is interleaved or quantised. */
export function flatValues(attribute: Attribute): ArrayLike<number> {
  const { count, itemSize, array, normalized } = attribute;
  const isPacked =
    "isInterleavedBufferAttribute" in attribute || "isFloat16BufferAttribute" in attribute;
  if (!isPacked && !normalized && array.length === count * itemSize) return array;
  const values = new Float32Array(count * itemSize);
  for (let i = 0; i < count; i++) {
    values[i * itemSize] = attribute.getX(i);
    if (itemSize > 1) values[i * itemSize + 1] = attribute.getY(i);
    if (itemSize > 2) values[i * itemSize + 2] = attribute.getZ(i);
    if (itemSize > 3) values[i * itemSize + 3] = attribute.getW(i);
  }
  return values;
}

/** Three vertex indices for each whole triangle. */
export function triangleCorners(geometry: BufferGeometry): ArrayLike<number> {
  const { index, attributes } = geometry;
  const corners = index?.array ?? new Uint32Array(attributes.position.count).map((_, i) => i);
  return corners.subarray(0, corners.length - (corners.length % 3));
}
