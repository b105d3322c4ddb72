import type { Renderer } from "../../render/renderer.js";
import type { StageOptions } from "../../render/stage.js";
import type { Actor, PreparedMotion } from "./actor.js";

/** A character's morph weights at rest, and for each frame of those that move. */
export interface MorphRows {
  rest: Float32Array;
  tracks: Map<number, Float64Array>;
}

/** One character's part in a render. It is plain data, for the threads. */
export interface Performance {
  /** Names its actor. */
  key: string;
  prepared: PreparedMotion;
  /** The frame of the motion that is drawn first. */
  firstFrame: number;
  morphs: MorphRows | undefined;
}

/** Lets a signal's handler run during a long loop. */
export async function breathe(signal: AbortSignal | undefined): Promise<void> {
  await new Promise(setImmediate);
  signal?.throwIfAborted();
}

/** The actors of one render, which the first one's renderer draws together. */
export class Cast {
  readonly renderer: Renderer;

  constructor(
    readonly actors: Actor[],
    readonly performances: Performance[],
    readonly frames: number,
    stage: StageOptions,
  ) {
    // A body's renderer is that of the model which its motion chooses.
    this.show(0);
    this.renderer = actors[0].renderer;
    for (const { renderer } of actors) renderer.setOthers([]);
    this.renderer.setOthers(actors.slice(1).map(({ renderer }) => renderer));
    this.renderer.setStage(stage);
  }

  /** Poses them all, and returns each one's joints in world metres. */
  show(frame: number): Float64Array[] {
    return this.performances.map(({ prepared, firstFrame, morphs }, index) => {
      const [actor, own] = [this.actors[index], firstFrame + frame];
      const joints = actor.show(prepared, own);
      const weightOf = (rest: number, morph: number): number => {
        const track = morphs?.tracks.get(morph);
        return track ? track[Math.min(own, track.length - 1)] : rest;
      };
      if (morphs) actor.renderer.setMorphs(morphs.rest.map(weightOf));
      return joints;
    });
  }
}
