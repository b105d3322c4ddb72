// What run-time IK aims at, and how strongly. The solving is in wasm.
import * as check from "../core/checks.js";
import { known } from "../core/options.js";
import type { CharacterViews } from "./native.js";
import { checkedSeconds } from "./options.js";

export interface IkOptions {
  /** From 0 to 1, which is the default. */
  weight?: number | undefined;
  /** Seconds in which the weight would go from 0 to 1, or back. */
  fade?: number | undefined;
}

/** The height of the ground at a place in the world. Anything but a finite number means none. */
export type HeightAt = (x: number, z: number) => number | null | undefined;

/** In the world. It is read on every update, so it may move. */
export type Point = ArrayLike<number> | { x: number; y: number; z: number };

const IK_OPTIONS = { weight: 1, fade: 1 } as const;

export function readPoint(point: Point, out: Float64Array): void {
  const isNamed = "x" in point;
  for (let i = 0; i < 3; i++) {
    const value = isNamed ? (i === 0 ? point.x : i === 1 ? point.y : point.z) : point[i];
    if (!Number.isFinite(value)) check.refuse("a target", "a point of three finite numbers", point);
    out[i] = value;
  }
}

/** A target, and a weight that fades in and out. */
export class Goal<Target> {
  target: Target | undefined;
  /** The weight, where it is going, and the seconds that all the way would take. */
  readonly #numbers = new Float64Array(3);

  /** With no target, it fades out on the last one. */
  set(target: Target | null | undefined, options: IkOptions): void {
    const { weight = 1, fade } = known(options, IK_OPTIONS);
    this.#numbers[1] = target ? check.within(weight, "weight", 0, 1) : 0;
    this.#numbers[2] = checkedSeconds(fade, "fade");
    if (target) this.target = target;
  }

  /** Moves the weight on by `seconds[0]`, and writes it after a point. Returns whether there is any. */
  advance(seconds: Float64Array, out: CharacterViews["look"]): boolean {
    const numbers = this.#numbers;
    const gap = numbers[1] - numbers[0];
    const step = numbers[2] === 0 ? 1 : Math.abs(seconds[0]) / numbers[2];
    out[3] = numbers[0] = Math.abs(gap) <= step ? numbers[1] : numbers[0] + Math.sign(gap) * step;
    if (numbers[0] + numbers[1] === 0) this.target = undefined;
    return numbers[0] > 0;
  }
}
