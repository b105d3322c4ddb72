// The animator's nodes for plain data: the character itself, and then its bones.
import {
  checkedBones,
  checkedClip,
  checkedSkeleton,
  clipOf,
  IDENTITY,
  NO_END_SITES,
} from "../core/checked.js";
import * as check from "../core/checks.js";
import { MarrowError, type Warning } from "../core/error.js";
import { checkedMarkers } from "../core/markers.js";
import type { Character, Clip, ClipSource, RetargetTarget, Skeleton } from "../core/model.js";
import { morphWeightsOn } from "../core/morphs.js";
import { listed } from "../core/names.js";
import { CHANNEL, FIT, type RawTrack } from "../core/raw-types.js";
import { type BoundClip, idOf } from "./armature.js";
import { signatureOf, unmatchedWarnings } from "./clip-library.js";
import { engineOn } from "./engine.js";
import type { Adapter } from "./host.js";
import { play, type RawNodes, type RawPalette } from "./native.js";

/** A character, its bones alone, or a clip's own skeleton. */
export type Animated = Character | RetargetTarget | Skeleton;

// No file can give a joint this name.
const ROOT_NAME = "\0";

function nodesOf(subject: Animated, { rootScale = 1, morphs = [] }: Partial<Character>): RawNodes {
  const own =
    "boneNames" in subject
      ? play.api.skeletonOfBones(checkedBones(subject, "character"))
      : checkedSkeleton(subject, "skeleton");
  const { jointNames, parents, offsets, restRotations, restScales } = own;
  const scale = check.positive(rootScale, "character.rootScale");
  if (!Array.isArray(morphs)) check.refuse("character.morphs", "an array", morphs);
  return {
    ...NO_END_SITES,
    jointNames: [ROOT_NAME, ...jointNames],
    parents: Int32Array.from([
      -1,
      ...Array.from(parents, (parent) => (parent < -1 ? parent : parent + 1)),
    ]),
    offsets: Float64Array.from([0, 0, 0, ...offsets]),
    restRotations: restRotations && Float64Array.from([0, 0, 0, 1, ...restRotations]),
    restScales: Float64Array.from([scale, scale, scale, ...(restScales ?? offsets.map(() => 1))]),
    restWeights: Array.from(morphs, (morph) =>
      check.finite(morph?.restWeight, "a morph's restWeight"),
    ),
  };
}

function weightTracks(clip: Clip, character: Partial<Character>): [RawTrack[], Warning[]] {
  const { weights, unmatched } = morphWeightsOn(clip, character);
  const times = new Float32Array(clip.frameCount).map((_, frame) => frame * clip.frameTime);
  const tracks = Array.from(weights, ([node, values]) => ({
    name: `morph ${node}`,
    node,
    channel: CHANNEL.weight,
    stepped: false,
    times,
    values,
  }));
  const message = `the character has no morph for ${listed(unmatched)}.`;
  return [tracks, unmatched.length > 0 ? [{ code: "ignored-tracks", message }] : []];
}

function bind(source: ClipSource, nodes: RawNodes, character: Partial<Character>): BoundClip {
  const clip = checkedClip(source);
  const { nodes: nodeOfJoint, fit } = play.api.matchJoints(clip, nodes);
  const missing = clip.jointNames.filter((_, joint) => nodeOfJoint[joint] < 0);
  const warnings = unmatchedWarnings("joints", missing, nodeOfJoint.length - missing.length);
  // A few turning joints suit any body with their names and axes. Places suit only their own.
  if (
    fit === FIT.contrary ||
    (fit === FIT.unproven && clip.translatedJoints.length > 0 && clip.parents.length > 2)
  ) {
    throw new MarrowError(
      "other-skeleton",
      "this clip was made for another skeleton. Play retarget(clip, character).clip.",
    );
  }
  const [tracks, unused] = weightTracks(clipOf(source), character);
  const duration = (clip.frameCount - 1) * clip.frameTime;
  return {
    source: { clip, nodeOfJoint, nodeScales: nodes.restScales, tracks },
    duration,
    markers: checkedMarkers(clipOf(source).markers, duration),
    holdsDifferences: false,
    warnings: [...warnings, ...unused],
  };
}

function targetOf(subject: Animated): RetargetTarget {
  if ("boneNames" in subject) return subject;
  const { locals } = play.api.restMatrices(checkedSkeleton(subject, "skeleton"));
  const { jointNames, parents, boneMap } = subject as Clip;
  return { boneNames: jointNames, boneParents: parents, restMatrices: locals, boneMap };
}

export function adapterFor(
  subject: Animated,
): Adapter<ClipSource, string> & { palette: RawPalette } {
  const character = check.object(subject, "character") as Partial<Character>;
  const nodes = nodesOf(subject, character);
  const bones = [...nodes.parents.keys()].slice(1);
  const bindInverses = character.bindInverses ?? bones.flatMap(() => IDENTITY);
  return {
    engine: engineOn(play.api),
    nodes,
    identity: String(idOf(subject)),
    palette: {
      nodes: bones,
      bindInverses: check.numbers(bindInverses, "character.bindInverses", bones.length * 16),
    },
    bind: (clip) => bind(clip, nodes, character),
    signature: (clip) => signatureOf(clipOf(clip)),
    nodeOf: (name) => nodes.jointNames.indexOf(name, 1),
    roleSource: () => ({ target: targetOf(subject), nodeOfBone: bones }),
  };
}
