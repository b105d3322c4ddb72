// Taking things out of a file, while every index that is left stays true.
import { Accessor, type GLTF } from "@gltf-transform/core";

import { readAccessors } from "./accessors.js";
import { type Container, ContainerBuilder, emptyContainer } from "./container.js";
import { rangesOf } from "./read-container.js";

/** Every number that a part of the file has under one of these keys, at any depth. */
function referencesIn(part: unknown, isKey: (key: string) => boolean): Set<number> {
  const found = new Set<number>();
  JSON.stringify(part, (key, value: unknown) => {
    if (typeof value === "number" && isKey(key)) found.add(value);
    return value;
  });
  return found;
}

/** Those at the end go. The others become `blank`, since an unknown extension may count on the order. */
function blankOut<T>(list: T[], dead: Set<number>, blank: T): T[] | undefined {
  const length = list.findLastIndex((_, index) => !dead.has(index)) + 1;
  return length > 0
    ? list.slice(0, length).map((item, index) => (dead.has(index) ? blank : item))
    : undefined;
}

/** With only some of its animations, and none of the others' data. */
export function withAnimations(
  container: Container,
  isKept: (animation: GLTF.IAnimation, index: number) => boolean,
): Container {
  const { animations = [], accessors = [], bufferViews = [], ...rest } = container.json;
  const kept = animations.filter(isKept);
  if (kept.length === animations.length) return container;
  const isSampled = (key: string): boolean => key === "input" || key === "output";
  const used = new Set([
    ...referencesIn(kept, isSampled),
    ...referencesIn([rest.meshes, rest.skins], (key) =>
      /^([A-Z_].*|indices|inverseBindMatrices)$/.test(key),
    ),
  ]);
  const deadAccessors = new Set(
    [...referencesIn(animations, isSampled)].filter((index) => !used.has(index)),
  );
  const live = blankOut(accessors, deadAccessors, {
    componentType: Accessor.ComponentType.FLOAT,
    count: 1,
    type: "SCALAR",
  });
  const isView = (key: string): boolean => key === "bufferView";
  const liveViews = referencesIn([live, rest], isView);
  const deadViews = new Set(
    [...referencesIn(accessors, isView)].filter((index) => !liveViews.has(index)),
  );

  const json = {
    ...rest,
    ...(live && { accessors: live }),
    ...(kept.length > 0 && { animations: kept }),
  };
  const builder = new ContainerBuilder({ ...container, json, binary: new Uint8Array() });
  const views = structuredClone(bufferViews);
  for (const range of views.flatMap((view, index) =>
    deadViews.has(index) ? [] : rangesOf(view),
  )) {
    const { buffer, byteOffset = 0, byteLength } = range;
    if (buffer === 0)
      range.byteOffset = builder.addBytes(
        container.binary.subarray(byteOffset, byteOffset + byteLength),
      );
  }
  Object.assign(builder.json, {
    bufferViews: blankOut(views, deadViews, { buffer: 0, byteLength: 1 }),
  });
  return builder.finish();
}

/** Its nodes and skins alone, so that a clip in it binds to the whole character by name. */
export async function withoutMeshes(container: Container): Promise<Container> {
  const { nodes = [], scenes, scene, skins } = container.json;
  const valuesOf = await readAccessors(
    container,
    skins?.flatMap((skin) => skin.inverseBindMatrices ?? []) ?? [],
  );
  const builder = new ContainerBuilder(emptyContainer());
  Object.assign(builder.json, {
    scene,
    scenes: scenes?.map(({ name, nodes: roots }) => ({ name, nodes: roots })),
    nodes: nodes.map(({ name, children, matrix, translation, rotation, scale, extras }) => ({
      ...{ name, children, matrix, translation, rotation, scale, extras },
    })),
    skins: skins?.map(({ name, joints, inverseBindMatrices: matrices }) => ({
      name,
      joints,
      inverseBindMatrices:
        matrices === undefined
          ? matrices
          : builder.addAccessor(Float32Array.from(valuesOf(matrices)), "MAT4"),
    })),
  });
  return builder.finish();
}
