// Where three.js draws a character's mesh, as the judge of clips and of Marrow's own players.
import { AnimationMixer, Box3, LoopOnce, Quaternion, Vector3 } from "three";

import { load } from "./gltf-playback.mjs";

export const DEGREES = 180 / Math.PI;

/** A function that poses `root` at a time in an `AnimationClip`. */
export function seeker(root, animation, afterwards) {
  const mixer = new AnimationMixer(root);
  const action = mixer.clipAction(animation).setLoop(LoopOnce).play();
  action.clampWhenFinished = true;
  return (seconds) => {
    action.reset();
    mixer.setTime(seconds);
    afterwards?.();
    root.updateMatrixWorld(true);
    return root;
  };
}

/** The same for a file's last animation. */
export async function fileSeeker(bytes) {
  const { scene, animations } = await load(bytes);
  return seeker(scene, animations.at(-1));
}

/** Of the skinned meshes, morphed and in the world. */
export function drawnVertices(root) {
  const point = new Vector3();
  return root
    .getObjectsByProperty("isSkinnedMesh", true)
    .flatMap((mesh) =>
      Array.from({ length: mesh.geometry.attributes.position.count }, (_, vertex) => [
        ...mesh.getVertexPosition(vertex, point).applyMatrix4(mesh.matrixWorld),
      ]).flat(),
    );
}

export const drawnBox = (root) => new Box3().setFromArray(drawnVertices(root));

export const placeOf = (root, name) => root.getObjectByName(name).getWorldPosition(new Vector3());

/** The largest angle between the world rotations of the bones that `pattern` names in two copies. */
export function worstTurn(a, b, pattern) {
  const turnOf = (bone) => bone.getWorldQuaternion(new Quaternion()).normalize();
  const [own, theirs] = [a, b].map((root) => root.getObjectsByProperty("isBone", true));
  const angles = own.flatMap((bone, at) =>
    pattern.test(bone.name) ? turnOf(bone).angleTo(turnOf(theirs[at])) * DEGREES : [],
  );
  return angles.length > 0 ? Math.max(...angles) : NaN;
}
