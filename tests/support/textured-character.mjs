import { encodePng } from "marrow-motion/render";
import { mannequin } from "marrow-motion/tools";

const SIDE = 256;

/** The mannequin with a repeating map, vertex colours and a morph that widens it. */
export function texturedMannequin({ hasHoles = false } = {}) {
  const character = mannequin();
  const { positions, faces } = character.mesh;
  const count = positions.length / 3;
  const data = new Uint8Array(SIDE * SIDE * 4);
  for (let at = 0; at < SIDE * SIDE; at++) {
    const [x, y] = [at % SIDE, Math.floor(at / SIDE)];
    const isHole = hasHoles && Math.hypot(x - 128, y - 128) < 60;
    data.set([x, ((x >> 5) + (y >> 5)) % 2 ? 200 : 90, 255 - y, isHole ? 0 : 255], at * 4);
  }
  const each = (width, value) =>
    new Float32Array(count * width).map((_, at) =>
      value(at % width, positions.subarray(Math.floor(at / width) * 3)),
    );
  const colourMap = encodePng({ width: SIDE, height: SIDE, channels: 4, data });
  return {
    ...character,
    mesh: {
      ...character.mesh,
      uvs: each(2, (axis, [x, y, z]) => (axis === 0 ? x + z : -y) * 2.5),
      colours: each(3, (channel, [, y]) => (channel === 1 ? 1 - y / 4 : 1)),
    },
    materials: [{ name: "cloth", colour: [1, 0.9, 0.8, 1], colourMap, isMapTranslucent: hasHoles }],
    faceMaterials: new Uint32Array(faces.length / 3),
    morphs: [
      {
        part: 0,
        name: "wide",
        restWeight: 0,
        vertices: new Uint32Array(character.parts[0].vertexCount).map((_, vertex) => vertex),
        offsets: each(3, (axis, [x]) => (axis === 0 ? x / 2 : 0)).slice(
          0,
          character.parts[0].vertexCount * 3,
        ),
      },
    ],
  };
}
