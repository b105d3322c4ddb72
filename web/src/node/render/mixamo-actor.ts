import type { Character } from "../../core/model.js";
import type { Renderer } from "../../render/renderer.js";
import type { Actor, Motion, Playing, PreparedMotion } from "./actor.js";
import { CozyClayActor } from "./cozyclay-actor.js";
import type { Figure } from "./figure.js";
import { SkinnedActor } from "./skinned-actor.js";

/**
 * A character that CozyClay could load. A take is posed as CozyClay poses it. That stretches a body
 * of other proportions and leaves its hands still, so any other motion is retargeted.
 */
export class MixamoActor implements Actor {
  #forTakes: Actor | undefined;
  #forClips: Actor | undefined;

  constructor(
    private readonly character: Character,
    readonly figure: Figure,
    readonly renderer: Renderer,
  ) {}

  prepare(motion: Motion, playing: Playing): PreparedMotion {
    return this.#actorFor(motion.take ? "studio" : "retargeted").prepare(motion, playing);
  }

  shifted(prepared: PreparedMotion, x: number, z: number): PreparedMotion {
    return this.#actorFor(prepared.posing).shifted(prepared, x, z);
  }

  show(prepared: PreparedMotion, frame: number): Float64Array {
    return this.#actorFor(prepared.posing).show(prepared, frame);
  }

  dispose(): void {
    for (const each of [this.#forTakes, this.#forClips, this.renderer]) each?.dispose();
  }

  #actorFor(posing: PreparedMotion["posing"]): Actor {
    const { character, figure, renderer } = this;
    return posing === "studio"
      ? (this.#forTakes ??= new CozyClayActor(character, figure, renderer))
      : (this.#forClips ??= new SkinnedActor(character, figure, renderer));
  }
}
