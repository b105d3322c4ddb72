import { checkedMorphTracks } from "./checked.js";
import type { Character, Clip, MorphTrack } from "./model.js";

interface Face {
  parts?: { name: string }[];
  morphs?: { part: number; name: string }[] | undefined;
  expressions?: Character["expressions"];
}

/** The morphs that a track drives, and how strongly. */
function bindsOf(
  { mesh, name }: MorphTrack,
  { parts = [], morphs = [], expressions = {} }: Face,
): { morph: number; weight: number }[] {
  if (mesh === undefined && Object.hasOwn(expressions, name)) return expressions[name];
  const named = [...morphs.keys()].filter((morph) => morphs[morph].name === name);
  const own = named.filter((morph) => parts[morphs[morph].part]?.name === mesh);
  // Another character's morphs go by their names, but a number names nothing.
  const found = own.length > 0 || /^\d+$/.test(name) ? own : named;
  return found.map((morph) => ({ morph, weight: 1 }));
}

/** A clip's morph tracks on a character: weights by morph, and the tracks that found none. */
export function morphWeightsOn(
  clip: Clip,
  character: Face,
): { weights: Map<number, Float64Array>; unmatched: string[] } {
  const weights = new Map<number, Float64Array>();
  const unmatched: string[] = [];
  for (const track of checkedMorphTracks(clip)) {
    const binds = bindsOf(track, character);
    if (binds.length === 0) unmatched.push(track.name);
    for (const { morph, weight } of binds) {
      // Expressions add up, but two meshes' tracks of one name are one motion.
      const before = track.mesh === undefined ? weights.get(morph) : undefined;
      weights.set(
        morph,
        Float64Array.from(track.weights, (value, frame) => value * weight + (before?.[frame] ?? 0)),
      );
    }
  }
  return { weights, unmatched };
}
