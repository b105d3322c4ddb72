import type { AnimationClip, Object3D } from "three";

import type { Camera } from "../core/camera.js";
import { toRawCharacter } from "../core/character.js";
import { checkedClip } from "../core/clip.js";
import {
  buildCamera,
  FRAMING_OPTIONS,
  type FramingOptions,
  supportArgs,
  toSupport,
} from "../core/framing.js";
import { known } from "../core/options.js";
import type { Clip } from "../core/types.js";
import { clipFromThree } from "./animation-clip.js";
import { bindJoints, isAnimationClip } from "./bind-clip.js";
import { characterWithNodes } from "./character-from-three.js";
import { animatableNodes } from "./hierarchy.js";
import { play } from "./native.js";
import { NodeNames } from "./node-names.js";

/**
 * The nearest camera of the given direction that keeps every vertex of the character inside the
 * margin, in every frame of a clip played on it with no root motion. It is in the scene's world.
 */
export function fitCameraToClip(
  root: Object3D,
  motion: Clip | AnimationClip,
  options: FramingOptions = {},
): Camera {
  const view = supportArgs(known(options, FRAMING_OPTIONS));
  const clip = isAnimationClip(motion) ? clipFromThree(motion, root) : checkedClip(motion);
  const { character, nodes } = characterWithNodes(root);
  const boneOf = new Map(nodes.map((node) => [node, nodes.indexOf(node)]));
  const binding = bindJoints(clip, new NodeNames(animatableNodes(root)));
  const { nodeOfJoint } = binding.source(boneOf) as { nodeOfJoint: ArrayLike<number> };
  root.updateWorldMatrix(true, false);
  const reach = play.api.clipSupport(
    toRawCharacter(character),
    root.matrixWorld.elements,
    clip,
    nodeOfJoint,
    view,
  );
  return buildCamera({ ...options, support: toSupport(reach, clip.frameCount) });
}
