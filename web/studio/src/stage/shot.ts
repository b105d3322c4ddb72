import type { Camera } from "marrow-motion";
import { type Image, init, Renderer } from "marrow-motion/render";
import { BodyMesh, cameraToThree, trackCharacter } from "marrow-motion/three";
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

/** One byte a pixel as a canvas's alpha: the low byte of each word ends the pixel before it. */
function paintMask(canvas: HTMLCanvasElement, { width, height, data }: Image): void {
  const words = new Uint32Array(data.length + 1);
  words.set(data, 1);
  const pixels = new Uint8ClampedArray(words.buffer, 1, data.length * 4);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d")!.putImageData(new ImageData(pixels, width), 0, 0);
}

interface Subject {
  root: THREE.Object3D;
  renderer: Renderer;
  /** Gives the renderer the pose that is on the stage. */
  pose(): void;
}

function subjectOf(root: THREE.Object3D): Subject {
  if (root instanceof BodyMesh) {
    const { index, attributes } = root.geometry;
    const renderer = new Renderer(
      { positions: attributes.position.array, faces: index!.array },
      { floor: false },
    );
    return {
      root,
      renderer,
      pose: () => renderer.setPositions(attributes.position.array, attributes.normal.array),
    };
  }
  const tracked = trackCharacter(root);
  const renderer = new Renderer(tracked.character);
  return { root, renderer, pose: () => renderer.pose(tracked.bones()) };
}

/** The view through a fitted camera: its picture's edge, its margin box, and the mask. */
export class Shot {
  readonly #lens = new THREE.PerspectiveCamera();
  #subject: Subject | undefined;

  static async create(stage: Stage): Promise<Shot> {
    await init();
    return new Shot(stage);
  }

  private constructor(private readonly stage: Stage) {}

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

    const share = (MASK_SHARE * Math.max(width, height)) / Math.max(camera.width, camera.height);
    byId("mask").style.width = `${camera.width * share}px`;
    paintMask(byId("mask-picture"), this.#mask(camera, root));
  }

  #mask(camera: Camera, root: THREE.Object3D): Image {
    if (this.#subject?.root !== root) {
      this.#subject?.renderer.dispose();
      this.#subject = subjectOf(root);
    }
    this.#subject.pose();
    return this.#subject.renderer.draw(camera, "mask");
  }
}
