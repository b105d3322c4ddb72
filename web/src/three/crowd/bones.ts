import { DetachedBindMode, Matrix4, type Mesh, type Object3D, type SkinnedMesh } from "three";

import { MarrowError } from "../../core/error.js";
import type { RawPalette } from "../../play/native.js";
import { isSkinned } from "../meshes.js";
import { localOf } from "../skeleton.js";

// Exporters round each mesh's copy of a bind pose on its own.
const SAME_MATRIX = 1e-6;

function alike(a: Matrix4, b: Matrix4): boolean {
  return a.elements.every(
    (value, i) => Math.abs(value - b.elements[i]) <= SAME_MATRIX * (1 + Math.abs(value)),
  );
}

/** FBXLoader gives a second mesh its own bones, each one at rest inside its namesake. */
function outermostTwin(node: Object3D): Object3D {
  const { parent, name, position, quaternion, scale } = node;
  const isTwin =
    name !== "" &&
    parent?.name === name &&
    alike(new Matrix4().compose(position, quaternion, scale), new Matrix4());
  return isTwin ? outermostTwin(parent) : node;
}

/** A node's matrix in the space of the root's parent, with the root at the origin. */
function inCharacterSpace(node: Object3D, root: Object3D): Matrix4 {
  if (node === root) return localOf(root).setPosition(0, 0, 0);
  return localOf(node).premultiply(inCharacterSpace(node.parent!, root));
}

/** The matrices that a character's meshes need, with no two alike. */
export class CrowdBones {
  readonly nodes: Object3D[] = [];
  readonly bindInverses: Matrix4[] = [];
  /** For each, what a detached mesh then moves it by. */
  readonly moves: (Matrix4 | undefined)[] = [];

  /** The root comes first in `character`. */
  constructor(private readonly character: Object3D[]) {}

  /** Where each of a mesh's bones is. A mesh with no skin rides on one of its own. */
  add(mesh: Mesh): number[] {
    if (!isSkinned(mesh)) return [this.#place(mesh, new Matrix4(), undefined)];
    const { bones, boneInverses } = mesh.skeleton;
    return bones.map((bone, i) => {
      const bindInverse = boneInverses[i].clone().multiply(mesh.bindMatrix);
      return this.#place(outermostTwin(bone), bindInverse, this.#moveOf(mesh, bone));
    });
  }

  paletteOn(index: Map<unknown, number>): RawPalette {
    return {
      nodes: this.nodes.map((node) => index.get(node) ?? 0),
      bindInverses: this.bindInverses.flatMap((matrix) => matrix.elements),
      detached: this.moves.flatMap((move, first) =>
        move ? { first, count: 1, matrix: move.elements } : [],
      ),
    };
  }

  #moveOf(mesh: SkinnedMesh, bone: Object3D): Matrix4 | undefined {
    const [root] = this.character;
    let top = bone;
    while (top !== root && this.character.includes(top.parent!)) top = top.parent!;
    if (mesh.bindMode !== DetachedBindMode) {
      if (top === root) return;
      const message = `a bone of the mesh "${mesh.name}" is not below this object. Pass the character's root.`;
      throw new MarrowError("bad-rig", message);
    }
    const move = inCharacterSpace(mesh, root).multiply(mesh.bindMatrix.clone().invert());
    if (top === root) return move;
    // Bones from elsewhere are posed as if they hung from the root.
    top.parent?.updateWorldMatrix(true, false);
    return move
      .multiply(top.parent?.matrixWorld ?? new Matrix4())
      .multiply(inCharacterSpace(root, root).invert());
  }

  #place(node: Object3D, bindInverse: Matrix4, move: Matrix4 | undefined): number {
    const known = this.nodes.findIndex(
      (other, i) =>
        other === node &&
        alike(this.bindInverses[i], bindInverse) &&
        alike(this.moves[i] ?? new Matrix4(), move ?? new Matrix4()),
    );
    if (known >= 0) return known;
    this.bindInverses.push(bindInverse);
    this.moves.push(move);
    return this.nodes.push(node) - 1;
  }
}
