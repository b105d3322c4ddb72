import { AnimatedBounds, Player } from "marrow-motion/three";
import * as THREE from "three";

export const caption = "The box follows the pose. Point at the walker to cast a ray.";

export function start({ scene, camera, look, walk, newCharacter }) {
  const character = newCharacter();
  const player = new Player(character);
  player.play(walk);
  const bounds = new AnimatedBounds(character);

  const box = new THREE.Box3();
  const marker = new THREE.Mesh(
    new THREE.SphereGeometry(0.04),
    new THREE.MeshBasicMaterial({ color: 0xe0301e }),
  );
  scene.add(character, new THREE.Box3Helper(box, 0x1040c0), marker);
  look([6, 2, 6.5], [0, 0.9, 3]);

  const pointer = new THREE.Vector2();
  const raycaster = new THREE.Raycaster();
  addEventListener("pointermove", ({ clientX, clientY }) => {
    pointer.set((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
  });

  function update(seconds) {
    player.update(seconds);
    character.updateMatrixWorld();
    box.setFromObject(character);
    camera.updateMatrixWorld();
    raycaster.setFromCamera(pointer, camera);
    const [hit] = raycaster.intersectObject(character);
    marker.visible = hit !== undefined;
    if (hit) marker.position.copy(hit.point);
  }
  return { update, character, bounds, box, marker, raycaster };
}
