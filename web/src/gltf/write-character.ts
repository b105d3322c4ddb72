import { checkedClip } from "../core/checked.js";
import * as check from "../core/checks.js";
import { restClip } from "../core/clip.js";
import type { Warning } from "../core/error.js";
import type { Clip } from "../core/model.js";
import { listed } from "../core/names.js";
import { core } from "../core/native.js";
import { skeletonOf } from "../core/scene.js";
import { GENERATOR } from "../core/signature.js";
import {
  addAnimation,
  type Channel,
  checkedName,
  jointChannels,
  repeatsNode,
} from "./animation.js";
import { ContainerBuilder, packGlb } from "./container.js";
import { faceChannels } from "./face-channels.js";
import { checkedCharacter, type GltfCharacter } from "./read-character.js";

// Far above what a trip through matrices and floats changes, and far below what can be seen.
const POSED_TOLERANCE = 1e-4;

/** A clip for the character, such as `retarget` gives. A name that is taken gets a number. */
export interface CharacterAnimation {
  clip: Clip;
  /** The character's bone for each joint, or -1. By default they are matched by name. */
  bones?: ArrayLike<number> | undefined;
  /** The clip's own by default. */
  name?: string | undefined;
}

/** The joints above the first that travels, such as an armature's own node. */
function holdersOf({ parents, translatedJoints }: Clip): Set<number> {
  const holders = new Set<number>();
  for (let at = parents[translatedJoints[0]]; at >= 0 && !holders.has(at); at = parents[at]) {
    holders.add(at);
  }
  return holders;
}

/** What brings the bones to rest, where the file has them stand in some other pose. */
function restChannels(character: GltfCharacter): Channel[] {
  const { container, boneNodes } = character;
  const rest = skeletonOf(character);
  const all = Int32Array.from(boneNodes.keys());
  const clip = {
    ...restClip(rest),
    translatedJoints: all,
    translations: rest.offsets,
    scaledJoints: all,
    scales: rest.restScales,
  };
  const nodes = Array.from(boneNodes, (node, bone) =>
    boneNodes.indexOf(node) === bone ? node : -1,
  );
  return jointChannels(container.json, clip, nodes)
    .filter((channel) => !repeatsNode(container.json, channel, POSED_TOLERANCE))
    .map((channel) => ({ ...channel, isConstant: true }));
}

function nodesOf({ clip, bones }: CharacterAnimation, character: GltfCharacter): number[] {
  const { boneNames, boneNodes } = character;
  const checked = checkedClip(clip);
  const given = bones ?? core.api.matchJoints(checked, skeletonOf(character)).nodes;
  return Array.from(check.numbers(given, "bones", checked.parents.length), (bone, joint) => {
    const isOwn = bone === -1 ? bones : boneNames[bone] === checked.jointNames[joint] || !bones;
    if (isOwn) return boneNodes[bone] ?? -1;
    return check.refuse("each joint", "a bone of this character", checked.jointNames[joint]);
  });
}

/** The GLB, and what of the animations the character cannot show. */
export function animatedCharacter(
  character: GltfCharacter,
  animations: readonly CharacterAnimation[],
): { bytes: Uint8Array; warnings: Warning[] } {
  const { container } = checkedCharacter(character);
  const isList: boolean = Array.isArray(animations);
  if (!isList) check.refuse("animations", "an array", animations);
  const builder = new ContainerBuilder(container);
  const rest = animations.length > 0 ? restChannels(character) : [];
  const warnings: Warning[] = [];
  for (const animation of animations) {
    const nodes = nodesOf(check.object(animation, "each animation"), character);
    const { clip, name = clip.name } = animation;
    // What only holds a skeleton stays free to be moved by whoever loads it.
    const holders = new Set(Array.from(holdersOf(clip), (joint) => nodes[joint]));
    const joints = jointChannels(container.json, clip, nodes);
    const face = faceChannels(clip, character);
    const byTarget = new Map(
      [...rest, ...joints, ...face.channels].map((channel) => [
        `${channel.node} ${channel.path}`,
        channel,
      ]),
    );
    const channels = [...byTarget.values()].filter(
      (channel) =>
        !(
          holders.has(channel.node) &&
          channel.path !== "weights" &&
          repeatsNode(container.json, channel)
        ),
    );
    addAnimation(builder, checkedName(name), clip, channels);
    if (face.unmatched.length === 0) continue;
    warnings.push({
      code: "ignored-tracks",
      message: `the character has nothing to show ${listed(face.unmatched)} with.`,
    });
  }
  const result = builder.finish();
  // The asset's own generator and credits stay, so the mark goes on what was added.
  const added = animations.length > 0 && result.json.animations?.at(-1);
  if (added)
    added.extras = { ...added.extras, generator: GENERATOR, byteLength: result.binary.length };
  return { bytes: packGlb(result), warnings };
}

/** The character as a GLB, which is a VRM if it was one, with these animations after its own. */
export function writeCharacter(
  character: GltfCharacter,
  animations: readonly CharacterAnimation[],
): Uint8Array {
  return animatedCharacter(character, animations).bytes;
}
