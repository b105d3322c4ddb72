import { Crowd } from "marrow-motion/three";
import { Color, Matrix4 } from "three";

export const caption = "Each walker has its own time, speed, colour and place. All are one draw.";

export function start({ scene, look, walk, newCharacter }, size = 100) {
  const crowd = new Crowd(newCharacter(), size);
  scene.add(crowd.object);
  const radius = Math.sqrt(size) * 0.7;
  look([0, radius + 1, radius * 2 + 5], [0, 0.5, 0]);

  const place = new Matrix4();
  crowd.members.forEach((member, i) => {
    member.play(walk, { time: i * 0.37, speed: 0.8 + (i % 5) * 0.1, rootMotion: "travel" });
    const [angle, distance] = [i * 2.4, radius * Math.sqrt(i / size)];
    place.makeRotationY(i).setPosition(distance * Math.cos(angle), 0, distance * Math.sin(angle));
    crowd.setMatrixAt(i, place);
    crowd.setColorAt(i, new Color().setHSL(i * 0.618, 0.6, 0.6));
  });

  function update(seconds) {
    crowd.update(seconds);
    for (let i = 0; i < size; i++) {
      // Whoever walks off one side comes back on the other.
      const { 12: x, 14: z } = crowd.getMatrixAt(i, place).elements;
      if (Math.hypot(x, z) > radius + 1)
        crowd.setMatrixAt(i, place.setPosition(-0.98 * x, 0, -0.98 * z));
    }
  }
  return { update, crowd };
}
