// Several clips that play on a layer as one.
import * as check from "../core/checks.js";
import { MarrowError, type Warning } from "../core/error.js";
import type { Engine } from "./engine.js";
import { checkedSeconds, type PlayOptions } from "./options.js";

/** A group's way to its layer. */
export interface GroupLink {
  engine: Engine;
  /** Sends the exchange to the group's action, if it has one. */
  steer(): void;
  /** It has not been shown since it started. */
  isFresh(): boolean;
  unit(): number;
}

/** What a layer needs of a group. Kept apart, so that it is not among the group's own members. */
export interface GroupPlan {
  defaults: PlayOptions;
  weights?: Float64Array;
  points?: number[];
  /** Puts where a blend is into the exchange. */
  aim?(link: GroupLink): void;
  /** Where the clips of a blend turned out to stand. */
  found?: Float64Array | undefined;
  link?: GroupLink;
}

export const plans = /* @__PURE__ */ new WeakMap<object, GroupPlan>();

export abstract class ClipGroup<C> {
  readonly clips: readonly C[];
  /** What of the clips could not be used. */
  warnings: Warning[] = [];

  protected constructor(clips: readonly C[]) {
    if (!Array.isArray(clips) || clips.length === 0)
      check.refuse("clips", "an array of at least one clip", clips);
    this.clips = Array.from(clips);
  }
}

/** Clips that play side by side, each with its own time and weight, as the actions of a mixer do. */
export class Mix<C> extends ClipGroup<C> {
  readonly #plan: GroupPlan & { weights: Float64Array };

  /** Mixes come from a layer's `mix`. */
  constructor(clips: readonly C[], weights: readonly number[] | undefined) {
    super(clips);
    this.#plan = { defaults: {}, weights: new Float64Array(clips.length).fill(1) };
    plans.set(this, this.#plan);
    if (weights === undefined) return;
    Array.from(check.numbers(weights, "weights", clips.length)).forEach((weight, i) =>
      this.setWeight(i, weight),
    );
  }

  getWeight(clip: C | number): number {
    return this.#plan.weights[this.#indexOf(clip)];
  }

  /** Weights that sum to more than one are scaled down. What they lack of one shows the layers below. */
  setWeight(clip: C | number, weight: number): void {
    const { weights, link } = this.#plan;
    const index = this.#indexOf(clip);
    weights[index] = check.within(weight, "weight", 0, 1e6);
    if (!link) return;
    const { value } = link.engine.exchange();
    value[0] = index;
    value[1] = weight;
    link.steer();
  }

  #indexOf(clip: C | number): number {
    const index = typeof clip === "number" ? clip : this.clips.indexOf(clip);
    return index in this.clips ? index : check.refuse("clip", "one of the mix's", clip);
  }
}

function pointsOf(at: readonly (number | readonly [number, number])[], count: number): number[] {
  if (!Array.isArray(at) || at.length !== count) check.refuse("at", "a place for each clip", at);
  return Array.from<unknown>(at).flatMap((place) => {
    const point = check.numbers(Array.isArray(place) ? place : [place, 0], "each place of at", 2);
    return [0, 1].map((i) => check.finite(point[i], "each number of at"));
  });
}

/**
 * Clips at points of a line or a plane, with their feet in step. By default a clip's point is its
 * velocity, and `speed` and `direction` choose among them; with places of your own, `x` and `y` do.
 */
export class Blend<C> extends ClipGroup<C> {
  readonly #plan: GroupPlan;
  readonly #isMeasured: boolean;
  /** The speed and direction, or x and y; and then `ease`. */
  readonly #numbers = Float64Array.of(0, 0, 0.2);

  /** Blends come from a layer's `blend`. */
  constructor(clips: readonly C[], at: Parameters<typeof pointsOf>[0] | undefined) {
    super(clips);
    this.#isMeasured = at === undefined;
    this.#plan = {
      defaults: at === undefined ? { rootMotion: "travel" } : {},
      points: at === undefined ? [] : pointsOf(at, clips.length),
      aim: (link) => this.#aim(link),
    };
    plans.set(this, this.#plan);
  }

  /** Each clip's own speed, as measured. */
  get speeds(): number[] {
    this.#need(true);
    const { found = [], link } = this.#plan;
    return this.clips.map(
      (_, i) => Math.hypot(found[2 * i], found[2 * i + 1]) * (link?.unit() ?? 1),
    );
  }

  /** Over the ground, in the units of the character's parent. Past the fastest clip's, that plays faster. */
  get speed(): number {
    return this.#numbers[0];
  }

  set speed(speed: number) {
    this.#move(true, 0, check.finite(speed, "speed"));
  }

  /** Radians to the left of where the character faces. */
  get direction(): number {
    return this.#numbers[1];
  }

  set direction(radians: number) {
    this.#move(true, 1, check.finite(radians, "direction"));
  }

  get x(): number {
    return this.#numbers[0];
  }

  set x(x: number) {
    this.#move(false, 0, check.finite(x, "x"));
  }

  get y(): number {
    return this.#numbers[1];
  }

  set y(y: number) {
    this.#move(false, 1, check.finite(y, "y"));
  }

  /** Seconds that a change takes. */
  get ease(): number {
    return this.#numbers[2];
  }

  set ease(seconds: number) {
    this.#numbers[2] = checkedSeconds(seconds, "ease");
  }

  #need(isMeasured: boolean): void {
    if (isMeasured === this.#isMeasured) return;
    const message = isMeasured
      ? "this blend has its own places, so set x and y."
      : "this blend goes by its clips' velocities, so set speed and direction, or give it options.at.";
    throw new MarrowError("bad-argument", message);
  }

  #move(isMeasured: boolean, index: number, to: number): void {
    this.#need(isMeasured);
    const { link } = this.#plan;
    if (this.#numbers[index] === to) return;
    this.#numbers[index] = to;
    if (!link) return;
    this.#aim(link);
    link.engine.exchange().seconds[0] = link.isFresh() ? 0 : this.#numbers[2];
    link.steer();
  }

  #aim(link: GroupLink): void {
    const { value } = link.engine.exchange();
    const numbers = this.#numbers;
    const speed = numbers[0] / (link.unit() || 1);
    value[0] = this.#isMeasured ? speed * Math.cos(numbers[1]) : numbers[0];
    value[1] = this.#isMeasured ? speed * Math.sin(numbers[1]) : numbers[1];
  }
}

/** The same clips, at the same places. */
export function areAlike<C>(a: Blend<C>, b: Blend<C>): boolean {
  return (
    String(plans.get(a)?.points) === String(plans.get(b)?.points) &&
    a.clips.length === b.clips.length &&
    a.clips.every((clip, i) => clip === b.clips[i])
  );
}
