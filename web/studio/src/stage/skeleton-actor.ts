import type { Clip } from "marrow-motion";
import {
  Bone,
  Group,
  InstancedMesh,
  LatheGeometry,
  Matrix4,
  MeshLambertMaterial,
  type Object3D,
  Quaternion,
  Vector2,
  Vector3,
} from "three";

import { nodeName } from "../model.js";
import { SkinnedActor, type Playing } from "./skinned-actor.js";

const UP = new Vector3(0, 1, 0);
const BONE_OUTLINE = [new Vector2(0, 0), new Vector2(1, 0.18), new Vector2(0, 1)];
// A bone's radius: a share of its length, up to a share of the body's size.
const SLENDERNESS = 0.13;
const THICKEST = 0.017;

// Kept for good: a new material means a new shader, and the page waits while that is compiled.
const materials = new Map<string, MeshLambertMaterial>();

function materialOf(color: string): MeshLambertMaterial {
  const look = { color, emissive: color, emissiveIntensity: 0.12, flatShading: true };
  const material = materials.get(color) ?? new MeshLambertMaterial(look);
  materials.set(color, material);
  return Object.assign(material, { depthTest: true });
}

/** A clip's own joints and end sites as nodes, and the clip under their names. */
export function nodesOf(clip: Clip): { root: Object3D; clip: Clip } {
  const root = new Group();
  const bones: Bone[] = [];
  const add = (parent: number, offsets: Float64Array, at: number): void => {
    const bone = Object.assign(new Bone(), { name: nodeName(bones.length) });
    bone.position.fromArray(offsets, at * 3);
    (bones[parent] ?? root).add(bone);
    bones.push(bone);
  };
  clip.parents.forEach((parent, joint) => add(parent, clip.offsets, joint));
  clip.endSiteParents.forEach((parent, site) => add(parent, clip.endSiteOffsets, site));
  return {
    root,
    clip: { ...clip, jointNames: clip.jointNames.map((_, joint) => nodeName(joint)) },
  };
}

/** A figure that is drawn as its bones. */
export class SkeletonActor extends SkinnedActor {
  /** The body's height, roughly, in metres. */
  size = 1.8;
  readonly #tips: Object3D[];
  readonly #mesh: InstancedMesh<LatheGeometry, MeshLambertMaterial>;

  constructor(playing: Playing, color: string) {
    super(playing);
    const { root, hips } = this;
    // A bone to the hips or above them would trail back to the origin.
    const above = new Set([hips]);
    hips?.traverseAncestors((node) => above.add(node));
    this.#tips = root
      .getObjectsByProperty("isBone", true)
      .filter((bone) => bone.parent !== root && !above.has(bone));
    this.#mesh = new InstancedMesh(
      new LatheGeometry(BONE_OUTLINE, 4),
      materialOf(color),
      this.#tips.length,
    );
    Object.assign(this.#mesh, { castShadow: true, frustumCulled: false });
    this.object.add(this.#mesh);
  }

  set showsThrough(through: boolean) {
    this.#mesh.material.depthTest = !through;
    this.#mesh.renderOrder = Number(through);
  }

  override seek(frame: number): void {
    super.seek(frame);
    const [from, along, scale] = [new Vector3(), new Vector3(), new Vector3()];
    const [turn, matrix] = [new Quaternion(), new Matrix4()];
    this.#tips.forEach((tip, i) => {
      from.setFromMatrixPosition(tip.parent!.matrixWorld);
      const length = along.setFromMatrixPosition(tip.matrixWorld).sub(from).length();
      const radius = Math.min(length * SLENDERNESS, this.size * THICKEST);
      turn.setFromUnitVectors(UP, along.normalize());
      matrix.compose(from.sub(this.object.position), turn, scale.set(radius, length, radius));
      this.#mesh.setMatrixAt(i, matrix);
    });
    this.#mesh.instanceMatrix.needsUpdate = true;
  }

  override dispose(): void {
    super.dispose();
    for (const part of [this.#mesh, this.#mesh.geometry]) part.dispose();
  }
}
