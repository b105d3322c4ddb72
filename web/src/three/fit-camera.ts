import type { Object3D } from "three";

import type { Camera } from "../core/camera.js";
import { checkedClip, clipOf, toRawCharacter } from "../core/checked.js";
import {
  buildCamera,
  FRAMING_OPTIONS,
  type FramingOptions,
  supportArgs,
  toSupport,
} from "../core/framing.js";
import type { ClipSource } from "../core/model.js";
import { core } from "../core/native.js";
import { known } from "../core/options.js";
import { fitClip, type Playable } from "./fit-clip.js";
import { characterWithNodes } from "./character-from-three.js";
import { sampleAnimation } from "./clip-from-three.js";
import { animatableNodes } from "./hierarchy.js";
import { isAnimationClip } from "./keyframes.js";

/**
 * The nearest camera of the given direction that keeps every vertex of the character inside the
 * margin, in every frame of a clip played on it with no root motion. It is in the scene's world.
 */
export function fitCameraToClip(
  root: Object3D,
  motion: Playable,
  options: FramingOptions = {},
): Camera {
  const view = supportArgs(known(options, FRAMING_OPTIONS));
  const sampled = isAnimationClip(motion) && sampleAnimation(motion, root, {});
  const { clip, driven } = sampled
    ? { clip: sampled.clip, driven: sampled.joints }
    : fitClip(clipOf(motion as ClipSource), animatableNodes(root));
  const { character, nodes } = characterWithNodes(root, { keepsTwins: true });
  const nodeOfJoint = driven.map((node) => nodes.indexOf(node!));
  root.updateWorldMatrix(true, false);
  const reach = core.api.clipSupport(
    toRawCharacter(character),
    root.matrixWorld.elements,
    checkedClip(clip),
    nodeOfJoint,
    view,
  );
  return buildCamera({ ...options, support: toSupport(reach, clip.frameCount) });
}
