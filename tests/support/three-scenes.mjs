// Characters and clips for comparing marrow-motion/three with three.js.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { seededRandom } from "./assertions.mjs";
import { readShared } from "./environment.mjs";

export const SHARED_CHARACTERS = [
  "quaternius-male.glb",
  "cesium-man.gltf",
  "vrm0-cryptovoxels.vrm",
  "vrm1-human-male.vrm",
];

/** Without textures, which need a browser. */
export function parseGltf(data) {
  globalThis.ProgressEvent ??= class extends Event {};
  return new GLTFLoader()
    .register(() => ({ name: "no textures", loadTexture: () => Promise.resolve(null) }))
    .parseAsync(data, "");
}

export const loadSharedCharacter = (file) =>
  parseGltf(new Uint8Array(readShared("characters", file)).buffer);

export function nodesOf(root) {
  const nodes = [];
  root.traverse((node) => nodes.push(node));
  return nodes;
}

/** Without the twins that FBXLoader nests inside bones for a second mesh. */
export const bonesOf = (root) =>
  nodesOf(root).filter((node) => node.isBone && !(node.name && node.parent?.name === node.name));

export function worldMatrices(root) {
  root.updateMatrixWorld(true);
  return nodesOf(root).flatMap((node) => node.matrixWorld.elements);
}

/** Sways every bone about its rest pose, and moves the first. Tracks are named by `pathOf`. */
export function swayClip(root, seed, { keys = 31, step = 1 / 30, pathOf = (b) => b.name } = {}) {
  const random = seededRandom(seed);
  const times = Array.from({ length: keys }, (_, key) => key * step);
  const bones = bonesOf(root);
  const tracks = bones.map((bone) => {
    const axis = new THREE.Vector3(random() - 0.5, random() - 0.5, random() - 0.5).normalize();
    const phase = random() * 6;
    const turn = (time) =>
      new THREE.Quaternion().setFromAxisAngle(axis, 0.5 * Math.sin(time * 5 + phase));
    const values = times.flatMap((time) => turn(time).premultiply(bone.quaternion).toArray());
    return new THREE.QuaternionKeyframeTrack(`${pathOf(bone)}.quaternion`, times, values);
  });
  const { x, y, z } = bones[0].position;
  const reach = bones[0].position.length() || 1;
  const path = times.flatMap((time) => [x + reach * Math.sin(time + seed), y, z + reach * time]);
  tracks.push(new THREE.VectorKeyframeTrack(`${pathOf(bones[0])}.position`, times, path));
  return new THREE.AnimationClip(`sway ${seed}`, -1, tracks);
}

export function mixerPlaying(root, clip) {
  const mixer = new THREE.AnimationMixer(root);
  mixer.clipAction(clip).play();
  return mixer;
}

/** Skins a vertex from the bone texture, as the shader does. */
function crowdVertex(mesh, member, vertex) {
  const { position, skinIndex, skinWeight, marrowFirstBone } = mesh.geometry.attributes;
  const sum = new THREE.Vector3();
  for (let k = 0; k < 4; k++) {
    const bone = marrowFirstBone.getX(member) + skinIndex.getComponent(vertex, k);
    const matrix = new THREE.Matrix4().fromArray(mesh.skeleton.boneTexture.image.data, bone * 16);
    const point = new THREE.Vector3().fromBufferAttribute(position, vertex).applyMatrix4(matrix);
    sum.addScaledVector(point, skinWeight.getComponent(vertex, k));
  }
  return sum;
}

/** How far a crowd's member is from a character that three.js posed, over some of its vertices. */
export function distanceFromMember(crowd, member, character, samples = 200) {
  character.updateMatrixWorld(true);
  const meshes = nodesOf(character).filter((node) => node.isMesh);
  let worst = 0;
  meshes.forEach((mesh, m) => {
    const { count } = mesh.geometry.attributes.position;
    for (let vertex = 0; vertex < count; vertex += Math.ceil(count / samples)) {
      const expected = mesh.localToWorld(mesh.getVertexPosition(vertex, new THREE.Vector3()));
      worst = Math.max(
        worst,
        crowdVertex(crowd.object.children[m], member, vertex).distanceTo(expected),
      );
    }
  });
  return worst;
}
