// Other producers' skeletons, made from a clip so that the right motion is known.
import { Quaternion, Vector3 } from "three";

const rotationAt = (clip, f, j) =>
  new Quaternion().fromArray(clip.rotations, (f * clip.parents.length + j) * 4);

/**
 * The same motion on a skeleton that rests differently: `turnOf(j)` is how each joint's bones are
 * turned in the new rest pose.
 */
export function withRestPose(clip, turnOf) {
  const result = structuredClone(clip);
  const turns = Array.from(clip.parents, (_, j) => turnOf(j));
  const turnOffsets = (offsets, parents) =>
    parents.forEach((parent, i) => {
      if (parent >= 0)
        new Vector3()
          .fromArray(offsets, i * 3)
          .applyQuaternion(turns[parent])
          .toArray(offsets, i * 3);
    });
  turnOffsets(result.offsets, clip.parents);
  turnOffsets(result.endSiteOffsets, clip.endSiteParents);
  for (let f = 0; f < clip.frameCount; f++) {
    clip.parents.forEach((parent, j) => {
      const local = rotationAt(clip, f, j).multiply(turns[j].clone().invert());
      if (parent >= 0) local.premultiply(turns[parent]);
      local.toArray(result.rotations, (f * clip.parents.length + j) * 4);
    });
  }
  return result;
}

/** Every length times `scale`, and the whole motion turned by `turn` and then moved by `shift`. */
export function inOtherSpace(clip, { scale = 1, turn = new Quaternion(), shift = new Vector3() }) {
  const result = structuredClone(clip);
  for (const key of ["offsets", "endSiteOffsets"])
    result[key] = clip[key].map((value) => value * scale);
  for (let f = 0; f < clip.frameCount; f++) {
    new Vector3()
      .fromArray(clip.translations, f * 3)
      .multiplyScalar(scale)
      .applyQuaternion(turn)
      .add(shift)
      .toArray(result.translations, f * 3);
    rotationAt(clip, f, 0)
      .premultiply(turn)
      .toArray(result.rotations, f * clip.parents.length * 4);
  }
  return result;
}

/** A target from rows of `[name, parent's name, x, y, z]`, with positions in the world. */
export function targetFromRows(rows) {
  const boneNames = rows.map(([name]) => name);
  const boneParents = rows.map(([, parent]) => boneNames.indexOf(parent));
  const restMatrices = rows.flatMap(([, , ...place], i) => {
    const from = rows[boneParents[i]]?.slice(2) ?? [0, 0, 0];
    return [
      1,
      0,
      0,
      0,
      0,
      1,
      0,
      0,
      0,
      0,
      1,
      0,
      ...place.map((value, axis) => value - from[axis]),
      1,
    ];
  });
  return { boneNames, boneParents, restMatrices };
}

/** Rows for both sides from those of the left, whose names end in ".L". */
export function mirrored(rows) {
  const right = ([name, parent, x, y, z]) => [
    name.replace(".L", ".R"),
    parent.replace(".L", ".R"),
    -x,
    y,
    z,
  ];
  return [...rows, ...rows.map(right)];
}
