import type { Box3, BufferGeometry, Ray, SkinnedMesh, Sphere } from "three";

import { checkedMesh } from "../core/checked.js";
import * as check from "../core/checks.js";
import { addressOf, Handle } from "../core/handle.js";
import { core } from "../core/native.js";
import { lastingView } from "../core/runtime.js";
import type * as T from "../core/types.js";
import { type Attribute, flatValues, triangleCorners } from "./attributes.js";

// The numbers shared with wasm: a query or its answer, then the mesh's state.
const STATE = 7;
const NO_MORPHS: Attribute[] = [];

function morphsOf(geometry: BufferGeometry): Attribute[] {
  return geometry.morphAttributes.position ?? NO_MORPHS;
}

/** Changes when an attribute is flagged with `needsUpdate`. */
function versionOf(attribute: Attribute | null | undefined): number {
  if (!attribute) return -1;
  return "data" in attribute ? attribute.data.version : attribute.version;
}

/** A skinned mesh's geometry in wasm. Each query takes the bones and morphs as they then are. */
export class Surface extends Handle {
  readonly #mesh: SkinnedMesh;
  readonly #boneCount: number;
  readonly #sources: (Attribute | null)[];
  readonly #versions: number[];
  readonly #numbers = lastingView(() => core.api.surfaceNumbers(addressOf(this)));

  constructor(mesh: SkinnedMesh) {
    const { geometry } = mesh;
    const { position, skinIndex, skinWeight } = geometry.attributes;
    const { bones } = check.object(mesh.skeleton, `the skeleton of ${mesh.name}`);
    const shape = checkedMesh({
      positions: flatValues(position),
      faces: triangleCorners(geometry),
      influences: skinWeight.itemSize,
      skinIndices: flatValues(skinIndex),
      skinWeights: flatValues(skinWeight),
    } as T.SkinnedMesh);
    const morphs = morphsOf(geometry).map((morph) =>
      check.numbers(flatValues(morph), "a morph target", shape.positions.length),
    );
    super(
      core.api,
      core.api.createSurface(shape, bones.length, morphs, geometry.morphTargetsRelative),
    );
    this.#mesh = mesh;
    this.#boneCount = bones.length;
    this.#sources = [position, skinIndex, skinWeight, geometry.index, ...morphsOf(geometry)];
    this.#versions = this.#sources.map(versionOf);
  }

  /** Whether the mesh still has the geometry that was copied. */
  get isCurrent(): boolean {
    const { geometry, skeleton } = this.#mesh;
    const { position, skinIndex, skinWeight } = geometry.attributes;
    const morphs = morphsOf(geometry);
    let same =
      skeleton.bones.length === this.#boneCount &&
      this.#sources.length === 4 + morphs.length &&
      this.#holds(0, position) &&
      this.#holds(1, skinIndex) &&
      this.#holds(2, skinWeight) &&
      this.#holds(3, geometry.index);
    for (let i = 0; same && i < morphs.length; i++) same = this.#holds(4 + i, morphs[i]);
    return same;
  }

  /** In the mesh's own frame. */
  measure(box: Box3, sphere: Sphere): void {
    this.#sendState();
    core.api.measureSurface(addressOf(this));
    const numbers = this.#numbers();
    box.min.fromArray(numbers, 0);
    box.max.fromArray(numbers, 3);
    box.getCenter(sphere.center);
    sphere.radius = numbers[6];
  }

  /** The triangles that a ray in the mesh's frame may hit, in order. */
  trianglesNear(ray: Ray): Uint32Array {
    const numbers = this.#sendState();
    ray.origin.toArray(numbers, 0);
    ray.direction.toArray(numbers, 3);
    return core.api.castRay(addressOf(this));
  }

  #holds(i: number, attribute: Attribute | null): boolean {
    return this.#sources[i] === attribute && this.#versions[i] === versionOf(attribute);
  }

  #sendState(): Float64Array {
    addressOf(this);
    const { skeleton, bindMatrix, bindMatrixInverse, morphTargetInfluences } = this.#mesh;
    const numbers = this.#numbers();
    numbers.set(bindMatrixInverse.elements, STATE);
    numbers.set(bindMatrix.elements, STATE + 16);
    let at = STATE + 32;
    for (let i = 0; i < this.#boneCount; i++, at += 32) {
      // A skeleton may have holes, which no vertex uses.
      skeleton.bones[i]?.matrixWorld.toArray(numbers, at);
      skeleton.boneInverses[i].toArray(numbers, at + 16);
    }
    numbers.fill(0, at);
    if (morphTargetInfluences) {
      const count = Math.min(morphTargetInfluences.length, numbers.length - at);
      for (let i = 0; i < count; i++) numbers[at + i] = morphTargetInfluences[i];
    }
    return numbers;
  }
}
