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

/** An `AnimationClip` whose tracks have found their nodes. */
export interface NodeTracks {
  transforms: { node: Object3D; keys: Keys }[];
  weights: { morph: Omit<MorphTrack, "weights">; keys: Keys }[];
  duration: number;
  /** It was made by `AnimationUtils.makeClipAdditive`. */
  holdsDifferences: boolean;
  warnings: Warning[];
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

/** A track drives one morph target, as `morphTargetInfluences[smile]`, or all of a mesh's. */
function weightsOf(
  track: KeyframeTrack,
  mesh: Mesh,
  key: string | undefined,
): NodeTracks["weights"] {
  const names = morphNamesOf(mesh);
  const driven =
    key === undefined ? names : [names.includes(key) ? key : (names[Number(key)] ?? key)];
  const keys = {
    name: track.name,
    channel: CHANNEL.weight,
    columns: driven.length,
    ...keysOf(track),
  };
  return driven.map((name, column) => ({
    morph: { mesh: mesh.name, name },
    keys: { ...keys, column },
  }));
}

/** Without `withMorphs`, morph tracks are among those that are ignored. */
export function nodeTracks(clip: AnimationClip, names: NodeNames, withMorphs: boolean): NodeTracks {
  if (!isAnimationClip(clip)) check.refuse("clip", "a THREE.AnimationClip", clip);
  const transforms: NodeTracks["transforms"] = [];
  const weights: NodeTracks["weights"] = [];
  const missing: string[] = [];
  const ignored: string[] = [];
  for (const track of clip.tracks) {
    const { name } = track;
    const morph = withMorphs ? /^(.*)\.morphTargetInfluences(?:\[(.+)\])?$/.exec(name) : null;
    const dot = name.lastIndexOf(".");
    const channel = (PROPERTIES as readonly string[]).indexOf(name.slice(dot + 1));
    const node = trackNode(morph?.[1] ?? name.slice(0, Math.max(dot, 0)), names);
    if (channel < 0 && !morph) ignored.push(name);
    else if (!node) missing.push(name);
    else if (morph) weights.push(...weightsOf(track, node as Mesh, morph[2]));
    else transforms.push({ node, keys: { name, channel, ...keysOf(track) } });
  }
  const warnings = unmatchedWarnings("tracks", missing, transforms.length + weights.length);
  if (ignored.length > 0) {
    const used = withMorphs
      ? "position, quaternion, scale and morph"
      : "position, quaternion and scale";
    warnings.push({
      code: "ignored-tracks",
      message: `only ${used} tracks are used, not ${listed(ignored)}.`,
    });
  }
  return {
    transforms,
    weights,
    duration: check.within(clip.duration, "clip.duration", 0, Number.MAX_SAFE_INTEGER),
    holdsDifferences: clip.blendMode === AdditiveAnimationBlendMode,
    warnings,
  };
}

/** Leaves out the nodes that `index` lacks. */
export function rawTracks({ transforms }: NodeTracks, index: Map<unknown, number>): RawTrack[] {
  return transforms.flatMap(({ node, keys }) =>
    index.has(node) ? { ...keys, node: index.get(node)! } : [],
  );
}

export function isAnimationClip(clip: ClipSource | AnimationClip): clip is AnimationClip {
  return Array.isArray((check.object(clip, "clip") as AnimationClip).tracks);
}
