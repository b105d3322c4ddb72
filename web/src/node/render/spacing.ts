// Keeps the characters of a scene out of one another.
import type { Actor } from "./actor.js";
import type { Performance } from "./cast.js";

// Round its joints, as a share of the size of their box: about a chest's depth.
const FLESH = 0.12;

/** The floor that a character crosses: least and greatest x, then z. */
function groundOf(actor: Actor, { prepared, firstFrame }: Performance, frames: number): number[] {
  const ground = [Infinity, -Infinity, Infinity, -Infinity];
  for (let frame = 0; frame < frames; frame++) {
    const joints = actor.show(prepared, firstFrame + frame);
    const [x, y, z] = [0, 1, 2]
      .map((axis) => joints.filter((_, at) => at % 3 === axis))
      .map((values) => [Math.min(...values), Math.max(...values)]);
    const flesh = FLESH * Math.hypot(...[x, y, z].map(([low, high]) => high - low));
    [x, z].forEach(([low, high], axis) => {
      ground[axis * 2] = Math.min(ground[axis * 2], low - flesh);
      ground[axis * 2 + 1] = Math.max(ground[axis * 2 + 1], high + flesh);
    });
  }
  return ground;
}

/** Each one that `yields` moves along x, by the least that clears the floor of those before it. */
export function spacedOut(
  actors: Actor[],
  performances: Performance[],
  yields: boolean[],
  frames: number,
): Performance[] {
  if (!yields.slice(1).includes(true)) return performances;
  const taken: number[][] = [];
  return performances.map((performance, index) => {
    const [left, right, back, front] = groundOf(actors[index], performance, frames);
    const blocked = taken
      .filter((other) => yields[index] && other[2] < front && other[3] > back)
      .map((other) => [other[0] - right, other[1] - left]);
    const [shift] = [0, ...blocked.flat()]
      .filter((each) => blocked.every(([from, to]) => each <= from || each >= to))
      .sort((a, b) => Math.abs(a) - Math.abs(b));
    taken.push([left + shift, right + shift, back, front]);
    return { ...performance, prepared: actors[index].shifted(performance.prepared, shift, 0) };
  });
}
