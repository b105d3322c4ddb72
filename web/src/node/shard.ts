import * as check from "../core/checks.js";

/** Every `count`th input, from the `index`th, which counts from 1. */
export type Shard = [index: number, count: number];

export function shardOf(motions: string[], shard: Shard = [1, 1]): string[] {
  const count = check.integer(check.numbers(shard, "shard", 2)[1], "shard[1]", 1);
  const index = check.integer(shard[0], "shard[0]", 1, count);
  // Sorted, so that machines agree however their shells ordered the names.
  const own = new Set(motions.toSorted().filter((_, at) => at % count === index - 1));
  return motions.filter((motion) => own.has(motion));
}
