import {
  AdditiveAnimationBlendMode,
  type AnimationClip,
  type Interpolant,
  InterpolateDiscrete,
  InterpolateLinear,
  type KeyframeTrack,
  type Object3D,
} from "three";

import * as check from "../core/checks.js";
import { checkedClip } from "../core/clip.js";
import { MarrowError, type Warning } from "../core/error.js";
import type { Clip } from "../core/types.js";
import { matchJoints } from "./match-joints.js";
import { CHANNELS, type RawTrack, type TrackSource } from "./native.js";
import { listed, type NodeNames } from "./node-names.js";

// Curved tracks become straight stretches this long.
const CURVE_STEP_SECONDS = 1 / 120;
const MAX_STEPS_PER_KEY = 256;

/** A clip whose joints or tracks have found their nodes. */
export interface Binding {
  targets: Object3D[];
  duration: number;
  /** It was made by `AnimationUtils.makeClipAdditive`. */
  holdsDifferences: boolean;
  warnings: Warning[];
  /** Leaves out the nodes that `index` lacks. */
  source(index: Map<Object3D | null | undefined, number>): TrackSource;
}

function unmatchedWarnings(kind: string, missing: string[], matches: number): Warning[] {
  if (missing.length === 0) return [];
  const message = `no node is named as the ${kind} ${listed(missing)}.`;
  if (matches > 0) return [{ code: "unmatched-joints", message }];
  throw new MarrowError(
    "no-matching-joints",
    `${message} Pass the character's root, or retarget the clip to it first.`,
  );
}

export function bindJoints(given: Clip, names: NodeNames): Binding {
  const clip = checkedClip(given);
  const matched = matchJoints(clip, names);
  const targets = matched.filter((node) => node !== undefined);
  const missing = clip.jointNames.filter((_, joint) => !matched[joint]);
  return {
    targets,
    duration: (clip.frameCount - 1) * clip.frameTime,
    holdsDifferences: false,
    warnings: unmatchedWarnings("joints", missing, targets.length),
    source: (index) => ({ clip, nodeOfJoint: matched.map((node) => index.get(node) ?? -1) }),
  };
}

/** Splines and Béziers are read through the track's own interpolant. */
function keysOf(track: KeyframeTrack): Pick<RawTrack, "stepped" | "times" | "values"> {
  const { times, values } = track;
  const interpolation = track.getInterpolation();
  const stepped = interpolation === InterpolateDiscrete;
  if (stepped || interpolation === InterpolateLinear) return { stepped, times, values };
  const curve = (track as unknown as { createInterpolant(): Interpolant }).createInterpolant();
  const dense = Array.from(times).flatMap((time, key) => {
    const gap = (times[key + 1] ?? time) - time;
    const steps = Math.min(Math.ceil(gap / CURVE_STEP_SECONDS), MAX_STEPS_PER_KEY) || 1;
    return Array.from({ length: steps }, (_, step) => time + (gap * step) / steps);
  });
  return { stepped, times: dense, values: dense.flatMap((time) => [...curve.evaluate(time)]) };
}

/** More lenient than three.js's parser, which takes a colon or a slash for a folder. */
function trackNode(path: string, names: NodeNames): Object3D | undefined {
  if (path === "") return names.nodes[0];
  const bone = /\.bones\[(.+)\]$/.exec(path)?.[1];
  return names.first(bone ?? path) ?? names.first(path.replace(/^.*[/:](?=.)/, ""));
}

export function bindTracks(clip: AnimationClip, names: NodeNames): Binding {
  if (!isAnimationClip(clip)) check.refuse("clip", "a THREE.AnimationClip", clip);
  const bound: { node: Object3D; keys: Omit<RawTrack, "node"> }[] = [];
  const missing: string[] = [];
  const ignored: string[] = [];
  for (const track of clip.tracks) {
    const { name } = track;
    const dot = name.lastIndexOf(".");
    const channel = (CHANNELS as readonly string[]).indexOf(name.slice(dot + 1));
    const node = trackNode(name.slice(0, Math.max(dot, 0)), names);
    if (channel < 0) ignored.push(name);
    else if (!node) missing.push(name);
    else bound.push({ node, keys: { name, channel, ...keysOf(track) } });
  }
  const warnings = unmatchedWarnings("tracks", missing, bound.length);
  if (ignored.length > 0) {
    const message = `only position, quaternion and scale tracks are used, not ${listed(ignored)}.`;
    warnings.push({ code: "ignored-tracks", message });
  }
  return {
    targets: bound.map(({ node }) => node),
    duration: check.within(clip.duration, "clip.duration", 0, Number.MAX_SAFE_INTEGER),
    holdsDifferences: clip.blendMode === AdditiveAnimationBlendMode,
    warnings,
    source: (index) => ({
      tracks: bound
        .map(({ node, keys }) => ({ ...keys, node: index.get(node) ?? -1 }))
        .filter(({ node }) => node >= 0),
    }),
  };
}

export function isAnimationClip(clip: Clip | AnimationClip): clip is AnimationClip {
  return Array.isArray((check.object(clip, "clip") as AnimationClip).tracks);
}
