// A few lines of glTF can claim any amount of data, so the claims are added up before any is read.
import { Accessor, type GLTF } from "@gltf-transform/core";

import * as limits from "../core/limits.js";

/** A count of the wrong type is left to the code that reads it, which names its place. */
const counted = (value: unknown): number => (Number(value) > 0 ? Number(value) : 0);
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function nestingOf(json: object): number {
  let depth = 0;
  for (let level = [json]; level.length > 0; depth++) {
    level = level
      .flatMap((holder): unknown[] => Object.values(holder))
      .filter((value) => typeof value === "object" && value !== null);
  }
  return depth;
}

export function checkUnpackedSize(json: GLTF.IGLTF): void {
  limits.checkLimit(nestingOf(json), limits.MAX_JSON_NESTING, "the nesting of its JSON");
  const packed = (json.bufferViews ?? [])
    .flatMap((view) => Object.values(view.extensions ?? {}) as (Record<string, unknown> | null)[])
    .map((range) => counted(range?.count) * counted(range?.byteStride));
  const implied = (json.accessors ?? [])
    .filter(({ bufferView }) => bufferView === undefined)
    .map(({ count, type }) => counted(count) * Accessor.getElementSize(type) * 4);
  limits.checkLimit(sum(packed) + sum(implied), limits.MAX_INFLATED_BYTES, "its unpacked size");
}

/** A mesh counts for each of the `nodes` that uses it, and for each of its sets of weights. */
export function checkVertexCount(
  { meshes = [], accessors }: GLTF.IGLTF,
  nodes: GLTF.INode[],
): void {
  const sizeOf = (attributes: Record<string, number>): number => {
    const totals = [/^POSITION$/, /^JOINTS_/, /^WEIGHTS_/].map((pattern) => {
      const names = Object.keys(attributes).filter((name) => pattern.test(name));
      return sum(names.map((name) => counted(accessors?.[attributes[name]]?.count)));
    });
    return Math.max(...totals);
  };
  const sizes = meshes.map((mesh) => sum([...vertexSets(mesh).values()].map(sizeOf)));
  const total = sum(nodes.map(({ mesh = -1 }) => sizes[mesh] ?? 0));
  limits.checkLimit(total, limits.MAX_VERTICES, "its vertex count");
}

/** By their positions' accessor. The primitives of one mesh often share their vertices. */
export function vertexSets({ primitives }: GLTF.IMesh): Map<number, Record<string, number>> {
  return new Map(primitives.map(({ attributes }) => [attributes.POSITION, attributes]));
}
