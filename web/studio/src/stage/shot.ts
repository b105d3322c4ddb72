import type { Camera } from "marrow-motion";
import { init, Renderer } from "marrow-motion/render";
import { cameraToThree, trackCharacter } from "marrow-motion/three";
import * as THREE from "three";

import { byId } from "../ui/dom.js";
import type { Stage } from "./stage.js";

const INSET_PIXELS = 12;
const TOOLBAR_PIXELS = 48;
const MASK_SHARE = 0.27;

interface Rectangle {
  left: number;
  top: number;
  width: number;
  height: number;
}

function place(element: HTMLElement, rectangle: Rectangle): void {
  for (const [side, pixels] of Object.entries(rectangle))
    element.style.setProperty(side, `${pixels}px`);
}

/** Marrow's rows run from the top, and a texture's from the bottom. */
function maskMaterial(): THREE.ShaderMaterial {
  return new THREE.ShaderMaterial({
    uniforms: { mask: { value: null } },
    vertexShader: `varying vec2 at;
      void main() { at = vec2(uv.x, 1.0 - uv.y); gl_Position = vec4(position.xy, 0.0, 1.0); }`,
    fragmentShader: `uniform sampler2D mask; varying vec2 at;
      void main() { gl_FragColor = vec4(texture2D(mask, at).rrr, 1.0); }`,
  });
}

/** The view through a fitted camera: its picture's edge, its margin box, and the mask. */
export class Shot {
  readonly #lens = new THREE.PerspectiveCamera();
  readonly #inset = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), maskMaterial());
  #subject: { root: THREE.Object3D; renderer: Renderer; pose(): void } | undefined;
  #texture: THREE.DataTexture | undefined;

  static async create(stage: Stage): Promise<Shot> {
    await init();
    return new Shot(stage);
  }

  private constructor(private readonly stage: Stage) {
    this.#inset.frustumCulled = false;
  }

  draw(camera: Camera, root: THREE.Object3D, centre: THREE.Vector3, reach: number): void {
    const { clientWidth, clientHeight } = this.stage.canvas;
    const room = [clientWidth - 2 * INSET_PIXELS, clientHeight - TOOLBAR_PIXELS - INSET_PIXELS];
    const scale = Math.min(room[0] / camera.width, room[1] / camera.height);
    const [width, height] = [camera.width * scale, camera.height * scale];
    const gate = {
      left: (clientWidth - width) / 2,
      top: TOOLBAR_PIXELS + (room[1] - height) / 2,
      width,
      height,
    };
    const margin = camera.margin ?? 0;
    place(byId("gate"), gate);
    byId("margin-box").style.inset = `${margin * 100}%`;
    byId("gate-label").textContent = `${camera.width} × ${camera.height}, ${camera.gvhmrFMm} mm`;

    cameraToThree(camera, this.#lens);
    this.#lens.setViewOffset(width, height, -gate.left, -gate.top, clientWidth, clientHeight);
    this.stage.draw(this.#lens, centre, reach);

    const small = (MASK_SHARE * Math.max(width, height)) / Math.max(camera.width, camera.height);
    const size = {
      width: Math.round(camera.width * small),
      height: Math.round(camera.height * small),
    };
    const inset = {
      left: clientWidth - INSET_PIXELS - size.width,
      top: clientHeight - INSET_PIXELS - size.height,
      ...size,
    };
    place(byId("mask"), inset);
    this.#updateMask(camera, root);
    this.#drawInset(inset);
  }

  #updateMask(camera: Camera, root: THREE.Object3D): void {
    if (this.#subject?.root !== root) {
      this.#subject?.renderer.dispose();
      const tracked = trackCharacter(root);
      const renderer = new Renderer(tracked.character);
      this.#subject = { root, renderer, pose: () => renderer.pose(tracked.bones()) };
    }
    const { width, height } = camera;
    if (this.#texture?.width !== width || this.#texture.height !== height) {
      this.#texture?.dispose();
      this.#texture = new THREE.DataTexture(
        new Uint8Array(width * height),
        width,
        height,
        THREE.RedFormat,
      );
      this.#texture.minFilter = THREE.LinearFilter;
      this.#inset.material.uniforms.mask.value = this.#texture;
    }
    this.#subject.pose();
    this.#subject.renderer.draw(camera, "mask", this.#texture.image.data as Uint8Array);
    this.#texture.needsUpdate = true;
  }

  #drawInset({ left, top, width, height }: Rectangle): void {
    const { renderer, canvas } = this.stage;
    const area = new THREE.Vector4(left, canvas.clientHeight - top - height, width, height);
    renderer.setViewport(area);
    renderer.setScissor(area);
    renderer.setScissorTest(true);
    renderer.render(this.#inset, this.#lens);
    renderer.setScissorTest(false);
    renderer.setViewport(0, 0, canvas.clientWidth, canvas.clientHeight);
  }
}
