import {
  BufferAttribute,
  type BufferGeometry,
  type InstancedBufferAttribute,
  InstancedMesh,
  Matrix4,
  type Mesh,
  type Skeleton,
  SkinnedMesh,
  Sphere,
  Vector3,
} from "three";

import { flatValues } from "./attributes.js";
import { FIRST_BONE } from "./crowd-shader.js";
import { isSkinned } from "./meshes.js";

/** A copy whose skin indices count in the crowd's bones. */
function crowdGeometry(source: Mesh, places: number[]): BufferGeometry {
  const geometry = source.geometry.clone();
  const { position, skinIndex, skinWeight } = geometry.attributes;
  const blank = new Float32Array(position.count * 4);
  const indices = isSkinned(source) ? flatValues(skinIndex) : blank;
  const weights = isSkinned(source) ? Float32Array.from(flatValues(skinWeight)) : blank;
  const placed = Uint16Array.from(indices, (index) => places[index]);
  geometry.setAttribute("skinIndex", new BufferAttribute(placed, 4));
  geometry.setAttribute("skinWeight", new BufferAttribute(weights, 4));
  // The bones carry the placement, so weights short of one would pull towards the origin. This also
  // gives a vertex with no weights to its first bone.
  new SkinnedMesh(geometry, source.material).normalizeSkinWeights();
  return geometry;
}

/** One of a character's meshes, drawn for every member. The renderer sees it as skinned too. */
export class CrowdMesh extends InstancedMesh {
  readonly isSkinnedMesh = true;
  readonly bindMatrix = new Matrix4();
  readonly bindMatrixInverse = new Matrix4();

  constructor(
    source: Mesh,
    places: number[],
    readonly skeleton: Skeleton,
    firstBones: InstancedBufferAttribute,
  ) {
    super(crowdGeometry(source, places), source.material, firstBones.count);
    this.geometry.setAttribute(FIRST_BONE, firstBones);
    const { name, castShadow, receiveShadow, renderOrder } = source;
    Object.assign(this, { name, castShadow, receiveShadow, renderOrder });
    this.morphTargetInfluences = source.morphTargetInfluences?.slice();
    this.morphTargetDictionary = source.morphTargetDictionary;
    // three.js knows nothing of where the members are.
    this.frustumCulled = false;
    this.boundingSphere = new Sphere(new Vector3(), Infinity);
  }

  override raycast(): void {}
}
