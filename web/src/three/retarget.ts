import type { AnimationClip, Object3D } from "three";

import { clipOf } from "../core/checked.js";
import * as check from "../core/checks.js";
import type { ClipSource, RetargetTarget } from "../core/model.js";
import { known } from "../core/options.js";
import {
  CONVERSION_OPTIONS,
  type ConversionOptions,
  retarget,
  type Retargeted,
} from "../core/retarget.js";
import type { BoneMap } from "../core/roles.js";
import { animationClipOf, clipToThree, morphTracksOn, tracksOnNodes } from "./clip-to-three.js";
import { checkObject3D } from "./hierarchy.js";
import { clipsOf, type MotionSource } from "./sources.js";
import { nodeTargetOf } from "./target.js";
import { faceTracks, normalisedTracks, type Vrm } from "./vrm.js";

export interface ThreeRetargetOptions extends ConversionOptions {
  /** The character's roles, by bone name, where detection is wrong. `boneMap` is the clip's. */
  characterBoneMap?: BoneMap | undefined;
  name?: string;
}

/** An object, what `GLTFLoader` or `open` gives, a three-vrm `VRM`, or a plain character. */
export type RetargetDestination =
  | Object3D
  | { scene: Object3D; userData?: { vrm?: Vrm } }
  | Vrm
  | { character?: RetargetTarget | undefined }
  | RetargetTarget;

const OPTIONS = { ...CONVERSION_OPTIONS, characterBoneMap: 1, name: 1 } as const;

function retargeted(
  clip: ClipSource,
  target: RetargetTarget,
  options: ThreeRetargetOptions,
): [Retargeted, string] {
  const { characterBoneMap, name = clipOf(clip).name ?? "retargeted", ...conversion } = options;
  const given =
    characterBoneMap === undefined ? undefined : check.object(characterBoneMap, "characterBoneMap");
  const boneMap = (target.boneMap ?? given) && { ...target.boneMap, ...given };
  return [retarget(clip, { ...target, boneMap }, conversion), name];
}

function withFindings(
  animation: AnimationClip,
  { warnings, source, target }: Retargeted,
): AnimationClip {
  return Object.assign(animation, {
    userData: { ...animation.userData, warnings, source, target },
  });
}

function onNodes(
  clip: ClipSource,
  root: Object3D,
  vrm: Vrm | undefined,
  options: ThreeRetargetOptions,
): AnimationClip {
  const { nodes, target, normalised } = nodeTargetOf(root, vrm);
  const [result, name] = retargeted(clip, target, options);
  const { clip: moved, bones } = result;
  const driven = Array.from(bones, (bone) => nodes[bone]);
  const tracks = [
    ...tracksOnNodes(moved, driven, root),
    ...morphTracksOn(moved, root),
    ...(normalised
      ? [...normalisedTracks(result, normalised, root), ...faceTracks(moved, root, vrm)]
      : []),
  ];
  return withFindings(animationClipOf(moved, name, tracks), result);
}

/**
 * Any humanoid clip as an `AnimationClip` for the character below `root`, however it stands. The
 * result's `userData` has the `warnings`, and the `source` and `target` as detected.
 */
export function retargetToThree(
  clip: ClipSource,
  root: Object3D,
  options: ThreeRetargetOptions = {},
): AnimationClip {
  checkObject3D(root, "root");
  return onNodes(clip, root, undefined, known(options, OPTIONS));
}

/** Every animation of `source`, under its own name, as `retargetToThree` gives it for `target`. */
export function retargetClips(
  source: MotionSource,
  target: RetargetDestination,
  options: ThreeRetargetOptions = {},
): AnimationClip[] {
  known(options, OPTIONS);
  const given = check.object(target, "target");
  const clips = clipsOf(source);
  if ("isObject3D" in given) return clips.map((clip) => onNodes(clip, given, undefined, options));
  if ("scene" in given) {
    checkObject3D(given.scene, "target.scene");
    const vrm = "humanoid" in given ? given : given.userData?.vrm;
    return clips.map((clip) => onNodes(clip, given.scene, vrm, options));
  }
  const character = "boneNames" in given ? given : given.character;
  if (!character) return check.refuse("target", "a character, or a file that holds one", target);
  return clips.map((clip) => {
    const [result, name] = retargeted(clip, character, options);
    return withFindings(clipToThree(result.clip, { name }), result);
  });
}
