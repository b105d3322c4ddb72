import type { GLTF } from "@gltf-transform/core";

import { notedRate, sceneClip } from "../core/clip-notes.js";
import { MarrowError, type Warning } from "../core/error.js";
import { checkLimit, MAX_INFLATED_BYTES } from "../core/limits.js";
import { rolesForClips } from "../core/retarget.js";
import type { BoneMap } from "../core/roles.js";
import { GENERATOR } from "../core/signature.js";
import type { Character, Clip } from "../core/model.js";
import { CHANNEL, type RawTrack } from "../core/raw-types.js";
import { bakeClip, type Keyframes } from "../core/scene.js";
import { readAccessors, type Values } from "./accessors.js";
import { itemAt } from "./malformed.js";
import { nameOf, skeletonOfNodes } from "./node-tree.js";
import {
  animatedNodes,
  bonesFor,
  morphNamesOf,
  restSkeleton,
  rolesAmong,
  type Scene,
} from "./scene.js";

/** glTF's name for each of `CHANNEL`. */
export const PATHS = ["rotation", "translation", "scale", "weights"] as const;

const isPlayed = ({ target }: GLTF.IAnimationChannel): boolean =>
  target.node !== undefined && PATHS.includes(target.path);

export function keyframesOf(
  scene: Scene,
  { channels, samplers }: GLTF.IAnimation,
  joints: number[],
  valuesOf: Values,
): Keyframes {
  const { tree, vrma, container } = scene;
  const jointOf = new Map(joints.map((node, joint) => [node, joint]));
  const expressions = new Map(Array.from(vrma?.expressions ?? [], ([name, node]) => [node, name]));
  const keyframes: Keyframes = { tracks: [], morphs: [], duration: 0 };
  const addWeight = (
    keys: Omit<RawTrack, "node">,
    morph: Keyframes["morphs"][number],
    column: number,
    columns: number,
  ): void => {
    keyframes.tracks.push({
      ...keys,
      channel: CHANNEL.weight,
      node: keyframes.morphs.push(morph) - 1,
      column,
      columns,
    });
  };
  for (const { sampler, target } of channels.filter(isPlayed)) {
    const { input, output, interpolation } = itemAt(samplers, sampler, "samplers");
    const index = target.node!;
    const node = itemAt(tree.nodes, index, "nodes");
    const keys = {
      name: `${nameOf(node, index)}.${target.path}`,
      channel: PATHS.indexOf(target.path),
      stepped: interpolation === "STEP",
      cubic: interpolation === "CUBICSPLINE",
      times: valuesOf(input),
      values: valuesOf(output),
    };
    keyframes.duration = Math.max(keyframes.duration, keys.times[keys.times.length - 1] || 0);
    if (keys.channel === CHANNEL.weight) {
      const names =
        node.mesh === undefined
          ? []
          : morphNamesOf(itemAt(container.json.meshes, node.mesh, "meshes"));
      names.forEach((name, column) =>
        addWeight(keys, { mesh: nameOf(node, index), name }, column, names.length),
      );
    } else if (keys.channel === CHANNEL.translation && expressions.has(index)) {
      addWeight(keys, { name: expressions.get(index)! }, 0, 3);
    } else if (keys.channel === CHANNEL.rotation && index === vrma?.gaze) {
      keyframes.gaze = { ...keys, node: 0 };
    } else if (jointOf.has(index)) {
      keyframes.tracks.push({ ...keys, node: jointOf.get(index)! });
    }
  }
  return keyframes;
}

export function readKeys({ container }: Scene): Promise<Values> {
  const used = (container.json.animations ?? []).flatMap(({ samplers }) =>
    samplers.flatMap(({ input, output }) => [input, output]),
  );
  return readAccessors(container, used);
}

/** `clipToGlb` writes each end site as a node. */
function endSitesOf({ container: { json }, tree }: Scene, nodes: number[]): number[] {
  if (json.asset.generator !== GENERATOR || json.meshes) return [];
  const animated = new Set(json.animations?.flatMap(animatedNodes));
  const isSite = (node: number): boolean =>
    tree.nodes[node].name === `${tree.nodes[tree.parents[node]]?.name}_end`;
  return nodes.filter((node) => isSite(node) && !tree.nodes[node].children && !animated.has(node));
}

function clipOf(
  scene: Scene,
  animation: GLTF.IAnimation,
  valuesOf: Values,
  characterRoles: BoneMap,
): Clip {
  const { tree, vrma, container } = scene;
  const nodes = bonesFor(scene, vrma ? [] : animatedNodes(animation));
  const sites = endSitesOf(scene, nodes);
  const joints = nodes.filter((node) => !sites.includes(node));
  const rest = {
    ...restSkeleton(scene, joints),
    endSiteParents: Int32Array.from(sites, (site) => joints.indexOf(tree.parents[site])),
    endSiteOffsets: skeletonOfNodes(tree, sites).offsets,
  };
  const clip = bakeClip(
    keyframesOf(scene, animation, joints, valuesOf),
    skeletonOfNodes(tree, joints),
    rest,
    notedRate(animation.extras),
  );
  return sceneClip(clip, {
    characterRoles,
    notes: animation.extras,
    statedRoles: rolesAmong(scene, joints),
    hasCharacter: Boolean(vrma ?? container.json.meshes?.length),
  });
}

export interface Animations {
  clips: Clip[];
  /** Each clip's index among the file's animations. */
  indices: number[];
  warnings: Warning[];
}

/** One that is damaged is left out with a warning, unless all are. `soleName` is for an only clip that has no name. */
export async function readAnimations(
  scene: Scene,
  character: Character,
  soleName?: string,
): Promise<Animations> {
  const { animations = [] } = scene.container.json;
  const result: Animations = { clips: [], indices: [], warnings: [] };
  const valuesOf = await readKeys(scene);
  // A clip's joints start as the character's bones do, so the roles are worked out once.
  const roles =
    animations.length > 0 && scene.container.json.meshes?.length ? rolesForClips(character) : {};
  const failures: MarrowError[] = [];
  let bytes = 0;
  for (const [index, animation] of animations.entries()) {
    const name = String(
      animation.name || (animations.length === 1 && soleName) || `animation ${index}`,
    );
    if (!animation.channels.every(isPlayed)) {
      const message = `animation "${name}" drives properties that are not transforms or morphs. A clip leaves those out.`;
      result.warnings.push({ code: "ignored-tracks", message });
    }
    if (!animation.channels.some(isPlayed)) continue;
    try {
      const clip = { ...clipOf(scene, animation, valuesOf, roles), name };
      bytes +=
        clip.rotations.byteLength +
        clip.translations.byteLength +
        (clip.morphTracks?.length ?? 0) * clip.frameCount * 8;
      result.clips.push(clip);
      result.indices.push(index);
    } catch (cause) {
      if (!(cause instanceof MarrowError) || cause.code === "bad-bone-map") throw cause;
      const code = cause.code === "bad-argument" ? "gltf-malformed" : cause.code;
      failures.push(new MarrowError(code, `animation "${name}": ${cause.message}`, { cause }));
    }
    checkLimit(bytes, MAX_INFLATED_BYTES, "the size of its sampled animations");
  }
  if (result.clips.length === 0 && failures.length > 0) throw failures[0];
  result.warnings.push(...failures.map(({ message }) => ({ code: "skipped-animation", message })));
  return result;
}
