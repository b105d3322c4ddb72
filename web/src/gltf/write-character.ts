import { checkedClip } from "../core/checked.js";
import * as check from "../core/checks.js";
import { firstPiece, restClip } from "../core/clip.js";
import type { Warning } from "../core/error.js";
import type { Clip } from "../core/model.js";
import { listed } from "../core/names.js";
import { core } from "../core/native.js";
import { skeletonOf } from "../core/scene.js";
import { GENERATOR } from "../core/signature.js";
import { type Channel, checkedName, FIRST_FRAME, jointChannels, repeatsNode } from "./animation.js";
import { ContainerBuilder } from "./container.js";
import { faceChannels } from "./face-channels.js";
import { checkedCharacter, type GltfCharacter } from "./read-character.js";
import { addAnimations, type KeyCodec } from "./write-animations.js";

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
    .map((channel) => ({ ...channel, frames: FIRST_FRAME }));
}

export function nodesOf({ clip, bones }: CharacterAnimation, character: GltfCharacter): number[] {
  const { boneNames, boneNodes } = character;
  const checked = checkedClip(clip);
  const given =
    bones ?? core.api.matchJoints(checkedClip(firstPiece(clip)), skeletonOf(character)).nodes;
  return Array.from(check.numbers(given, "bones", checked.parents.length), (bone, joint) => {
    const isOwn = bone === -1 ? bones : boneNames[bone] === checked.jointNames[joint] || !bones;
    if (isOwn) return boneNodes[bone] ?? -1;
    return check.refuse("each joint", "a bone of this character", checked.jointNames[joint]);
  });
}

/** A clip with the node that each of its joints drives, or -1. */
export interface NodeAnimation extends Omit<CharacterAnimation, "bones"> {
  nodes: number[];
}

/** The GLB, and what of the animations the character cannot show. */
export function animatedCharacter(
  character: GltfCharacter,
  animations: readonly NodeAnimation[],
  codec?: KeyCodec,
): { bytes: Uint8Array; warnings: Warning[] } {
  const { container, boneNodes } = character;
  const builder = new ContainerBuilder(container);
  const rest = animations.length > 0 ? restChannels(character) : [];
  const warnings: Warning[] = [];
  const added = animations.map(({ clip, nodes, name = clip.name }) => {
    const face = faceChannels(clip, character);
    const all = [...rest, ...jointChannels(container.json, clip, nodes), ...face.channels];
    const byTarget = new Map(all.map((channel) => [`${channel.node} ${channel.path}`, channel]));
    const message = `the character has nothing to show ${listed(face.unmatched)} with.`;
    if (face.unmatched.length > 0) warnings.push({ code: "ignored-tracks", message });
    return { name: checkedName(name), clip, channels: [...byTarget.values()] };
  });
  addAnimations(builder, added, { codec }, boneNodes);
  // The asset's own generator and credits stay, so the mark goes on what was added.
  const last = animations.length > 0 && builder.json.animations?.at(-1);
  if (last) last.extras = { ...last.extras, generator: GENERATOR, byteLength: builder.byteLength };
  return { bytes: builder.toGlb(), warnings };
}

/** The character as a GLB, which is a VRM if it was one, with these animations after its own. */
export function writeCharacter(
  character: GltfCharacter,
  animations: readonly CharacterAnimation[],
): Uint8Array {
  checkedCharacter(character);
  const isList: boolean = Array.isArray(animations);
  if (!isList) check.refuse("animations", "an array", animations);
  const onNodes = Array.from(animations, (animation) => ({
    nodes: nodesOf(check.object(animation, "each animation"), character),
    clip: animation.clip,
    name: animation.name,
  }));
  return animatedCharacter(character, onNodes).bytes;
}
