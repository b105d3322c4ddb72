// The ranges and lists of a scene, drawn by a seed.
import { createHash } from "node:crypto";

import * as check from "../../core/checks.js";
import { checkLimit, MAX_RENDER_CHARACTERS } from "../../core/limits.js";
import { rgbOf } from "../../render/stage.js";

/** A value; a list to choose one from; or a range of numbers or of colours. */
export type Drawn<T> =
  | (T extends readonly (infer Item)[]
      ? Drawn<Item>[]
      : T extends object
        ? { [K in keyof T]: Drawn<T[K]> }
        : T)
  | Drawn<T>[]
  | (T extends number | string ? { range: [T, T] } : never);

/** Keys whose value is itself a list. Only a list of lists is a choice there. */
const LISTS = new Set([
  "characters",
  "variants",
  "extras",
  "hide",
  "cameras",
  "cameraPath",
  "position",
  "target",
  "min",
  "max",
]);
/** Keys whose ranges give multiples of a whole number. */
const STEPS = new Map(
  Object.entries({ width: 2, height: 2, fMm: 1, fps: 1, frames: 1, crf: 1, clip: 1, count: 1 }),
);
const DEEPEST = 16;

/** One sample's draws. Each depends only on the seed, the sample and its own place in the scene. */
export class Draws {
  constructor(
    private readonly seed: number,
    private readonly sample: number,
  ) {}

  /** From 0 up to 1. */
  #share(place: string): number {
    const hash = createHash("sha256").update(`${this.seed}/${this.sample}/${place}`).digest();
    return hash.readUIntBE(0, 6) / 2 ** 48;
  }

  oneOf<T>(list: readonly T[], place: string): T {
    if (list.length === 0) check.refuse(place, "a list with something to choose", list);
    return list[Math.floor(this.#share(`${place}/choice`) * list.length)];
  }

  #within(range: unknown, place: string, key: string): number | string {
    if (!Array.isArray(range) || range.length !== 2)
      check.refuse(`${place}.range`, "two numbers or two colours", range);
    if (typeof range[0] === "string") {
      const [from, to] = (range as string[]).map((end) => rgbOf(end, `each of ${place}.range`));
      const bytes = [0, 1, 2].map((i) =>
        Math.round(from[i] + (to[i] - from[i]) * this.#share(`${place}/${i}`)),
      );
      return `#${Buffer.from(bytes).toString("hex")}`;
    }
    const [low, high] = range
      .map((end) => check.finite(end, `each of ${place}.range`))
      .sort((a, b) => a - b);
    const step = STEPS.get(key);
    if (!step) return low + (high - low) * this.#share(place);
    const [first, last] = [Math.ceil(low / step), Math.floor(high / step)];
    if (last < first)
      check.refuse(`${place}.range`, `wide enough to hold a multiple of ${step}`, range);
    return step * (first + Math.floor((last - first + 1) * this.#share(place)));
  }

  /** A character with a `count` is drawn so many times. */
  #characters(list: unknown[], place: string, depth: number): unknown[] {
    checkLimit(list.length, MAX_RENDER_CHARACTERS, "the number of characters");
    return list.flatMap((entry, index) => {
      const own = `${place}[${index}]`;
      const { count = 1, ...fields } = check.object(
        Array.isArray(entry) ? this.oneOf(entry, own) : entry,
        own,
      ) as Record<string, unknown>;
      const length = check.integer(
        this.of(count, `${own}.count`, "count", depth),
        `${own}.count`,
        0,
        MAX_RENDER_CHARACTERS,
      );
      return Array.from({ length }, (_, copy) =>
        this.of(fields, copy > 0 ? `${own}#${copy + 1}` : own, "", depth),
      );
    });
  }

  /** The value with all its ranges and lists drawn. `key` is the name that it stands under. */
  of(value: unknown, place: string, key = "", above = 0): unknown {
    const depth = above + 1;
    checkLimit(depth, DEEPEST, "the depth of the scene's lists");
    if (Array.isArray(value)) {
      const list = value as unknown[];
      const isChoice =
        !LISTS.has(key) ||
        (list.length > 0 &&
          list.every(
            (item) => Array.isArray(item) || (key === "cameraPath" && typeof item === "string"),
          ));
      if (isChoice) return this.of(this.oneOf(list, place), `${place}[]`, key, depth);
      if (key === "characters") return this.#characters(list, place, depth);
      return list.map((item, index) => this.of(item, `${place}[${index}]`, "", depth));
    }
    if (!check.isFields(value)) return value;
    if ("range" in value && Object.keys(value).length === 1)
      return this.#within(value.range, place, key);
    return Object.fromEntries(
      Object.entries(value).map(([name, inner]) => [
        name,
        this.of(inner, place ? `${place}.${name}` : name, name, depth),
      ]),
    );
  }
}
