import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  DynamicDrawUsage,
  type Material,
  Mesh,
  MeshStandardMaterial,
  Sphere,
} from "three";

import * as check from "../core/checks.js";
import { known } from "../core/options.js";
// Types only, so that this entry does not bring the solver's wasm with it.
import type { FlyOverlay, FlyPoses } from "../ik/fly/overlay.js";

function linearColours(bytes: Uint8Array): Float32Array {
  const levels = Array.from({ length: 256 }, (_, level) => new Color(level).b);
  return new Float32Array(bytes).map((level) => levels[level]);
}

function changing(array: Float32Array | Uint32Array, itemSize: number): BufferAttribute {
  return new BufferAttribute(array, itemSize).setUsage(DynamicDrawUsage);
}

/**
 * A `FlyOverlay` as a three.js mesh, in the recording's own frame and units. It draws nothing until
 * `setFrame`. Several may share one overlay. Its geometry and material are yours to dispose of.
 */
export class FlyMesh extends Mesh<BufferGeometry, Material> {
  readonly #overlay: FlyOverlay;
  #faces: Uint32Array | undefined;

  constructor(overlay: FlyOverlay, options: { material?: Material } = {}) {
    if (typeof check.object(overlay, "overlay").pose !== "function") {
      check.refuse("overlay", "a FlyOverlay", overlay);
    }
    const { material } = known(options, { material: 1 });
    // A pack's pieces need not be closed.
    const look = { vertexColors: true, roughness: 0.6, side: DoubleSide };
    super(new BufferGeometry(), material ?? new MeshStandardMaterial(look));
    this.#overlay = overlay;
    const length = overlay.vertexCount * 3;
    this.geometry
      .setAttribute("position", changing(new Float32Array(length), 3))
      .setAttribute("normal", changing(new Float32Array(length), 3))
      .setAttribute("color", new BufferAttribute(linearColours(overlay.colours), 3))
      .setIndex(changing(new Uint32Array(overlay.faceCount * 3), 1))
      .setDrawRange(0, 0);
  }

  setFrame(fit: FlyPoses, frame: number): void {
    const { geometry } = this;
    const { position, normal } = geometry.attributes;
    this.#overlay.pose(fit, frame, position.array as Float32Array, normal.array as Float32Array);
    position.needsUpdate = normal.needsUpdate = true;
    const { faces, bounds } = this.#overlay;
    if (faces !== this.#faces && geometry.index) {
      // Exporters read past the draw range, so the faces there are emptied.
      geometry.index.set(faces).array.fill(0, faces.length);
      geometry.index.needsUpdate = true;
      geometry.setDrawRange(0, faces.length);
      this.#faces = faces;
    }
    const box = (geometry.boundingBox ??= new Box3()).setFromArray(bounds);
    box.getBoundingSphere((geometry.boundingSphere ??= new Sphere()));
  }

  /** A plain mesh of the present pose. */
  override clone(recursive?: boolean): this {
    const copy = new Mesh().copy(this, recursive);
    copy.geometry = this.geometry.clone();
    return copy as this;
  }
}
