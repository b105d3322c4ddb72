// What the Khronos validator, three.js and three-vrm make of a file.
import assert from "node:assert/strict";

import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import {
  createVRMAnimationHumanoidTracks,
  VRMAnimationLoaderPlugin,
} from "@pixiv/three-vrm-animation";
import { validateBytes } from "gltf-validator";
import * as marrow from "marrow-motion";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { AnimationClip, AnimationMixer, LoopOnce, Matrix4, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

export async function validatorErrors(bytes) {
  const { issues } = await validateBytes(new Uint8Array(bytes), { maxIssues: 0 });
  return issues.messages.filter((m) => m.severity === 0).map((m) => `${m.code} ${m.pointer}`);
}

export async function assertNoNewErrors(output, input) {
  const old = input ? await validatorErrors(input) : [];
  assert.deepEqual(
    (await validatorErrors(output)).filter((error) => !old.includes(error)),
    [],
  );
}

/** Node cannot decode images, so textures load blank. */
export function load(bytes, { vrm = false } = {}) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  loader.register(() => ({ name: "blank", loadTexture: async () => new Texture() }));
  if (vrm) loader.register((parser) => new VRMLoaderPlugin(parser));
  loader.register((parser) => new VRMAnimationLoaderPlugin(parser));
  return loader.parseAsync(new Uint8Array(bytes).buffer, "");
}

/** frames × objects × 3. */
function play(scene, animation, objects, { frameCount, frameTime }, afterUpdate) {
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(animation).setLoop(LoopOnce).play();
  action.clampWhenFinished = true;
  const positions = [];
  for (let frame = 0; frame < frameCount; frame++) {
    mixer.update(frame && frameTime);
    afterUpdate?.();
    for (const object of objects) positions.push(...object.getWorldPosition(new Vector3()));
  }
  return positions;
}

/** Where three.js puts these nodes in each frame of the file's last animation. */
export async function playedNodes(bytes, nodes, timing) {
  const { scene, animations, parser } = await load(bytes);
  const objects = await parser.getDependencies("node");
  return play(
    scene,
    animations.at(-1),
    Array.from(nodes, (node) => objects[node]),
    timing,
  );
}

export const LIMB_ROLES = ["left", "right"].flatMap((side) =>
  ["UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"].map((part) => side + part),
);

/** Where three-vrm puts a VRM's LIMB_ROLES in each frame of a VRMA. */
export async function playedVrma(vrmaBytes, vrmBytes, timing) {
  const { scene, humanoid, meta } = (await load(vrmBytes, { vrm: true })).userData.vrm;
  // three-vrm binds tracks by name, and an avatar's nodes need not have any.
  for (const [role, { node }] of Object.entries(humanoid.normalizedHumanBones)) node.name = role;
  const [animation] = (await load(vrmaBytes)).userData.vrmAnimations;
  const { translation, rotation } = createVRMAnimationHumanoidTracks(
    animation,
    humanoid,
    meta.metaVersion,
  );
  const clip = new AnimationClip("", animation.duration, [
    ...translation.values(),
    ...rotation.values(),
  ]);
  const bones = LIMB_ROLES.map((role) => humanoid.getRawBoneNode(role));
  return play(scene, clip, bones, timing, () => humanoid.update());
}

/** frames × joints × 3 in metres, +Y up. */
export function worldPositions(clip, joints = [...clip.parents.keys()], options = {}) {
  const toWorld = new Matrix4().fromArray(marrow.analyseClip(clip, options).toWorld);
  const all = marrow.jointPositions(clip);
  return Array.from({ length: clip.frameCount }, (_, frame) =>
    joints.flatMap((joint) => [
      ...new Vector3()
        .fromArray(all, (frame * clip.parents.length + joint) * 3)
        .applyMatrix4(toWorld),
    ]),
  ).flat();
}

export function limbPositions(clip, options) {
  const { boneMap } = marrow.analyseClip(clip).humanoid;
  return worldPositions(
    clip,
    LIMB_ROLES.map((role) => boneMap[role]),
    options,
  );
}

/** The mean degrees between two plays of LIMB_ROLES, after the one turn about Y that fits best. */
export function limbDegrees(played, expected) {
  const directions = (positions) =>
    Array.from({ length: positions.length / 3 }, (_, at) => at)
      .filter((at) => at % 3 < 2)
      .map((at) =>
        new Vector3()
          .fromArray(positions, at * 3 + 3)
          .sub(new Vector3().fromArray(positions, at * 3))
          .normalize(),
      );
  const [from, to] = [directions(played), directions(expected)];
  assert.equal(from.length, to.length);
  const sum = (term) => from.reduce((total, a, at) => total + term(a, to[at]), 0);
  const yaw = Math.atan2(
    sum((a, b) => a.z * b.x - a.x * b.z),
    sum((a, b) => a.x * b.x + a.z * b.z),
  );
  const up = new Vector3(0, 1, 0);
  return (
    (sum((a, b) => a.clone().applyAxisAngle(up, yaw).angleTo(b)) / from.length) * (180 / Math.PI)
  );
}
