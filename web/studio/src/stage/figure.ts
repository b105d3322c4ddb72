import { type Clip, sliceClip } from "marrow-motion";
import { Player } from "marrow-motion/three";
import { Group, type Object3D, type SkinnedMesh } from "three";

import { standing } from "../scene-of.js";
import { meshesOf } from "./figurine.js";

// A player copies the clip that it is given, so a long one would stall the page.
const WINDOW_FRAMES = 256;

/** Nodes on the stage that play one clip, a stretch at a time. */
export class Figure {
  /** Moving this moves the figure aside. */
  readonly object = new Group();
  readonly #player: Player;
  #window: { start: number; clip: Clip } | undefined;

  constructor(
    readonly root: Object3D,
    toWorld: ArrayLike<number>,
    private readonly clip: Clip | undefined,
  ) {
    this.object.add(standing(root, toWorld));
    this.#player = new Player(root);
  }

  seek(frame: number): void {
    if (this.clip) this.#play(this.clip, frame);
    this.object.updateMatrixWorld(true);
  }

  dispose(): void {
    this.object.removeFromParent();
    this.#player.dispose();
    for (const mesh of meshesOf(this.root)) (mesh as SkinnedMesh).skeleton?.dispose();
  }

  #play(whole: Clip, frame: number): void {
    const start = Math.floor(frame / WINDOW_FRAMES) * WINDOW_FRAMES;
    if (this.#window?.start !== start) {
      if (this.#window) this.#player.forget(this.#window.clip);
      const clip = sliceClip(whole, start, Math.min(start + WINDOW_FRAMES + 1, whole.frameCount));
      this.#player.play(clip, { loop: "once" });
      this.#window = { start, clip };
    }
    this.#player.base.time = (frame - start) * whole.frameTime;
    this.#player.update(0);
  }
}
