import {
  AnimationClip,
  type KeyframeTrack,
  type Mesh,
  NumberKeyframeTrack,
  type Object3D,
  PropertyBinding,
  QuaternionKeyframeTrack,
  VectorKeyframeTrack,
} from "three";

import { checkedClip, checkedMorphTracks, clipOf } from "../core/checked.js";
import { MarrowError } from "../core/error.js";
import type { Clip, ClipSource } from "../core/model.js";
import { morphWeightsOn } from "../core/morphs.js";
import { listed } from "../core/names.js";
import { core } from "../core/native.js";
import { known } from "../core/options.js";
import { unmatchedWarnings } from "../play/clip-library.js";
import { animatableNodes } from "./hierarchy.js";
import { PROPERTIES } from "./keyframes.js";
import { morphNamesOf } from "./meshes.js";
import { sanitised } from "./node-names.js";
import { matchTargetOf, skeletonOfNodes } from "./skeleton.js";

/** A name binds on clones too, so the uuid is only for a node that its name would not find. */
export function pathTo(node: Object3D, root: Object3D): string {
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

export const timesOf = ({ frameCount, frameTime }: Clip): Float32Array =>
  new Float32Array(frameCount).map((_, frame) => frame * frameTime);

/** Each joint's tracks, under its path. A joint with none is left out. */
function jointTracks(
  clip: Clip,
  paths: (string | undefined)[],
  nodeScales?: Float64Array,
): KeyframeTrack[] {
  const nodeOfJoint = paths.map((path, joint) => (path === undefined ? -1 : joint));
  return core.api
    .splitClip({ clip: checkedClip(clip), nodeOfJoint, nodeScales })
    .map(({ node, channel, times, values }) => {
      const property = PROPERTIES[channel];
      const Track = property === "quaternion" ? QuaternionKeyframeTrack : VectorKeyframeTrack;
      return new Track(`${paths[node]}.${property}`, times, values);
    });
}

/** The tracks of a clip whose joints drive these nodes below `root`. */
export function tracksOnNodes(
  clip: Clip,
  nodes: (Object3D | undefined)[],
  root: Object3D,
): KeyframeTrack[] {
  const { restScales } = skeletonOfNodes(nodes.map((node) => node ?? root));
  return jointTracks(
    clip,
    nodes.map((node) => node && pathTo(node, root)),
    restScales,
  );
}

/** A clip's morph tracks on the meshes below `root`. */
export function morphTracksOn(clip: Clip, root: Object3D): KeyframeTrack[] {
  if (checkedMorphTracks(clip).length === 0) return [];
  const meshes = root.getObjectsByProperty("isMesh", true) as Mesh[];
  // GLTFLoader makes a group of a mesh with several materials.
  const fileName = (mesh: Mesh): string =>
    [mesh, mesh.parent]
      .flatMap((node) => [node?.userData.name as unknown, node?.name])
      .find((name) => clip.morphTracks!.some((track) => track.mesh === name && name)) as string;
  const morphs = meshes.flatMap((mesh, part) =>
    morphNamesOf(mesh).map((name, index) => ({ part, name, index })),
  );
  const { weights } = morphWeightsOn(clip, {
    parts: meshes.map((mesh) => ({ name: fileName(mesh) ?? "" })),
    morphs,
  });
  return Array.from(weights, ([morph, values]) => {
    const { part, index } = morphs[morph];
    return new NumberKeyframeTrack(
      `${pathTo(meshes[part], root)}.morphTargetInfluences[${index}]`,
      timesOf(clip),
      values,
    );
  });
}

export function animationClipOf(clip: Clip, name: string, tracks: KeyframeTrack[]): AnimationClip {
  const animation = new AnimationClip(name, (clip.frameCount - 1) * clip.frameTime, tracks);
  if (clip.markers) animation.userData = { markers: structuredClone(clip.markers) };
  return animation;
}

function tracksByName(clip: Clip): KeyframeTrack[] {
  const morphs = checkedMorphTracks(clip).flatMap(({ mesh, name, weights }) =>
    mesh === undefined
      ? []
      : new NumberKeyframeTrack(
          `${sanitised(mesh)}.morphTargetInfluences[${name}]`,
          timesOf(clip),
          weights,
        ),
  );
  return [...jointTracks(clip, pathsByName(clip.jointNames)), ...morphs];
}

function tracksBelow(clip: Clip, root: Object3D): KeyframeTrack[] {
  const all = animatableNodes(root);
  const nodes = Array.from(
    core.api.matchJoints(checkedClip(clip), matchTargetOf(all)).nodes,
    (node) => all[node],
  );
  unmatchedWarnings("joints", clip.jointNames, nodes.filter(Boolean).length);
  return [...tracksOnNodes(clip, nodes, root), ...morphTracksOn(clip, root)];
}

/**
 * A clip's own local values, for three.js's `AnimationMixer`. With `root`, tracks are named so that
 * they bind to that character whatever its nodes are called, and joints that it lacks are left out.
 * Without, names lose their punctuation, as three.js's loaders have it.
 */
export function clipToThree(
  source: ClipSource,
  options: { root?: Object3D | undefined; name?: string | undefined } = {},
): AnimationClip {
  const clip = { ...clipOf(source), ...checkedClip(source) };
  const { root, name = clip.name ?? "clip" } = known(options, { root: 1, name: 1 });
  return animationClipOf(
    clip,
    name,
    root === undefined ? tracksByName(clip) : tracksBelow(clip, root),
  );
}
