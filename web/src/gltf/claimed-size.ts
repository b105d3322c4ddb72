// A few lines of glTF can claim any amount of data, so the claims are added up before any is read.
import { Accessor, type GLTF } from "@gltf-transform/core";

import * as limits from "../core/limits.js";
import { TRIANGLES } from "../core/scene.js";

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
export function checkMeshSizes({ meshes = [], accessors }: GLTF.IGLTF, nodes: GLTF.INode[]): void {
  const countOf = (accessor = -1): number => counted(accessors?.[accessor]?.count);
  const verticesOf = ([{ attributes }]: GLTF.IMeshPrimitive[]): number => {
    const totals = [/^POSITION$/, /^JOINTS_/, /^WEIGHTS_/].map((pattern) =>
      sum(
        Object.keys(attributes).map((name) => (pattern.test(name) ? countOf(attributes[name]) : 0)),
      ),
    );
    return Math.max(...totals);
  };
  const bytesOf = (group: GLTF.IMeshPrimitive[]): number =>
    12 * countOf(group[0].attributes.POSITION) * (group[0].targets?.length ?? 0) +
    12 * sum(group.map(({ indices, attributes }) => countOf(indices ?? attributes.POSITION)));
  const total = (sizeOf: (group: GLTF.IMeshPrimitive[]) => number): number => {
    const sizes = meshes.map((mesh) => sum(vertexGroups(mesh).map(sizeOf)));
    return sum(nodes.map(({ mesh = -1 }) => sizes[mesh] ?? 0));
  };
  limits.checkLimit(total(verticesOf), limits.MAX_VERTICES, "its vertex count");
  limits.checkLimit(total(bytesOf), limits.MAX_INFLATED_BYTES, "the size of its faces and morphs");
}

/** The primitives that have faces, by the vertices that they share, as those of a VRM often do. */
export function vertexGroups({ primitives }: GLTF.IMesh): GLTF.IMeshPrimitive[][] {
  const groups = new Map<string, GLTF.IMeshPrimitive[]>();
  for (const primitive of primitives) {
    const { attributes, targets, extensions, mode = TRIANGLES } = primitive;
    if (mode < TRIANGLES || attributes.POSITION === undefined) continue;
    const key = JSON.stringify([attributes, targets, extensions?.KHR_draco_mesh_compression]);
    if (!groups.get(key)?.push(primitive)) groups.set(key, [primitive]);
  }
  return [...groups.values()];
}
