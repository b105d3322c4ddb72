import { Box3, BufferAttribute, BufferGeometry, type Mesh, SkinnedMesh } from "three";

import { checkedMesh } from "../../core/checked.js";
import type * as T from "../../core/types.js";
import { flatValues } from "../attributes.js";
import { isSkinned } from "../meshes.js";

/** A copy whose skin indices count in the crowd's bones. */
export function crowdGeometry(source: Mesh, places: number[]): BufferGeometry {
  const geometry = source.geometry.clone();
  const { position, skinIndex, skinWeight } = geometry.attributes;
  const blank = new Float32Array(position.count * 4);
  const indices = isSkinned(source) ? flatValues(skinIndex) : blank;
  const weights = isSkinned(source) ? Float32Array.from(flatValues(skinWeight)) : blank;
  const placed = Uint16Array.from(indices, (index) => places[index]);
  geometry.setAttribute("skinIndex", new BufferAttribute(placed, 4));
  geometry.setAttribute("skinWeight", new BufferAttribute(weights, 4));
  // The bones carry the placement, so weights short of one would pull towards the origin. This also
  // gives a vertex with no weights to its first bone.
  new SkinnedMesh(geometry, source.material).normalizeSkinWeights();
  return geometry;
}

/** The furthest that any one morph target moves a vertex, or a guess where that is not stored. */
function morphMargin(geometry: BufferGeometry): number {
  const { morphAttributes, morphTargetsRelative, attributes } = geometry;
  const reachOf = (attribute: unknown): number => {
    const { min, max } = new Box3().setFromBufferAttribute(attribute as BufferAttribute);
    return morphTargetsRelative ? Math.max(...min.negate(), ...max) : min.distanceTo(max) / 4;
  };
  const morphs = morphAttributes.position ?? [];
  return Math.max(
    0,
    ...(morphTargetsRelative ? morphs : morphs.slice(0, 1).map(() => attributes.position)).map(
      reachOf,
    ),
  );
}

/** What the wasm makes the bones' boxes of. */
export function rawSkin(geometry: BufferGeometry): object {
  const { position, skinIndex, skinWeight } = geometry.attributes;
  const mesh = checkedMesh({
    positions: flatValues(position),
    influences: 4,
    skinIndices: skinIndex.array as ArrayLike<number>,
    skinWeights: skinWeight.array as ArrayLike<number>,
  } as T.SkinnedMesh);
  return { ...mesh, margin: morphMargin(geometry) };
}

/** The same vertices, with other triangles. */
export function withTriangles(
  source: BufferGeometry,
  indices: Uint32Array,
  groups: BufferGeometry["groups"],
): BufferGeometry {
  const { attributes, morphAttributes, morphTargetsRelative } = source;
  return Object.assign(new BufferGeometry().setIndex(new BufferAttribute(indices, 1)), {
    attributes: { ...attributes },
    morphAttributes,
    morphTargetsRelative,
    groups,
  });
}
