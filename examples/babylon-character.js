// A Babylon.js skeleton, driven by Marrow's Animator.
import { Bone } from "@babylonjs/core/Bones/bone.js";
import { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { Animator } from "marrow-motion/play";

/** The scene must be right-handed, and the character have four influences for each vertex. */
export function addCharacter(scene, character) {
  const { boneNames, boneParents, restMatrices, rootScale, mesh: shape } = character;
  const skeleton = new Skeleton("skeleton", "skeleton", scene);
  const bones = [];
  boneNames.forEach((name, i) => {
    bones.push(
      new Bone(name, skeleton, bones[boneParents[i]], Matrix.FromArray(restMatrices, i * 16)),
    );
  });

  const mesh = Object.assign(new Mesh("body", scene), { skeleton, alwaysSelectAsActiveMesh: true });
  Object.assign(new VertexData(), {
    // The mesh is in metres, and the bones are in the rig's own units.
    positions: shape.positions.map((value) => value / rootScale),
    normals: shape.normals,
    indices: shape.faces,
    matricesIndices: Float32Array.from(shape.skinIndices),
    matricesWeights: shape.skinWeights,
  }).applyToMesh(mesh);
  mesh.sideOrientation = 1; // counter-clockwise
  mesh.scaling.setAll(rootScale);

  const animator = new Animator(character);
  const pose = animator.pose();
  const placement = animator.getPlacement();
  function update(seconds) {
    animator.update(seconds);
    animator.pose(pose);
    bones.forEach((bone, i) => {
      bone.position = bone.position.fromArray(pose.translations, i * 3);
      bone.rotationQuaternion = bone.rotationQuaternion.fromArray(pose.rotations, i * 4);
      bone.scaling = bone.scaling.fromArray(pose.scales, i * 3);
    });
    mesh.position.fromArray(animator.getPlacement(placement), 12);
  }
  return { animator, mesh, update };
}
