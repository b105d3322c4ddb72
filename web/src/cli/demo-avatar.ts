// An avatar for the demo, made from the mannequin, so that the walk has another body to fit.
import type { Character } from "marrow-motion";
import { mannequin } from "marrow-motion/tools";

const [HIPS, NECK, SHOULDER] = [0.9, 1.52, 0.22];
const [LEGS, TRUNK, HEAD, ARMS] = [0.6, 0.85, 1.7, 0.6];

function reshaped([x, y, z]: Float32Array | number[]): number[] {
  const height =
    Math.min(y, HIPS) * LEGS +
    Math.max(0, Math.min(y, NECK) - HIPS) * TRUNK +
    Math.max(0, y - NECK) * HEAD;
  const girth = 1.15 + (HEAD - 1.15) * Math.max(0, Math.min(1, (y - NECK) / 0.06));
  const reach = Math.sign(x) * Math.max(0, Math.abs(x) - SHOULDER);
  return [(x - reach * (1 - ARMS)) * girth, height, z * girth];
}

/** Short in the limbs and large in the head. The mannequin's bones are unturned, and in units of `rootScale`. */
export function stoutAvatar(): Character {
  const avatar = mannequin();
  const { boneParents, restMatrices, bindInverses, mesh, rootScale } = avatar;
  const places: number[][] = [];
  boneParents.forEach((parent, bone) => {
    const at = bone * 16 + 12;
    const place = reshaped([0, 1, 2].map((axis) => -bindInverses[at + axis] * rootScale)).map(
      (metres) => metres / rootScale,
    );
    restMatrices.set(
      place.map((value, axis) => value - (places[parent]?.[axis] ?? 0)),
      at,
    );
    bindInverses.set(
      place.map((value) => -value),
      at,
    );
    places.push(place);
  });
  const { positions } = mesh;
  for (let at = 0; at < positions.length; at += 3)
    positions.set(reshaped(positions.subarray(at, at + 3)), at);
  return avatar;
}
