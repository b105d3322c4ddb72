// Where three.js puts the nodes of a file's animation, frame by frame.
import { Vector3 } from "three";

import { load } from "./gltf-playback.mjs";
import { seeker } from "./played-character.mjs";

const SHELL_METRES = 0.1;

/** `at(seconds)` poses the scene. The animation is the file's last, or the one of that name. */
export async function played(bytes, name) {
  const { scene, animations } = await load(bytes);
  const clip = name === undefined ? animations.at(-1) : animations.find((a) => a.name === name);
  const nodes = [];
  scene.traverse((node) => node !== scene && !node.isMesh && nodes.push(node));
  const at = seeker(scene, clip);
  const placeOf = (pattern) =>
    nodes.find((node) => pattern.test(node.name)).getWorldPosition(new Vector3());
  return { scene, animations, clip, nodes, at, placeOf };
}

/** Each node's place, and six points 10 cm from it that turn with it. */
export function shellPoints({ nodes }) {
  return nodes.flatMap(({ matrixWorld }) => {
    const origin = new Vector3().setFromMatrixPosition(matrixWorld);
    const axes = [0, 1, 2].map((axis) =>
      new Vector3().setFromMatrixColumn(matrixWorld, axis).setLength(SHELL_METRES),
    );
    return [
      origin,
      ...axes.flatMap((axis) => [origin.clone().add(axis), origin.clone().sub(axis)]),
    ];
  });
}

/** The furthest that those points are apart in two files with the same nodes, over all frames. */
export function worstDistance(a, b, { frameCount, frameTime }) {
  let worst = 0;
  for (let frame = 0; frame < frameCount; frame++) {
    for (const each of [a, b]) each.at(frame * frameTime);
    const theirs = shellPoints(b);
    shellPoints(a).forEach((point, i) => (worst = Math.max(worst, point.distanceTo(theirs[i]))));
  }
  return worst;
}
