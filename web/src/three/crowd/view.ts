// A camera and the scene's lights, as the volumes that a crowd's members are culled by.
import {
  type Camera,
  type DirectionalLight,
  Matrix4,
  type Object3D,
  Vector3,
  Vector4,
} from "three";

import type { CrowdViews } from "../native.js";

const FRUSTUM_PLANES = 6;

export class CrowdView {
  #scene: Object3D | undefined;
  #lights: DirectionalLight[] = [];
  readonly #shadowCameras = new WeakSet<Camera>();
  readonly #clip = new Matrix4();
  readonly #toCrowd = new Matrix4();
  readonly #place = new Vector3();
  readonly #light = new Vector4();

  constructor(private readonly object: Object3D) {}

  /** The scene is searched for lights only when one that is not known has drawn a shadow. */
  noteShadow(camera: Camera): void {
    if (!this.#shadowCameras.has(camera)) this.#scene = undefined;
    this.#shadowCameras.add(camera);
  }

  /** Fills in the planes and the height, and returns how many volumes there are. */
  write(camera: Camera, castsShadows: boolean, views: CrowdViews): number {
    const { planes, planesPerVolume, height } = views;
    this.object.updateWorldMatrix(true, false);
    camera.updateWorldMatrix(true, false);
    planes.fill(0);
    this.#writeFrustum(camera, planes, 0);
    const clip = this.#clip.elements;
    const half = Math.sqrt(clip[1] ** 2 + clip[5] ** 2 + clip[9] ** 2) / 2;
    for (let i = 0; i < 4; i++) height[i] = clip[4 * i + 3] / half;
    if (!castsShadows) return 1;

    const lights = this.#findLights();
    const size = planesPerVolume * 4;
    this.#toCrowd.copy(this.object.matrixWorld).invert();
    let volumes = 1;
    for (let i = 0; i < lights.length; i++) {
      const { castShadow, visible, parent } = lights[i];
      if (!castShadow || !visible || !parent) continue;
      // The last volume is left with no planes, for all the lights that have no room.
      if (++volumes * size === planes.length) break;
      this.#writeLight(lights[i], planes, (volumes - 1) * size);
    }
    return volumes;
  }

  #findLights(): DirectionalLight[] {
    let scene = this.object;
    while (scene.parent) scene = scene.parent;
    if (scene === this.#scene) return this.#lights;
    this.#scene = scene;
    this.#lights = [];
    scene.traverse((node) => {
      if ((node as DirectionalLight).shadow?.camera) this.#lights.push(node as DirectionalLight);
    });
    return this.#lights;
  }

  /** WebGL's clip volume, which holds WebGPU's too. three.js's own `Frustum` allocates. */
  #writeFrustum(camera: Camera, out: Float32Array, at: number): void {
    const { elements } = this.#clip
      .multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse)
      .multiply(this.object.matrixWorld);
    for (let plane = 0; plane < FRUSTUM_PLANES; plane++, at += 4) {
      const sign = plane & 1 ? -1 : 1;
      for (let i = 0; i < 4; i++)
        out[at + i] = elements[4 * i + 3] + sign * elements[4 * i + (plane >> 1)];
      // A view with no far plane has a zero one.
      const length = Math.sqrt(out[at] ** 2 + out[at + 1] ** 2 + out[at + 2] ** 2) + 1e-30;
      for (let i = 0; i < 4; i++) out[at + i] /= length;
    }
  }

  /** A body's shadow is in view only if the light's map has it, and no side of the view lies between them. */
  #writeLight(light: DirectionalLight, out: Float32Array, at: number): void {
    const { shadow, target } = light;
    light.updateWorldMatrix(true, false);
    const place = this.#place.setFromMatrixPosition(light.matrixWorld);
    const source = this.#light.set(place.x, place.y, place.z, 1);
    // A point light has no target, and its map is all round it.
    if (target) {
      target.updateWorldMatrix(true, false);
      shadow.updateMatrices(light);
      this.#writeFrustum(shadow.camera, out, at + 4 * FRUSTUM_PLANES);
    }
    if (shadow.camera.isOrthographicCamera) {
      const { elements } = shadow.camera.matrixWorld;
      source.set(elements[8], elements[9], elements[10], 0);
    }
    const { x, y, z, w } = source.applyMatrix4(this.#toCrowd);
    for (let i = 0; i < 4 * FRUSTUM_PLANES; i += 4) {
      const isInside = out[i] * x + out[i + 1] * y + out[i + 2] * z + out[i + 3] * w >= 0;
      if (isInside) out.copyWithin(at + i, i, i + 4);
    }
  }
}
