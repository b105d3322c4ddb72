// All that a glTF shows, and not only its character: every node, mesh, material and animation.
import type { GLTF } from "@gltf-transform/core";

import { toRawCharacter } from "../core/checked.js";
import { notedRate } from "../core/clip-notes.js";
import type { Warning } from "../core/error.js";
import { checkLimit, MAX_INFLATED_BYTES } from "../core/limits.js";
import { morphWeightsOn } from "../core/morphs.js";
import type { RawFbxExport } from "../core/raw-types.js";
import { assembleCharacter, bakeClip } from "../core/scene.js";
import { GENERATOR } from "../core/signature.js";
import type { Container } from "./container.js";
import { isHolder } from "./joint-nodes.js";
import { nameOf, skeletonOfNodes, transformOf, withDescendants } from "./node-tree.js";
import { keyframesOf, readKeys } from "./read-animations.js";
import { readMaterials } from "./read-materials.js";
import { meshNodesOf, readMeshes } from "./read-meshes.js";
import { animatedNodes, bonesFor, readScene, restSkeleton, type Scene } from "./scene.js";

/** The root that Marrow added to place a skeleton, unless it has been given more to do since. */
function holderAmong({ tree, container }: Scene, nodes: number[]): number {
  const animated = new Set(container.json.animations?.flatMap(animatedNodes));
  return nodes.findIndex((index) => {
    const node = tree.nodes[index];
    const [x, y, z] = transformOf(node).scale;
    const isEven = x > 0 && Math.abs(x - y) + Math.abs(x - z) < x * 1e-6;
    return (
      isHolder(node) &&
      tree.parents[index] < 0 &&
      isEven &&
      node.mesh === undefined &&
      !animated.has(index)
    );
  });
}

/** An FBX has no place for a VRM's table either, so that joins the notes. */
function notesOf({ extras }: GLTF.IAnimation, { roles: table, tree }: Scene): string {
  const { generator, roles, origin, markers } = extras ?? {};
  if (generator !== GENERATOR) return "";
  const stated = Object.entries(table).map(([role, node]) => [
    role,
    node === null ? null : nameOf(tree.nodes[node], node),
  ]);
  const all = { ...(roles as object), ...(Object.fromEntries(stated) as object) };
  return JSON.stringify({ generator, roles: all, origin, markers, isComplete: stated.length > 0 });
}

export async function readWholeScene(
  container: Container,
): Promise<RawFbxExport & { warnings: Warning[] }> {
  const { scenes, scene: shown = 0, animations = [] } = container.json;
  const scene = await readScene(container);
  const meshNodes = meshNodesOf({ ...scene, joints: scene.tree.order });
  const nodes = bonesFor(scene, [
    ...meshNodes,
    ...withDescendants(scene.tree, scenes?.[shown]?.nodes ?? []),
  ]);
  const saved = skeletonOfNodes(scene.tree, nodes);
  const character = assembleCharacter(
    restSkeleton(scene, nodes),
    await readMeshes(scene, meshNodes, nodes, true),
    {
      rootScale: 1,
      guessesCentimetres: false,
      mergesTwins: false,
    },
  );
  const keys = await readKeys(scene);
  let bytes = 0;
  const takes = animations.map((animation, index) => {
    const clip = bakeClip(
      keyframesOf(scene, animation, nodes, keys),
      saved,
      saved,
      notedRate(animation.extras),
    );
    checkLimit(
      (bytes += clip.rotations.byteLength),
      MAX_INFLATED_BYTES,
      "the size of its sampled animations",
    );
    const morphs = Array.from(morphWeightsOn(clip, character).weights, ([morph, weights]) => ({
      morph,
      weights,
    }));
    return {
      name: String(animation.name || `animation ${index}`),
      notes: notesOf(animation, scene),
      clip,
      morphs,
    };
  });
  return {
    character: toRawCharacter(character),
    saved,
    joints: scene.skins.flatMap(({ joints }) => joints.map((joint) => nodes.indexOf(joint))),
    holder: holderAmong(scene, nodes),
    takes,
    ...(meshNodes.length > 0
      ? await readMaterials(container)
      : { materials: [], images: [], warnings: [] }),
  };
}
