import type { Mesh, Object3D } from "three";

import { IDENTITY } from "../core/checked.js";
import * as check from "../core/checks.js";
import type { Character } from "../core/model.js";
import { known } from "../core/options.js";
import { assembleCharacter, rigidSkin, type SceneMesh, TRIANGLES } from "../core/scene.js";
import { type Attribute, flatValues } from "./attributes.js";
import { characterNodes, checkObject3D } from "./hierarchy.js";
import { drawnMeshes, isSkinned, morphNamesOf } from "./meshes.js";
import { isBone } from "./rest-pose.js";
import { restSkeleton } from "./skeleton.js";

function morphsOf(mesh: Mesh): SceneMesh["morphs"] {
  const { morphAttributes, morphTargetsRelative, attributes } = mesh.geometry;
  const names = morphNamesOf(mesh);
  return (morphAttributes.position ?? []).map((target, i) => {
    const base = morphTargetsRelative ? undefined : flatValues(attributes.position);
    const values = flatValues(target);
    const offsets = base ? Float32Array.from(values, (value, at) => value - base[at]) : values;
    return {
      name: names[i] ?? String(i),
      restWeight: mesh.morphTargetInfluences?.[i] || 0,
      offsets,
    };
  });
}

function hangsFromBone(node: Object3D | null): boolean {
  return node !== null && (isBone(node) || hangsFromBone(node.parent));
}

function sceneMesh(mesh: Mesh, nodes: Object3D[]): SceneMesh {
  const { position, normal, skinIndex, skinWeight } = mesh.geometry.attributes as Record<
    string,
    Attribute
  >;
  const shape = {
    name: String(mesh.name),
    positions: flatValues(position),
    normals: normal && flatValues(normal),
    faceRuns: [{ mode: TRIANGLES, indices: mesh.geometry.index?.array }],
    morphs: morphsOf(mesh),
  };
  if (!isSkinned(mesh)) {
    const isScenery = !hangsFromBone(mesh) && nodes.some(isBone);
    return { ...shape, ...rigidSkin(position.count, nodes.indexOf(mesh), IDENTITY), isScenery };
  }
  const { bones, boneInverses } = check.object(mesh.skeleton, `the skeleton of ${mesh.name}`);
  return {
    ...shape,
    influences: skinWeight.itemSize,
    skinIndices: flatValues(skinIndex),
    skinWeights: flatValues(skinWeight),
    nodes: bones.map((bone) => nodes.indexOf(bone)),
    bindInverses: boneInverses.flatMap(
      (inverse) => inverse.clone().multiply(mesh.bindMatrix).elements,
    ),
  };
}

interface Assembly {
  rootScale?: number | undefined;
  /** Leave each node a bone of its own. */
  keepsTwins?: boolean;
}

/** A character and, with `keepsTwins`, the node that carries each of its bones. */
export function characterWithNodes(
  root: Object3D,
  { rootScale, keepsTwins }: Assembly,
): { character: Character; nodes: Object3D[] } {
  checkObject3D(root, "root");
  const meshes = drawnMeshes(root);
  const carriers = new Set<Object3D>(
    meshes.flatMap<Object3D>((mesh) => (isSkinned(mesh) ? (mesh.skeleton?.bones ?? []) : mesh)),
  );
  const { nodes } = characterNodes(root, (object) => isBone(object) || carriers.has(object));
  const character = assembleCharacter(
    restSkeleton(root, nodes),
    meshes.map((mesh) => sceneMesh(mesh, nodes)),
    {
      rootScale: check.positive(rootScale === undefined ? root.scale.y : rootScale, "rootScale"),
      guessesCentimetres: rootScale === undefined,
      mergesTwins: !keepsTwins,
    },
  );
  // The further bones, of meshes that were bound differently, sit on their parents.
  for (const parent of character.boneParents.slice(nodes.length)) nodes.push(nodes[parent]);
  return { character, nodes };
}

/**
 * Copies a three.js character into plain data: the bones below `root`, in their bind pose, and its
 * visible meshes in traversal order. The root's position and rotation are left out.
 *
 * `rootScale` is the metres in one of the bones' units. By default it is the root's scale, and a
 * character that would then be over 20 m tall is taken to be in centimetres.
 */
export function characterFromThree(
  root: Object3D,
  options: { rootScale?: number } = {},
): Character {
  return characterWithNodes(root, known(options, { rootScale: 1 })).character;
}

/** A three.js character as plain data, and its pose of the moment. */
export interface TrackedCharacter {
  character: Character;
  /** Each bone's `matrixWorld` as it stands: the form that `Rig.skin` and a renderer take. */
  bones(out?: Float32Array): Float32Array;
}

/** Copies a character as `characterFromThree` does, and stays in touch with its nodes. */
export function trackCharacter(root: Object3D): TrackedCharacter {
  const { character, nodes } = characterWithNodes(root, { keepsTwins: true });
  return {
    character,
    bones(out) {
      const matrices = check.output(out, nodes.length * 16, character.mesh.positions);
      nodes.forEach((node, i) => node.matrixWorld.toArray(matrices, i * 16));
      return matrices;
    },
  };
}
