import { Matrix4, type Mesh, type Object3D } from "three";

import { type Character, fromRawCharacter } from "../core/character.js";
import * as check from "../core/checks.js";
import { known } from "../core/options.js";
import { type Attribute, flatValues, triangleCorners } from "./attributes.js";
import { characterNodes, checkObject3D } from "./hierarchy.js";
import { drawnMeshes, isSkinned } from "./meshes.js";
import { play } from "./native.js";
import { restWorlds } from "./rest-worlds.js";
import { isBone, notedBindPose, restMatrices } from "./rest-pose.js";

// No body is this tall in metres; FBX files are in centimetres.
const MAX_HEIGHT_METRES = 20;
const CENTIMETRE = 0.01;

function sceneMesh(mesh: Mesh, nodes: Object3D[]): object {
  const { position, normal, skinIndex, skinWeight } = mesh.geometry.attributes as Record<
    string,
    Attribute | undefined
  >;
  const count = position?.count ?? 0;
  const shape = {
    name: mesh.name,
    positions: position && flatValues(position),
    normals: normal && flatValues(normal),
    faces: triangleCorners(mesh.geometry),
  };
  if (!isSkinned(mesh) || !skinIndex || !skinWeight) {
    const rigid = {
      influences: 1,
      skinIndices: new Uint8Array(count),
      skinWeights: new Uint8Array(count).fill(1),
    };
    return {
      ...shape,
      ...rigid,
      nodes: [nodes.indexOf(mesh)],
      bindInverses: new Matrix4().elements,
    };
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

/** The root's own scale, unless that would leave the bones as tall as a building. */
function guessRootScale(root: Object3D, parents: number[], rest: Float64Array): number {
  const height = Math.max(
    ...restWorlds(parents, rest).map(({ elements }) => Math.abs(elements[13])),
  );
  return root.scale.y * (height * root.scale.y > MAX_HEIGHT_METRES ? CENTIMETRE : 1);
}

function assemble(
  root: Object3D,
  options: { rootScale?: number },
  nameOf: (node: Object3D, index: number) => string,
): { character: Character; nodes: Object3D[] } {
  checkObject3D(root, "root");
  const meshes = drawnMeshes(root);
  const carriers = new Set<Object3D>(
    meshes.flatMap<Object3D>((mesh) => (isSkinned(mesh) ? (mesh.skeleton?.bones ?? []) : mesh)),
  );
  const { nodes, parents } = characterNodes(
    root,
    (object) => isBone(object) || carriers.has(object),
  );
  const rest = restMatrices(nodes, notedBindPose(root));
  const { rootScale = guessRootScale(root, parents, rest) } = known(options, { rootScale: 1 });
  const character = fromRawCharacter(
    play.api.assembleCharacter(
      {
        boneNames: nodes.map(nameOf),
        boneParents: parents,
        restMatrices: rest,
      },
      meshes.map((mesh) => sceneMesh(mesh, nodes)),
      check.positive(rootScale, "rootScale"),
    ),
  );
  return { character, nodes };
}

/**
 * Copies a three.js character into plain data: the bones below `root`, at rest, and its visible
 * meshes in traversal order. The root's position and rotation are left out, as are morph targets.
 *
 * `rootScale` is the metres in one of the bones' units. By default it is the root's scale, and a
 * character that would then be over 20 m tall is taken to be in centimetres.
 */
export function characterFromThree(
  root: Object3D,
  options: { rootScale?: number } = {},
): Character {
  return assemble(root, options, (node) => String(node.name)).character;
}

/** A character, and the node that carries each of its bones. */
export function characterWithNodes(root: Object3D): { character: Character; nodes: Object3D[] } {
  // Under names that all differ, no two nodes become one bone.
  const { character, nodes } = assemble(root, {}, (_, index) => String(index));
  // The further bones, of meshes that were bound differently, sit on their parents.
  for (const parent of character.boneParents.slice(nodes.length)) nodes.push(nodes[parent]);
  return { character: { ...character, boneNames: nodes.map((node) => String(node.name)) }, nodes };
}

/** A three.js character as plain data, and its pose of the moment. */
export interface TrackedCharacter {
  character: Character;
  /** Each bone's `matrixWorld` as it stands: the form that `Rig.skin` and a renderer take. */
  bones(out?: Float32Array): Float32Array;
}

/** Copies a character as `characterFromThree` does, and stays in touch with its nodes. */
export function trackCharacter(root: Object3D): TrackedCharacter {
  const { character, nodes } = characterWithNodes(root);
  return {
    character,
    bones(out) {
      const matrices = check.output(out, nodes.length * 16, character.mesh.positions);
      nodes.forEach((node, i) => node.matrixWorld.toArray(matrices, i * 16));
      return matrices;
    },
  };
}
