import type { Character, Clip } from "../../core/model.js";
import { retimeClip } from "../../core/clip.js";
import { retarget } from "../../core/retarget.js";
import { Animator } from "../../play/animator.js";
import { render } from "../../render/native.js";
import type { Renderer } from "../../render/renderer.js";
import type { Actor, Motion, Playing, PreparedMotion } from "./actor.js";
import { type Figure, jointsOf } from "./figure.js";
import { standingOf, statureOf } from "./standing.js";

interface PreparedClip extends PreparedMotion {
  clip: Clip;
  /** Column-major 4×4. */
  placement: Float64Array;
}

/** Any humanoid character, posed by retargeting. It stands on zero with +Y up, facing +Z. */
export class SkinnedActor implements Actor<PreparedClip> {
  readonly #animator: Animator;
  readonly #bones: Float32Array;
  #playing: Clip | undefined;

  constructor(
    private readonly character: Character,
    readonly figure: Figure,
    readonly renderer: Renderer,
  ) {
    this.#animator = new Animator(character);
    this.#bones = new Float32Array(character.boneNames.length * 16);
  }

  prepare(motion: Motion, { cleanup, fps, transform }: Playing): PreparedClip {
    const { rootScale } = this.character;
    const { clip: whole, warnings } = retarget(motion.clip, this.character, { cleanup });
    // The cast plays the morphs.
    const clip = retimeClip({ ...whole, morphTracks: undefined }, fps);
    const upright = this.figure.toWorld.map((value, at) =>
      at >= 12 && at < 15 ? value * rootScale : value,
    );
    const [hipsX, , hipsZ] = jointsOf(this.figure, this.#pose(clip, 0, upright));
    const standing = standingOf(transform, statureOf(motion.take), [hipsX, 0, hipsZ]);
    const placement = render.api.standingMatrix(standing, upright);
    return {
      posing: "retargeted",
      clip,
      placement,
      frames: clip.frameCount,
      scale: standing.scale,
      warnings,
    };
  }

  shifted(prepared: PreparedClip, x: number, z: number): PreparedClip {
    const placement = prepared.placement.slice();
    placement[12] += x;
    placement[14] += z;
    return { ...prepared, placement };
  }

  show({ clip, placement }: PreparedClip, frame: number): Float64Array {
    const bones = this.#pose(clip, frame, placement);
    this.renderer.pose(bones);
    return jointsOf(this.figure, bones);
  }

  dispose(): void {
    this.renderer.dispose();
    this.#animator.dispose();
  }

  #pose(clip: Clip, frame: number, placement: Float64Array): Float32Array {
    const animator = this.#animator;
    if (this.#playing !== clip) {
      if (this.#playing) animator.forget(this.#playing);
      animator.play(clip, { loop: "once" });
      this.#playing = clip;
    }
    animator.base.time = frame * clip.frameTime;
    animator.update(0);
    animator.setPlacement(placement);
    return animator.worldMatrices(this.#bones);
  }
}
