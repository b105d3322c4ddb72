import { clipFromThree, clipToThree, Player } from "marrow-motion/three";
import { AnimationMixer } from "three";

export const caption = "Left: a BVH file on three.js's mixer. Right: that clip, converted back.";

export function start({ scene, look, walk, newCharacter }) {
  const [left, right] = [newCharacter(), newCharacter()];
  left.position.x = -0.7;
  right.position.x = 0.7;
  scene.add(left, right);
  look([0, 2.2, 9.5], [0, 0.8, 3]);

  const animationClip = clipToThree(walk, { root: left, name: "walk" });
  const mixer = new AnimationMixer(left);
  mixer.clipAction(animationClip).play();

  const player = new Player(right);
  player.play(clipFromThree(animationClip, right));

  function update(seconds) {
    mixer.update(seconds);
    player.update(seconds);
  }
  return { update, left, right };
}
