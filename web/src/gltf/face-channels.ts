// A clip's morphs, expressions and gaze, as channels of a character's nodes.
import { checkedBones } from "../core/checked.js";
import * as check from "../core/checks.js";
import type { Clip } from "../core/model.js";
import { morphWeightsOn } from "../core/morphs.js";
import { core } from "../core/native.js";
import { EYES, readVrmBones } from "../core/vrm-bones.js";
import type { Channel } from "./animation.js";
import type { GltfCharacter } from "./read-character.js";
import { readLookAt } from "./vrm-face.js";

const GAZE_EXPRESSIONS = ["lookLeft", "lookRight", "lookDown", "lookUp"];

function weightChannels(
  clip: Clip,
  character: GltfCharacter,
): { channels: Channel[]; unmatched: string[] } {
  const { morphs = [], partNodes } = character;
  const { weights, unmatched } = morphWeightsOn(clip, character);
  const parts = new Set(Array.from(weights.keys(), (morph) => morphs[morph].part));
  const channels = Array.from(parts, (part): Channel => {
    const own = [...morphs.keys()].filter((morph) => morphs[morph].part === part);
    const values = new Float32Array(clip.frameCount * own.length).map((_, at) => {
      const morph = own[at % own.length];
      return weights.get(morph)?.[Math.floor(at / own.length)] ?? morphs[morph].restWeight;
    });
    return { node: partNodes[part], path: "weights", values };
  });
  return { channels, unmatched };
}

/** `unmatched` names what the character has no way to show. */
export function faceChannels(
  clip: Clip,
  character: GltfCharacter,
): { channels: Channel[]; unmatched: string[] } {
  if (!clip.gaze) return weightChannels(clip, character);
  const gaze = check.numbers(clip.gaze, "clip.gaze", clip.frameCount * 2);
  const { json } = character.container;
  const [lookAt, vrm] = [readLookAt(json), readVrmBones(json)];
  if (lookAt?.usesExpressions) {
    const { outer, down, up } = lookAt;
    const looks = core.api
      .gazeWeights(gaze, [outer, outer, down, up])
      .map((weights, way) => ({ name: GAZE_EXPRESSIONS[way], weights }));
    return weightChannels(
      { ...clip, morphTracks: [...(clip.morphTracks ?? []), ...looks] },
      character,
    );
  }
  const eyes = EYES.flatMap((name, side): Channel[] => {
    const node = vrm?.bones.get(name);
    if (node === undefined || !lookAt) return [];
    const { inner, outer, down, up } = lookAt;
    const ranges = side === 0 ? [outer, inner, down, up] : [inner, outer, down, up];
    const bone = character.boneNodes.indexOf(node);
    const rotations = core.api.eyeRotations(
      checkedBones(character, "character"),
      bone,
      gaze,
      ranges,
      vrm?.version === "0.x",
    );
    return [{ node, path: "rotation", values: Float32Array.from(rotations) }];
  });
  const { channels, unmatched } = weightChannels(clip, character);
  return {
    channels: [...channels, ...eyes],
    unmatched: eyes.length > 0 ? unmatched : [...unmatched, "the gaze"],
  };
}
