import {
  AnimationClip,
  type KeyframeTrack,
  type Object3D,
  PropertyBinding,
  QuaternionKeyframeTrack,
  VectorKeyframeTrack,
} from "three";

import * as check from "../core/checks.js";
import { checkedClip } from "../core/clip.js";
import { MarrowError, type Warning } from "../core/error.js";
import { known } from "../core/options.js";
import type { Clip } from "../core/types.js";
import { bindJoints, bindTracks } from "./bind-clip.js";
import { animatableNodes, indexOfEach, rawHierarchy, withAncestors } from "./hierarchy.js";
import { CHANNELS, play, type RawTrack, type TrackSource } from "./native.js";
import { listed, NodeNames, sanitised } from "./node-names.js";
import { isBone } from "./rest-pose.js";

const USUAL_FPS = 30;
const MAX_FPS = 240;
// Exporters write scale tracks that only repeat the node's scale, give or take rounding.
const SCALE_TOLERANCE = 1e-4;

/** A name binds on clones too, so the uuid is only for a node that its name would not find. */
function pathTo(node: Object3D, root: Object3D): string {
  const { name } = node;
  const parses = name !== "" && !/[[\].:/]/.test(name);
  return parses && PropertyBinding.findNode(root, name) === node ? name : node.uuid;
}

function pathsByName(jointNames: string[]): string[] {
  const paths = jointNames.map(sanitised);
  const unclear = jointNames.filter((_, i) => paths[i] === "" || paths.indexOf(paths[i]) < i);
  if (unclear.length === 0) return paths;
  throw new MarrowError(
    "bad-argument",
    `the joint names ${listed(unclear)} are empty or repeated. Pass the character as options.root.`,
  );
}

/**
 * A clip for three.js's `AnimationMixer`. With `root`, tracks are named so that they bind to that
 * character whatever its nodes are called, and joints that it lacks are left out. Without, names
 * lose their punctuation, as three.js's loaders have it.
 */
export function clipToThree(
  clip: Clip,
  options: { root?: Object3D | undefined; name?: string | undefined } = {},
): AnimationClip {
  const { root, name = "clip" } = known(options, { root: 1, name: 1 });
  const { jointNames, frameCount, frameTime } = checkedClip(clip);
  let paths: string[];
  let source: TrackSource;
  if (root === undefined) {
    paths = pathsByName(jointNames);
    source = { clip, nodeOfJoint: paths.map((_, joint) => joint) };
  } else {
    const binding = bindJoints(clip, new NodeNames(animatableNodes(root)));
    paths = binding.targets.map((node) => pathTo(node, root));
    source = binding.source(indexOfEach(binding.targets));
  }
  const tracks = play.api
    .splitClip(source)
    .map(({ node, channel, times, values }): KeyframeTrack => {
      const property = CHANNELS[channel];
      const Track = property === "quaternion" ? QuaternionKeyframeTrack : VectorKeyframeTrack;
      return new Track(`${paths[node]}.${property}`, times, values);
    });
  return new AnimationClip(name, (frameCount - 1) * frameTime, tracks);
}

/** The rate of the track with the most keys, unless they are too few to be a recording's. */
function rateOf(tracks: RawTrack[]): number {
  const times = tracks.reduce<ArrayLike<number>>(
    (most, track) => (track.times.length > most.length ? track.times : most),
    [],
  );
  const rate = (times.length - 1) / (times[times.length - 1] - times[0]);
  return rate >= USUAL_FPS / 3 ? Math.min(rate, MAX_FPS) : USUAL_FPS;
}

function scaleWarnings(tracks: RawTrack[], joints: Object3D[]): Warning[] {
  const lost = tracks.filter(({ channel, node, values }) => {
    const own = joints[node].scale.toArray();
    const differs = (value: number, i: number): boolean =>
      Math.abs(value - own[i % 3]) > SCALE_TOLERANCE * Math.abs(own[i % 3]);
    return CHANNELS[channel] === "scale" && Array.from(values).some(differs);
  });
  const message = `a clip holds no scale, so it leaves out ${listed(lost.map(({ name }) => name))}.`;
  return lost.length > 0 ? [{ code: "ignored-tracks", message }] : [];
}

/**
 * Samples a three.js clip on the character that it animates. The joints are the bones, the animated
 * nodes and what lies between them and `root`; their values are the nodes' own local ones. `fps` is
 * that of the keys by default, and is adjusted so that the last frame falls on the clip's end.
 * With `worldAxes`, joints are neither turned nor scaled at rest, as in BVH: the form to retarget from.
 */
export function clipFromThree(
  clip: AnimationClip,
  root: Object3D,
  options: { fps?: number | undefined; worldAxes?: boolean | undefined } = {},
): Clip & { warnings: Warning[] } {
  const nodes = animatableNodes(root);
  const binding = bindTracks(clip, new NodeNames(nodes));
  if (binding.holdsDifferences) {
    throw new MarrowError("bad-argument", "an additive clip holds no poses. Pass its original.");
  }
  const wanted = [...nodes.filter(isBone), ...binding.targets];
  const joints = withAncestors(nodes, wanted).filter((n) => n !== root || wanted.includes(root));
  const { tracks } = binding.source(indexOfEach(joints)) as { tracks: RawTrack[] };
  const { fps = rateOf(tracks), worldAxes } = known(options, { fps: 1, worldAxes: 1 });
  const steps = Math.round(binding.duration * check.positive(fps, "fps"));
  const frameCount = check.integer(steps + 1, "the frame count", 1);
  const frameTime = steps > 0 ? binding.duration / steps : 1 / fps;
  return {
    ...play.api.bakeClip(
      { tracks },
      rawHierarchy(joints),
      frameCount,
      frameTime,
      Boolean(worldAxes),
    ),
    jointNames: joints.map((node) => node.name),
    warnings: [...binding.warnings, ...scaleWarnings(tracks, joints)],
  };
}
