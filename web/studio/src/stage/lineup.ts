import { Group, Matrix4, Vector3 } from "three";

import type { Shown } from "../session.js";
import type { Actor, Scene } from "./actor.js";
import { clipScene } from "./clip-scene.js";
import { keypointScene } from "./keypoint-scene.js";

const SPACING_IN_HEIGHTS = { person: 0.62, fly: 1.3 };

export interface Layers {
  source: boolean;
  before: boolean;
  overlay: boolean;
}

/** The result, with the source on one side and the result before clean-up on the other. */
export class Lineup {
  readonly object = new Group();
  readonly scene: Scene;
  /** From one to the next. */
  readonly spacing: number;
  readonly #actors: Actor[];
  /** From the stage to the axes of the exported GLB. */
  readonly #toFile = new Matrix4();

  constructor({ outcome, model }: Shown) {
    const { keypoints, frameCount, target, result } = outcome;
    if (target && result && model?.kind === "mesh") {
      const scale = 1 / target.metresPerUnit;
      this.#toFile
        .fromArray(target.toWorld)
        .scale(new Vector3(scale, scale, scale))
        .invert();
    }
    this.object.matrixAutoUpdate = false;
    this.scene = keypoints
      ? keypointScene(keypoints, frameCount, model?.kind === "fly" ? model.overlay : undefined)
      : clipScene(outcome, model);
    const { lead, source, before, size } = this.scene;
    this.spacing = size * SPACING_IN_HEIGHTS[keypoints ? "fly" : "person"];
    this.#actors = [lead, source, before].filter((actor) => actor !== undefined);
    this.object.add(...this.#actors.map(({ object }) => object));
  }

  /** A fitted camera is for the exported file, so it must see the character stand as it does there. */
  set hasFileAxes(has: boolean) {
    this.object.matrix.copy(has ? this.#toFile : new Matrix4());
    this.object.matrixWorld.copy(this.object.matrix);
  }

  get floorHeight(): number {
    return (this.scene.floor ?? 0) + this.object.matrix.elements[13];
  }

  arrange(layers: Layers): void {
    const { source, before } = this.scene;
    const spacing = layers.overlay ? 0 : this.spacing;
    if (source) {
      source.object.visible = layers.source;
      source.object.position.x = -spacing;
      source.showsThrough = layers.overlay;
    }
    if (before) {
      before.object.visible = layers.before;
      before.object.position.x = spacing;
    }
  }

  seek(frame: number): void {
    for (const actor of this.#actors) if (actor.object.visible) actor.seek(frame);
  }

  /** The middle of those who can be seen. */
  focus(): Vector3 {
    const seen = this.#actors.filter(({ object }) => object.visible);
    const centre = this.scene.lead.centre();
    centre.y += this.scene.rise ?? 0;
    for (const { object } of seen) centre.x += object.position.x / seen.length;
    return centre;
  }

  dispose(): void {
    this.object.removeFromParent();
    for (const actor of this.#actors) actor.dispose();
  }
}
