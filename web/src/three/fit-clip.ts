import type { AnimationClip, Object3D } from "three";

import { checkedClip } from "../core/checked.js";
import { MarrowError, type Warning } from "../core/error.js";
import type { Clip, ClipSource } from "../core/model.js";
import { FIT } from "../core/raw-types.js";
import { retarget } from "../core/retarget.js";
import { unmatchedWarnings } from "../play/clip-library.js";
import { onCore } from "./native.js";
import { matchTargetOf } from "./skeleton.js";
import { nodeTargetOf } from "./target.js";

export type Playable = ClipSource | AnimationClip;

/** A Marrow clip that suits some nodes, and the one that each of its joints drives. */
export interface FittedClip {
  clip: Clip;
  driven: (Object3D | undefined)[];
  warnings: Warning[];
}

/** Nothing unless both are humanoids. */
function retargetedOnto(clip: Clip, root: Object3D): FittedClip | undefined {
  try {
    const { nodes, target } = nodeTargetOf(root);
    const result = retarget(clip, target);
    return { ...result, driven: Array.from(result.bones, (bone) => nodes[bone]) };
  } catch (error) {
    if (error instanceof MarrowError && ["not-humanoid", "bad-rig"].includes(error.code)) return;
    throw error;
  }
}

/** The clip as it is if it was made for these nodes, the first of which is their root; else retargeted. */
export function fitClip(clip: Clip, nodes: Object3D[]): FittedClip {
  const { nodes: matched, fit } = onCore.api.matchJoints(checkedClip(clip), matchTargetOf(nodes));
  const moved = fit === FIT.same ? undefined : retargetedOnto(clip, nodes[0]);
  if (moved) return moved;
  if (fit === FIT.contrary) {
    const message =
      "this clip's bones run other ways than the character's, and only a humanoid's can be retargeted onto a humanoid. If both are, give their roles to retargetToThree.";
    throw new MarrowError("other-skeleton", message);
  }
  const missing = clip.jointNames.filter((_, joint) => matched[joint] < 0);
  const warnings = unmatchedWarnings("joints", missing, matched.length - missing.length);
  return { clip, driven: Array.from(matched, (node) => nodes[node]), warnings };
}
