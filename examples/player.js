import { Player } from "marrow-motion/three";
import { AnimationClip, Euler, Quaternion, QuaternionKeyframeTrack } from "three";

export const caption = "A walk with root motion, a wave on the right arm and an additive nod.";

/** A track that swings a bone through Euler angles, one key every `step` seconds. */
function swing(bone, step, ...angles) {
  const times = angles.map((_, key) => key * step);
  const values = angles.flatMap((xyz) =>
    new Quaternion().setFromEuler(new Euler(...xyz)).toArray(),
  );
  return new QuaternionKeyframeTrack(`mixamorig:${bone}.quaternion`, times, values);
}

export function start({ scene, look, walk, newCharacter }) {
  const character = newCharacter();
  scene.add(character);
  const wave = new AnimationClip("wave", -1, [
    swing("RightArm", 0.4, [0, 0, -0.3]),
    swing("RightForeArm", 0.4, [0, 0, -0.8], [0, 0, -1.6]),
  ]);
  const nod = new AnimationClip("nod", -1, [swing("Head", 0.6, [0, 0, 0], [0.4, 0, 0])]);

  const player = new Player(character);
  player.play(walk, { rootMotion: "travel" });
  player.addLayer({ mask: ["mixamorig:RightArm"] }).play(wave, { loop: "ping-pong", fade: 0.5 });
  player.addLayer({ additive: true }).play(nod, { loop: "ping-pong" });

  function update(seconds) {
    player.update(seconds);
    if (character.position.z > 8) character.position.z = -8;
    const { x, z } = character.position;
    look([x + 2, 1.6, z + 4], [x, 1, z]);
  }
  return { update, character, wave, nod };
}
