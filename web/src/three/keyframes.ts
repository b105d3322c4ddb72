// three.js's own clips, as tracks on nodes.
import {
  AdditiveAnimationBlendMode,
  type AnimationClip,
  type Interpolant,
  InterpolateDiscrete,
  InterpolateLinear,
  type KeyframeTrack,
  type Mesh,
  type Object3D,
} from "three";

import * as check from "../core/checks.js";
import type { Warning } from "../core/error.js";
import type { ClipSource, MorphTrack } from "../core/model.js";
import { listed } from "../core/names.js";
import { CHANNEL, type RawTrack } from "../core/raw-types.js";
import { unmatchedWarnings } from "../play/clip-library.js";
import { morphNamesOf } from "./meshes.js";
import type { NodeNames } from "./node-names.js";

/** The properties that tracks drive, in the order of `CHANNEL`. */
export const PROPERTIES = ["quaternion", "position", "scale"] as const;

// Curved tracks become straight stretches this long.
const CURVE_STEP_SECONDS = 1 / 120;
const MAX_STEPS_PER_KEY = 256;

type Keys = Omit<RawTrack, "node">;

/** A track for anything but a node's position, quaternion or scale. */
export interface PropertyTrack {
  node: Object3D;
  /** From the node, such as `.material.opacity`. */
  path: string;
  track: KeyframeTrack;
}

/** An `AnimationClip` whose tracks have found their nodes. */
export interface NodeTracks {
  transforms: { node: Object3D; keys: Keys }[];
  properties: PropertyTrack[];
  duration: number;
  /** It was made by `AnimationUtils.makeClipAdditive`. */
  holdsDifferences: boolean;
  warnings: Warning[];
}

/** A morph target's weight, and its index in its mesh, or -1. */
export interface MorphKeys {
  morph: Omit<MorphTrack, "weights">;
  index: number;
  keys: Keys;
}

// A node, and then a property, of the node itself or of something that it holds.
const TRACK_NAME = /^(.*?)((?:\.(?:material|map)(?:\[[^\]]+\])?)?\.[^.[]+(?:\[.+\])?)$/;

/** Splines and Béziers are read through the track's own interpolant. */
export function keysOf(track: KeyframeTrack): Pick<RawTrack, "stepped" | "times" | "values"> {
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

/**
 * A track drives one morph target, as `morphTargetInfluences[smile]`, or all of a mesh's. Nothing for
 * a track of another kind.
 */
export function morphKeysOf({ node, path, track }: PropertyTrack): MorphKeys[] | undefined {
  const match = /^\.morphTargetInfluences(?:\[(.+)\])?$/.exec(path);
  if (!match) return;
  const key = match[1] as string | undefined;
  const names = morphNamesOf(node as Mesh);
  const driven =
    key === undefined ? names : [names.includes(key) ? key : (names[Number(key)] ?? key)];
  const keys = {
    name: track.name,
    channel: CHANNEL.weight,
    columns: driven.length,
    ...keysOf(track),
  };
  return driven.map((name, column) => ({
    morph: { mesh: node.name, name },
    index: key === undefined ? column : names.indexOf(name),
    keys: { ...keys, column },
  }));
}

export function ignoredWarnings(names: string[], why: string): Warning[] {
  return names.length > 0 ? [{ code: "ignored-tracks", message: `${why} ${listed(names)}.` }] : [];
}

export function nodeTracks(clip: AnimationClip, names: NodeNames): NodeTracks {
  if (!isAnimationClip(clip)) check.refuse("clip", "a THREE.AnimationClip", clip);
  const transforms: NodeTracks["transforms"] = [];
  const properties: PropertyTrack[] = [];
  const missing: string[] = [];
  for (const track of clip.tracks) {
    const { name } = track;
    const [, nodePath, path] = TRACK_NAME.exec(name) ?? [];
    const node = path === undefined ? undefined : trackNode(nodePath, names);
    const channel = (PROPERTIES as readonly string[]).indexOf(path?.slice(1));
    if (!node) missing.push(name);
    else if (channel < 0) properties.push({ node, path, track });
    else transforms.push({ node, keys: { name, channel, ...keysOf(track) } });
  }
  return {
    transforms,
    properties,
    duration: check.within(clip.duration, "clip.duration", 0, Number.MAX_SAFE_INTEGER),
    holdsDifferences: clip.blendMode === AdditiveAnimationBlendMode,
    warnings: unmatchedWarnings("tracks", missing, transforms.length + properties.length),
  };
}

/** Leaves out the nodes that `index` lacks. */
export function rawTracks(
  transforms: NodeTracks["transforms"],
  index: Map<unknown, number>,
): RawTrack[] {
  return transforms.flatMap(({ node, keys }) =>
    index.has(node) ? { ...keys, node: index.get(node)! } : [],
  );
}

export function isAnimationClip(clip: ClipSource | AnimationClip): clip is AnimationClip {
  return Array.isArray((check.object(clip, "clip") as AnimationClip).tracks);
}
