import { init as initIk, LivePose } from "marrow-motion/ik";
import { Player } from "marrow-motion/three";
import { BufferGeometry, Points, PointsMaterial, Vector3 } from "three";

import { landmarksOf, PERFORMANCE_SECONDS, personAt } from "./performer.js";

export const caption =
  "Noisy landmarks in MediaPipe's form drive the character. Every other time round, the legs are out of view.";

const CAMERA_FPS = 30;

export async function start({ scene, look, newCharacter }) {
  await initIk();
  const character = newCharacter();
  const dots = new Points(
    new BufferGeometry(),
    new PointsMaterial({ color: 0xd9480f, size: 0.05 }),
  );
  dots.position.set(-1.2, 0.92, 0);
  dots.frustumCulled = false;
  scene.add(character, dots);
  look([-0.6, 1.3, 4.6], [-0.6, 0.95, 0]);

  const player = new Player(character);
  const live = new LivePose(player);
  let [time, lastFrame] = [0, -1];

  function update(seconds) {
    const frame = Math.floor((time += seconds) * CAMERA_FPS);
    if (frame !== lastFrame) {
      lastFrame = frame;
      const seesLegs = Math.floor(time / PERFORMANCE_SECONDS) % 2 === 0;
      const { pose, leftHand, rightHand } = landmarksOf(personAt(frame / CAMERA_FPS), {
        noise: 0.008,
        seesLegs,
      });
      live.update(pose, frame / CAMERA_FPS, leftHand, rightHand);
      dots.geometry.setFromPoints(
        pose.map(({ x, y, z, visibility }) => new Vector3(x, visibility > 0.5 ? -y : -9, -z)),
      );
    }
    player.update(seconds);
  }
  return { update, character };
}
