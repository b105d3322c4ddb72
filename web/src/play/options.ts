import * as check from "../core/checks.js";
import type { OptionNames } from "../core/options.js";
import type { RawTransition } from "./native.js";

export const LOOPS = ["repeat", "once", "ping-pong"] as const;
export const ROOT_MOTIONS = ["none", "travel", "travel-and-turn"] as const;

export interface TransitionOptions {
  /** Seconds over which to change from what is playing. */
  fade?: number | undefined;
  /** Change at once, and let the old pose and its momentum die away over `fade`. */
  inertial?: boolean | undefined;
}

export interface PlayOptions extends TransitionOptions {
  /** "repeat" by default. "once" holds its last frame. */
  loop?: (typeof LOOPS)[number] | undefined;
  /** Passes through the clip, after which it holds its frame. Endless by default. */
  repetitions?: number | undefined;
  /** 1 by default. Below zero plays backwards. */
  speed?: number | undefined;
  /** Seconds into the clip at which to start. By default its start, or its end when backwards. */
  time?: number | undefined;
  /** What to take out of the clip and give to the character, so that laps join up. */
  rootMotion?: (typeof ROOT_MOTIONS)[number] | undefined;
  /** Whether a fade keeps the two clips in step. By default it does between gaits. */
  sync?: boolean | undefined;
  /** Start again, even if this is already playing. */
  restart?: boolean | undefined;
}

export type OnceOptions = Omit<PlayOptions, "loop" | "sync">;

export interface BlendOptions extends PlayOptions {
  /** Where each clip stands: a number, or an x and a y. By default, at its own measured velocity. */
  at?: readonly (number | readonly [number, number])[] | undefined;
}

export interface MixOptions extends PlayOptions {
  /** One for each clip. All 1 by default. */
  weights?: readonly number[] | undefined;
}

export interface LayerOptions<Bone = string> {
  /**
   * The bones or roles that the layer moves, each with all below it: a list, or a weight for each
   * name. A lower bone's weight replaces a higher one's. Everything by default.
   */
  mask?: Bone[] | Record<string, number> | undefined;
  /** Add how each frame differs from the clip's first, instead of replacing the pose. */
  additive?: boolean | undefined;
  weight?: number | undefined;
}

export const TRANSITION_OPTIONS: OptionNames<TransitionOptions> = { fade: 1, inertial: 1 };
export const ONCE_OPTIONS: OptionNames<OnceOptions> = {
  fade: 1,
  inertial: 1,
  repetitions: 1,
  speed: 1,
  time: 1,
  rootMotion: 1,
  restart: 1,
};
export const PLAY_OPTIONS: OptionNames<PlayOptions> = { ...ONCE_OPTIONS, loop: 1, sync: 1 };
export const NO_OPTIONS = {};

export function checkedSeconds(seconds: number | undefined, name: string): number {
  return check.within(seconds ?? 0, name, 0, Number.MAX_SAFE_INTEGER);
}

export function rawTransition({ fade, inertial }: TransitionOptions): RawTransition {
  return { fade: checkedSeconds(fade, "fade"), inertial: Boolean(inertial) };
}
