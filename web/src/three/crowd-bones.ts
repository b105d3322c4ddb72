import { Matrix4, type Mesh, type Object3D } from "three";

import { MarrowError } from "../core/error.js";
import { isSkinned } from "./meshes.js";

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

/** The matrices that a character's meshes need, with no two alike. */
export class CrowdBones {
  readonly nodes: Object3D[] = [];
  readonly bindInverses: Matrix4[] = [];

  constructor(private readonly character: Object3D[]) {}

  /** Where each of a mesh's bones is. A mesh with no skin rides on one of its own. */
  add(mesh: Mesh): number[] {
    if (!isSkinned(mesh)) return [this.#place(mesh, new Matrix4())];
    const { bones, boneInverses } = mesh.skeleton;
    return bones.map((bone, i) => {
      if (!this.character.includes(bone)) {
        const message = `a bone of the mesh "${mesh.name}" is not below this object. Pass the character's root.`;
        throw new MarrowError("bad-rig", message);
      }
      return this.#place(outermostTwin(bone), boneInverses[i].clone().multiply(mesh.bindMatrix));
    });
  }

  #place(node: Object3D, bindInverse: Matrix4): number {
    const known = this.nodes.findIndex(
      (other, i) => other === node && alike(this.bindInverses[i], bindInverse),
    );
    if (known >= 0) return known;
    this.bindInverses.push(bindInverse);
    return this.nodes.push(node) - 1;
  }
}
