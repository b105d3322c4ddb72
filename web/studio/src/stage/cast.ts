import { Group, type Vector3 } from "three";

import type { Shown } from "../session.js";
import type { Actor, Troupe } from "./actor.js";
import { clipTroupe } from "./clip-troupe.js";
import { keypointTroupe } from "./keypoint-troupe.js";

const SPACING_IN_HEIGHTS = { person: 0.62, fly: 1.3 };

export interface Layers {
  source: boolean;
  before: boolean;
  overlay: boolean;
}

/** The result, with the source on one side and the result before clean-up on the other. */
export class Cast {
  readonly object = new Group();
  readonly troupe: Troupe;
  /** From one to the next. */
  readonly spacing: number;
  readonly #actors: Actor[];

  constructor({ outcome, figurine }: Shown) {
    const { keypoints, frameCount } = outcome;
    this.troupe = keypoints
      ? keypointTroupe(
          keypoints,
          frameCount,
          figurine?.kind === "fly" ? figurine.overlay : undefined,
        )
      : clipTroupe(outcome, figurine);
    const { lead, source, before, size } = this.troupe;
    this.spacing = size * SPACING_IN_HEIGHTS[keypoints ? "fly" : "person"];
    this.#actors = [lead, source, before].filter((actor) => actor !== undefined);
    this.object.add(...this.#actors.map(({ object }) => object));
  }

  arrange(layers: Layers): void {
    const { source, before } = this.troupe;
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
    const centre = this.troupe.lead.centre();
    centre.y += this.troupe.rise ?? 0;
    for (const { object } of seen) centre.x += object.position.x / seen.length;
    return centre;
  }

  dispose(): void {
    this.object.removeFromParent();
    for (const actor of this.#actors) actor.dispose();
  }
}
