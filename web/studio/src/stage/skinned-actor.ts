import { type Clip, sliceClip } from "marrow-motion";
import { Player } from "marrow-motion/three";
import { Box3, Group, type Object3D, type SkinnedMesh, Vector3 } from "three";

import { standing } from "../scene-of.js";
import type { Actor } from "./actor.js";
import { meshesOf } from "./character-model.js";

// A player copies the clip that it is given, so a long one would stall the page.
const WINDOW_FRAMES = 256;

export interface Playing {
  root: Object3D;
  toWorld: ArrayLike<number>;
  clip: Clip;
  /** The name of that node, in a humanoid. */
  hips: string | undefined;
}

/** Nodes on the stage that play one clip, a stretch at a time. */
export class SkinnedActor implements Actor {
  readonly object = new Group();
  readonly root: Object3D;
  protected readonly hips: Object3D | undefined;
  readonly #clip: Clip;
  readonly #player: Player;
  #window: { start: number; clip: Clip } | undefined;

  constructor({ root, toWorld, clip, hips }: Playing) {
    this.object.add(standing(root, toWorld));
    this.root = root;
    this.hips = hips === undefined ? undefined : root.getObjectByName(hips);
    this.#clip = clip;
    this.#player = new Player(root);
  }

  seek(frame: number): void {
    this.#play(this.#clip, frame);
    this.object.updateMatrixWorld(true);
  }

  /** Of the bones. */
  box(): Box3 {
    const bones = this.root.getObjectsByProperty("isBone", true);
    return new Box3().setFromPoints(bones.map((bone) => bone.getWorldPosition(new Vector3())));
  }

  centre(): Vector3 {
    return this.hips?.getWorldPosition(new Vector3()) ?? this.box().getCenter(new Vector3());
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
