// Levels of detail. It is loaded only when a crowd is first given a camera.
import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import type { BufferGeometry } from "three";

import { flatValues, triangleCorners } from "../attributes.js";
import { withTriangles } from "./geometry.js";

export const ready = MeshoptSimplifier.ready;

// What a whole unit of each costs, in allowed errors.
const ATTRIBUTE_WEIGHTS = { normal: 0.5, uv: 10 };

/** For each error, in the geometry's own units: fewer triangles over the same vertices. */
export function simplified(geometry: BufferGeometry, errors: number[]): BufferGeometry[] {
  const { attributes } = geometry;
  const positions = Float32Array.from(flatValues(attributes.position));
  const kept = Object.entries(ATTRIBUTE_WEIGHTS).filter(([name]) => name in attributes);
  const weights = kept.flatMap(([name, weight]) =>
    Array<number>(attributes[name].itemSize).fill(weight),
  );
  const values = new Float32Array(attributes.position.count * weights.length);
  let column = 0;
  for (const [name] of kept) {
    const { itemSize } = attributes[name];
    const flat = flatValues(attributes[name]);
    for (let i = 0; i < flat.length; i++)
      values[Math.floor(i / itemSize) * weights.length + column + (i % itemSize)] = flat[i];
    column += itemSize;
  }
  const corners = Uint32Array.from(triangleCorners(geometry));
  const groups =
    geometry.groups.length > 0 ? geometry.groups : [{ start: 0, count: corners.length }];
  const size = MeshoptSimplifier.getScale(positions, 3) || 1;
  let parts: Uint32Array[] = groups.map(({ start, count }) => corners.slice(start, start + count));
  return errors.map((error) => {
    parts = parts.map(
      (part) =>
        MeshoptSimplifier.simplifyWithAttributes(
          part.subarray(0, part.length - (part.length % 3)),
          positions,
          3,
          values,
          weights.length,
          weights.map((weight) => (weight * error) / size),
          null,
          0,
          error / size,
          // Even triangles bend better, and a mesh with no index is all seams.
          ["Regularize", "Permissive"],
        )[0],
    );
    const indices = new Uint32Array(parts.reduce((sum, part) => sum + part.length, 0));
    let start = 0;
    const made = parts.map((part, i) => {
      indices.set(part, start);
      start += part.length;
      return { ...groups[i], start: start - part.length, count: part.length };
    });
    return withTriangles(geometry, indices, geometry.groups.length > 0 ? made : []);
  });
}
