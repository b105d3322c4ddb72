import type { AnimationClip, Object3D } from "three";

import { withSceneSpace } from "../core/analysis.js";
import * as check from "../core/checks.js";
import { inWorldAxes } from "../core/clip.js";
import { MarrowError, type Warning } from "../core/error.js";
import type { Clip } from "../core/model.js";
import { core } from "../core/native.js";
import { known } from "../core/options.js";
import { CHANNEL } from "../core/raw-types.js";
import { bakeClip } from "../core/scene.js";
import { checkedMarkers } from "../core/markers.js";
import { animatableNodes, indexOfEach, withAncestors } from "./hierarchy.js";
import {
  ignoredWarnings,
  type MorphKeys,
  morphKeysOf,
  nodeTracks,
  rawTracks,
} from "./keyframes.js";
import { NodeNames } from "./node-names.js";
import { isBone } from "./rest-pose.js";
import { restSkeleton, skeletonOfNodes } from "./skeleton.js";

/** A VRM animation's table, as nodes. */
export interface VrmaNodes {
  bones: Map<string, Object3D>;
  expressions: Map<Object3D, string>;
  gaze: Object3D | undefined;
}

interface Sampling {
  fps?: number | undefined;
  /** What the clip does not drive is at rest, and not as it happens to stand. */
  fromRest?: boolean;
  vrma?: VrmaNodes | undefined;
}

/** A three.js clip, sampled on the nodes from `root` down, and the node of each of its joints. */
export function sampleAnimation(
  animation: AnimationClip,
  root: Object3D,
  { fps, fromRest, vrma }: Sampling,
): { clip: Clip; joints: Object3D[]; warnings: Warning[] } {
  const nodes = animatableNodes(root);
  const found = nodeTracks(animation, new NodeNames(nodes));
  const { transforms, properties, duration } = found;
  const morphs = properties.map(morphKeysOf);
  const weights: Omit<MorphKeys, "index">[] = morphs.flatMap((keys) => keys ?? []);
  const ignored = properties.filter((_, i) => !morphs[i]).map(({ track }) => track.name);
  const warnings = [
    ...found.warnings,
    ...ignoredWarnings(ignored, "only position, quaternion, scale and morph tracks are used, not"),
  ];
  if (found.holdsDifferences) {
    throw new MarrowError("bad-argument", "an additive clip holds no poses. Pass its original.");
  }
  for (const { node, keys } of transforms) {
    const name = keys.channel === CHANNEL.translation ? vrma?.expressions.get(node) : undefined;
    if (name !== undefined)
      weights.push({
        morph: { name },
        keys: { ...keys, channel: CHANNEL.weight, column: 0, columns: 3 },
      });
  }
  const gaze = transforms.find(
    ({ node, keys }) => node === vrma?.gaze && keys.channel === CHANNEL.rotation,
  );
  const wanted = vrma
    ? [...vrma.bones.values()].flatMap((bone) => bone.getObjectsByProperty("isObject3D", true))
    : [...nodes.filter(isBone), ...transforms.map(({ node }) => node)];
  const chosen = withAncestors(nodes, wanted).filter(
    (node) => node !== root || wanted.includes(root),
  );
  const joints = chosen.length > 0 ? chosen : [root];
  const rest = restSkeleton(root, joints);
  const keyframes = {
    tracks: [
      ...rawTracks(transforms, indexOfEach(joints)),
      ...weights.map(({ keys }, node) => ({ ...keys, node })),
    ],
    morphs: weights.map(({ morph }) => morph),
    gaze: gaze && { ...gaze.keys, node: 0 },
    duration,
  };
  const clip = bakeClip(keyframes, fromRest ? rest : skeletonOfNodes(joints), rest, fps);
  const origin = (vrma ?? root.getObjectByProperty("isMesh", true)) ? "character" : "capture";
  const markers = checkedMarkers(animation.userData?.markers, duration);
  return {
    clip: { ...clip, name: String(animation.name), origin, ...(markers.length > 0 && { markers }) },
    joints,
    warnings,
  };
}

/**
 * Samples a three.js clip on the character that it animates. The joints are the bones, the animated
 * nodes and what lies between them and `root`; their values are the nodes' own local ones, and their
 * rest is the bind pose. `fps` is that of the keys by default, and is adjusted so that the last frame
 * falls on the clip's end. With `worldAxes`, joints are neither turned nor scaled at rest, as in BVH.
 */
export function clipFromThree(
  animation: AnimationClip,
  root: Object3D,
  options: { fps?: number | undefined; worldAxes?: boolean | undefined } = {},
): Clip & { warnings: Warning[] } {
  const { fps, worldAxes } = known(options, { fps: 1, worldAxes: 1 });
  const { clip, warnings } = sampleAnimation(animation, root, {
    fps: fps === undefined ? fps : check.positive(fps, "fps"),
  });
  const placed = withSceneSpace(clip);
  return { ...(worldAxes ? inWorldAxes(placed, core.api.withWorldAxes(clip)) : placed), warnings };
}
