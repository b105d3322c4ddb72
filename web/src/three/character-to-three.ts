import {
  Bone,
  BufferAttribute,
  BufferGeometry,
  Group,
  type Material,
  Matrix4,
  MeshStandardMaterial,
  PropertyBinding,
  Skeleton,
  SkinnedMesh,
} from "three";

import { toRawCharacter } from "../core/checked.js";
import * as check from "../core/checks.js";
import type { Character } from "../core/model.js";
import { known } from "../core/options.js";

const THREE_INFLUENCES = 4;
const CLAY = 0xd9c7b4;

/**
 * A three.js group with the character's bones and one `SkinnedMesh`, scaled to metres. Bone names
 * lose their punctuation, as three.js's own loaders have it.
 */
export function characterToThree(
  character: Character,
  options: { material?: Material } = {},
): Group {
  const { boneNames, boneParents, restMatrices, bindInverses, rootScale, mesh } =
    toRawCharacter(character);
  const { material = new MeshStandardMaterial({ color: CLAY, roughness: 0.66 }) } = known(options, {
    material: 1,
  });
  check.integer(
    mesh.influences,
    "mesh.influences, for three.js,",
    THREE_INFLUENCES,
    THREE_INFLUENCES,
  );
  const root = new Group();
  root.scale.setScalar(rootScale);
  const bones: Bone[] = [];
  boneNames.forEach((name, i) => {
    const bone = new Bone();
    bone.name = PropertyBinding.sanitizeNodeName(name);
    bone.matrix
      .fromArray(restMatrices, i * 16)
      .decompose(bone.position, bone.quaternion, bone.scale);
    (bones[boneParents[i]] ?? root).add(bone);
    bones.push(bone);
  });

  const geometry = new BufferGeometry();
  geometry.setAttribute("position", new BufferAttribute(new Float32Array(mesh.positions), 3));
  geometry.setAttribute(
    "skinIndex",
    new BufferAttribute(new Uint16Array(mesh.skinIndices), THREE_INFLUENCES),
  );
  geometry.setAttribute(
    "skinWeight",
    new BufferAttribute(new Float32Array(mesh.skinWeights), THREE_INFLUENCES),
  );
  if (mesh.faces) geometry.setIndex(new BufferAttribute(new Uint32Array(mesh.faces), 1));
  if (mesh.normals)
    geometry.setAttribute("normal", new BufferAttribute(new Float32Array(mesh.normals), 3));
  else geometry.computeVertexNormals();

  const body = new SkinnedMesh(geometry, material);
  body.name = character.parts[0]?.name ?? "Body";
  // The geometry is in metres already.
  body.scale.setScalar(1 / rootScale);
  const inverses = bones.map((_, i) => new Matrix4().fromArray(bindInverses, i * 16));
  root.add(body);
  body.bind(new Skeleton(bones, inverses), new Matrix4());
  root.updateMatrixWorld(true);
  return root;
}
