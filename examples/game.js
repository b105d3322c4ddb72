import { Crowd, Player } from "marrow-motion/three";
import { Color, Matrix4, PlaneGeometry, Vector3 } from "three";

import { gameClips } from "./game-clips.js";

export const caption =
  "Arrows run and turn, space jumps and W waves. Add &webgpu to the address for WebGPU.";

const FIELD_METRES = 60;
const TURN_RADIANS_PER_SECOND = 2.2;

export const heightAt = (x, z) =>
  0.7 * Math.sin(x / 3.2) * Math.cos(z / 4.1) + 0.2 * Math.sin(z / 1.7);

function raiseHills(floor) {
  floor.geometry = new PlaneGeometry(2 * FIELD_METRES, 2 * FIELD_METRES, 360, 360).rotateX(
    -Math.PI / 2,
  );
  const { position } = floor.geometry.attributes;
  for (let i = 0; i < position.count; i++)
    position.setY(i, heightAt(position.getX(i), position.getZ(i)));
  floor.geometry.computeVertexNormals();
  floor.material.color.set(0x8fa878);
}

function townsfolk(character, { idle, walk, run, wave }, size) {
  const crowd = new Crowd(character, 0);
  const place = new Matrix4();
  for (let i = 0; i < size; i++) {
    const [angle, distance] = [i * 2.4, 3 + (FIELD_METRES / 2 - 3) * Math.sqrt(i / size)];
    place.makeRotationY(i).setPosition(distance * Math.cos(angle), 0, distance * Math.sin(angle));
    const member = crowd.add(place);
    member.blend([idle, walk, run], { time: i * 0.37 }).speed = (i % 4) * 0.6;
    if (i % 8 === 0) member.addLayer({ mask: ["rightUpperArm"] }).play(wave, { time: i });
    crowd.setColorAt(member, new Color().setHSL(i * 0.173, 0.55, 0.6));
  }
  function update(seconds, camera) {
    for (let i = 0; i < size; i++) {
      const { 12: x, 14: z } = crowd.getMatrixAt(i, place).elements;
      // Whoever walks off one side comes back on the other.
      const back = Math.hypot(x, z) > FIELD_METRES / 2 ? -0.99 : 1;
      crowd.setMatrixAt(i, place.setPosition(x * back, heightAt(x * back, z * back), z * back));
    }
    crowd.update(seconds, camera);
  }
  return { crowd, update };
}

export function start({ scene, camera, sun, floor, newCharacter }, size = 400) {
  raiseHills(floor);
  const clips = gameClips(newCharacter());
  const town = townsfolk(newCharacter(), clips, size);
  const hero = newCharacter();
  scene.add(hero, town.crowd.object, sun.target);

  const player = new Player(hero, { direct: true });
  const move = player.blend([clips.idle, clips.walk, clips.run]);
  const arm = player.addLayer({ mask: ["rightUpperArm"] });
  const score = { steps: 0 };
  move.ease = 0.4;
  player.groundFeet(heightAt);
  player.on("footstep", () => score.steps++);

  async function wave() {
    player.lookAt(camera, { fade: 0.3 });
    await arm.playOnce(clips.wave, { fade: 0.25 });
    player.lookAt(null, { fade: 0.3 });
  }

  const held = new Set();
  addEventListener("keyup", ({ code }) => held.delete(code));
  addEventListener("keydown", ({ code }) => {
    held.add(code);
    if (code === "Space") player.playOnce(move.speed > 0 ? clips.leap : clips.hop, { fade: 0.1 });
    if (code === "KeyW") wave();
  });

  const view = new Vector3(3, 1.9, -4.5);
  const [goal, focus] = [new Vector3(), new Vector3()];
  camera.position.copy(view);
  function update(seconds) {
    const steering = held.has("ArrowLeft") - held.has("ArrowRight");
    move.speed = held.has("ArrowUp") ? 3.6 : steering === 0 ? 0 : 1;
    hero.rotation.y += steering * TURN_RADIANS_PER_SECOND * seconds;
    player.update(seconds);

    goal.copy(view).applyQuaternion(hero.quaternion).add(hero.position);
    camera.position.lerp(goal, 1 - Math.exp(-4 * seconds));
    camera.lookAt(focus.copy(hero.position).setY(hero.position.y + 1));
    sun.position.set(8, 14, 10).add(sun.target.position.copy(hero.position));
    town.update(seconds, camera);
  }
  return { update, hero, player, score, crowd: town.crowd };
}
