import {
  Box3,
  type Intersection,
  Matrix4,
  type Mesh,
  type Object3D,
  Ray,
  type Raycaster,
  type SkinnedMesh,
  Sphere,
  Vector3,
} from "three";

import { MarrowError } from "../core/error.js";
import { DISPOSE } from "../core/handle.js";
import { checkObject3D } from "./hierarchy.js";
import { isSkinned } from "./meshes.js";
import { Surface } from "./surface.js";

const REPLACED = [
  "boundingBox",
  "boundingSphere",
  "computeBoundingBox",
  "computeBoundingSphere",
  "raycast",
] as const;

const tracked = /* @__PURE__ */ new WeakSet<Object3D>();

/** Stands in for one mesh's own bounds and ray cast. */
class TrackedMesh {
  readonly #mesh: SkinnedMesh;
  readonly #own: (PropertyDescriptor | undefined)[];
  readonly #stockRaycast: SkinnedMesh["raycast"];
  readonly #box = new Box3();
  readonly #sphere = new Sphere();
  readonly #everywhere = new Sphere(new Vector3(), Infinity);
  readonly #ray = new Ray();
  readonly #toMesh = new Matrix4();
  #surface: Surface;
  #casting = false;

  constructor(mesh: SkinnedMesh) {
    this.#mesh = mesh;
    this.#surface = new Surface(mesh);
    this.#own = REPLACED.map((key) => Object.getOwnPropertyDescriptor(mesh, key));
    this.#stockRaycast = (Object.getPrototypeOf(mesh) as SkinnedMesh).raycast.bind(mesh);
    const open = { configurable: true, writable: true };
    // Apps clear these to have them computed again, which they now always are.
    const live = { configurable: true, set: () => {} };
    Object.defineProperties(mesh, {
      boundingBox: { ...live, get: () => (this.#casting ? null : this.#measured().#box) },
      boundingSphere: {
        ...live,
        get: () => (this.#casting ? this.#everywhere : this.#measured().#sphere),
      },
      computeBoundingBox: { ...open, value: () => void this.#measured() },
      computeBoundingSphere: { ...open, value: () => void this.#measured() },
      raycast: { ...open, value: this.#raycast.bind(this) },
    });
    tracked.add(mesh);
  }

  restore(): void {
    REPLACED.forEach((key, i) => {
      const own = this.#own[i];
      if (own) Object.defineProperty(this.#mesh, key, own);
      else Reflect.deleteProperty(this.#mesh, key);
    });
    Object.assign(this.#mesh, { boundingBox: null, boundingSphere: null });
    tracked.delete(this.#mesh);
    this.#surface.dispose();
  }

  #current(): Surface {
    if (!this.#surface.isCurrent) {
      const fresh = new Surface(this.#mesh);
      this.#surface.dispose();
      this.#surface = fresh;
    }
    return this.#surface;
  }

  #measured(): this {
    this.#current().measure(this.#box, this.#sphere);
    return this;
  }

  /** three.js itself tests the few triangles near the ray, so hits are its own in every field. */
  #raycast(raycaster: Raycaster, hits: Intersection[]): void {
    const { drawRange } = this.#mesh.geometry;
    const { start, count } = drawRange;
    this.#toMesh.copy(this.#mesh.matrixWorld).invert();
    const near = this.#current().trianglesNear(
      this.#ray.copy(raycaster.ray).applyMatrix4(this.#toMesh),
    );
    this.#casting = true;
    try {
      drawRange.count = 3;
      for (const triangle of near) {
        drawRange.start = triangle * 3;
        const isDrawn = drawRange.start >= start && drawRange.start < start + count;
        if (isDrawn) this.#stockRaycast(raycaster, hits);
      }
    } finally {
      this.#casting = false;
      drawRange.start = start;
      drawRange.count = count;
    }
  }
}

/**
 * Makes `boundingBox`, `boundingSphere` and `raycast` follow the pose and the morph targets, for
 * `root` and each `SkinnedMesh` below it. There is nothing to call on each frame.
 */
export class AnimatedBounds {
  readonly #meshes: TrackedMesh[] = [];

  constructor(root: Object3D) {
    checkObject3D(root, "root");
    const meshes: SkinnedMesh[] = [];
    root.traverse((node) => {
      const mesh = node as Mesh;
      if (isSkinned(mesh) && !("isInstancedMesh" in mesh)) meshes.push(mesh);
    });
    if (meshes.length === 0) {
      throw new MarrowError("bad-rig", "there is no SkinnedMesh here. Pass the character's root.");
    }
    if (meshes.some((mesh) => tracked.has(mesh))) {
      throw new MarrowError(
        "bad-argument",
        "this already has AnimatedBounds. Dispose of them first.",
      );
    }
    try {
      for (const mesh of meshes) this.#meshes.push(new TrackedMesh(mesh));
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Frees the wasm memory, and gives the meshes three.js's own behaviour back. */
  dispose(): void {
    for (const mesh of this.#meshes.splice(0)) mesh.restore();
  }

  [DISPOSE](): void {
    this.dispose();
  }
}
