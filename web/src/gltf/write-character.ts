import * as check from "../core/checks.js";
import { checkedClip } from "../core/clip.js";
import { GENERATOR } from "../core/signature.js";
import type { Clip } from "../core/types.js";
import { addAnimation, checkedName } from "./animation.js";
import { ContainerBuilder, packGlb } from "./container.js";
import { checkedCharacter, type GltfCharacter } from "./read-character.js";

/** What `retarget` gives for the character, and a name. A name that is taken gets a number. */
export interface CharacterAnimation {
  clip: Clip;
  bones: ArrayLike<number>;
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

/** The character as a GLB, which is a VRM if it was one, with these animations after its own. */
export function writeCharacter(
  character: GltfCharacter,
  animations: readonly CharacterAnimation[],
): Uint8Array {
  const { container, boneNodes, boneNames } = checkedCharacter(character);
  const isList: boolean = Array.isArray(animations);
  if (!isList) check.refuse("animations", "an array", animations);
  const builder = new ContainerBuilder(container);
  for (const animation of animations) {
    const clip = checkedClip(check.object(animation, "each animation").clip);
    const bones = check.numbers(animation.bones, "bones", clip.parents.length);
    const nodes = Array.from(bones, (bone, joint) => {
      if (boneNames[bone] === clip.jointNames[joint]) return boneNodes[bone];
      return check.refuse("each joint", "a bone of this character", clip.jointNames[joint]);
    });
    for (const joint of clip.translatedJoints) {
      check.integer(joint, "each of clip.translatedJoints", 0, nodes.length - 1);
    }
    const name = checkedName(animation.name);
    addAnimation(builder, { name, clip, nodes, holders: holdersOf(clip) });
  }
  const result = builder.finish();
  // The asset's own generator and credits stay, so the mark goes on what was added.
  const added = animations.length > 0 && result.json.animations?.at(-1);
  if (added) added.extras = { generator: GENERATOR, byteLength: result.binary.length };
  return packGlb(result);
}
