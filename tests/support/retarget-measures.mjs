// What a retargeted motion is judged by, measured from joint positions with three.js's maths.
import { clipToTake, cskel27, jointPositions, readBvh, retarget } from "marrow-motion";
import { Matrix4, Quaternion, Vector3 } from "three";

import { readShared } from "./environment.mjs";

const DEGREES = 180 / Math.PI;
export const SIDES = ["left", "right"];
const LIMBS = SIDES.flatMap((side) => [
  ["UpperArm", "LowerArm", "Hand"].map((part) => side + part),
  ["UpperLeg", "LowerLeg", "Foot"].map((part) => side + part),
]);
/** NaN for no values, so that a check with no frame to judge fails. */
const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;

/** The real files, each with the roles that its manifest gives. */
export function realClips() {
  return JSON.parse(readShared("bvh", "MANIFEST.json")).files.map((facts) => {
    const clip = readBvh(readShared("bvh", facts.file));
    const roles = Object.entries(facts.humanoidMap).map(([role, name]) => [
      role.replace("Forearm", "LowerArm"),
      clip.jointNames.indexOf(name),
    ]);
    return { facts, clip, roles: Object.fromEntries(roles) };
  });
}

/** The limbs of a skeleton with Mixamo's names, after `prefix`. */
export function mixamoRoles(jointNames, prefix = "") {
  const names = {
    UpperArm: "Arm",
    LowerArm: "ForeArm",
    Hand: "Hand",
    UpperLeg: "UpLeg",
    LowerLeg: "Leg",
    Foot: "Foot",
    Toes: "ToeBase",
  };
  const roles = SIDES.flatMap((side) =>
    Object.entries(names).map(([part, name]) => [
      side + part,
      jointNames.indexOf(prefix + (side === "left" ? "Left" : "Right") + name),
    ]),
  );
  return Object.fromEntries(roles);
}

export const axisOf = ([sign, name]) =>
  new Vector3().setComponent("XYZ".indexOf(name), Number(`${sign}1`));

/** The way that the rest pose faces: across its spine and the line between its hips. */
export function restFacing(clip, roles, spineAxis) {
  const place = (j) =>
    j < 0
      ? new Vector3()
      : place(clip.parents[j]).add(new Vector3().fromArray(clip.offsets, j * 3));
  const ahead = place(roles.leftUpperLeg).sub(place(roles.rightUpperLeg)).cross(axisOf(spineAxis));
  return ahead.normalize().round();
}

/** A foot's toes are its only child, unless at rest that only lengthens the shin. */
function toesOf(clip, roles, restsUpright) {
  const offset = (joint) => new Vector3().fromArray(clip.offsets, joint * 3);
  const toes = SIDES.flatMap((side) => {
    const foot = roles[`${side}Foot`];
    const children = [...clip.parents.keys()].filter((joint) => clip.parents[joint] === foot);
    const toe = children.length === 1 ? children[0] : undefined;
    const isShin = () => restsUpright && offset(toe).angleTo(offset(foot)) * DEGREES < 10;
    return toe === undefined || isShin() ? [] : [[`${side}Toes`, toe]];
  });
  return Object.fromEntries(toes);
}

/** A body in motion: `at(role, frame)` is a position, with +Y up. */
function bodyOf(positions, joints, roles, toWorld) {
  const at = (role, frame) =>
    new Vector3().fromArray(positions, (frame * joints + roles[role]) * 3).applyMatrix4(toWorld);
  const leg =
    at("leftUpperLeg", 0).distanceTo(at("leftLowerLeg", 0)) +
    at("leftLowerLeg", 0).distanceTo(at("leftFoot", 0));
  return { at, leg, roles, frames: positions.length / joints / 3 };
}

/** From stated facts and the file's own geometry, with nothing of Marrow's detection. */
export function sourceBody(
  clip,
  roles,
  { upAxis = "+Y", restSpineAxis = "+Y", restPose = "T" } = {},
) {
  const up = axisOf(upAxis);
  const restsUpright = !restPose.startsWith("degenerate");
  // Where the rest pose does not stand along the up axis, the axes turn the shortest way.
  const ahead =
    restSpineAxis === upAxis && restsUpright
      ? restFacing(clip, roles, upAxis)
      : axisOf("+Z").applyQuaternion(new Quaternion().setFromUnitVectors(axisOf("+Y"), up));
  const toWorld = new Matrix4().makeBasis(up.clone().cross(ahead), up, ahead).transpose();
  const all = { ...toesOf(clip, roles, restsUpright), ...roles };
  return { ...bodyOf(jointPositions(clip), clip.parents.length, all, toWorld), toWorld };
}

/** World matrices of a target's bones, at rest or in a frame of a retargeted clip. */
export function targetWorlds(target, result, frame) {
  const locals = Array.from(target.boneParents, (_, b) =>
    new Matrix4().fromArray(target.restMatrices, b * 16),
  );
  result?.bones.forEach((bone, j) => {
    const { rotations, translations, translatedJoints } = result.clip;
    const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
    locals[bone].decompose(position, rotation, scale);
    const track = translatedJoints.indexOf(j);
    if (track >= 0) position.fromArray(translations, (frame * translatedJoints.length + track) * 3);
    locals[bone].compose(
      position,
      rotation.fromArray(rotations, (frame * result.bones.length + j) * 4),
      scale,
    );
  });
  locals.forEach(
    (local, b) => target.boneParents[b] >= 0 && local.premultiply(locals[target.boneParents[b]]),
  );
  return locals;
}

export const positionOf = (matrix) => new Vector3().setFromMatrixPosition(matrix);

/** Retargets onto `target`, or onto cskel27 without one, and turns the result to face +Z. */
export function retargetedBody(clip, target, options) {
  if (!target) {
    const { take } = clipToTake(clip, { ...options, fps: Math.round(1 / clip.frameTime) });
    return {
      ...bodyOf(take.posedJoints, 27, mixamoRoles(cskel27().jointNames), new Matrix4()),
      restHeights: [0.0584749, 0],
    };
  }
  const result = retarget(clip, target, options);
  const roles = result.target.boneMap;
  const rest = targetWorlds(target).map(positionOf);
  const left = rest[roles.leftUpperLeg].clone().sub(rest[roles.rightUpperLeg]);
  const turn = new Matrix4().makeRotationY(
    Math.round(Math.atan2(left.z, left.x) / (Math.PI / 2)) * (Math.PI / 2),
  );
  const worlds = Array.from({ length: clip.frameCount }, (_, f) => targetWorlds(target, result, f));
  const positions = worlds.flatMap((frame) =>
    frame.flatMap((matrix) => matrix.elements.slice(12, 15)),
  );
  const restHeights = [roles.leftFoot, roles.leftToes ?? roles.leftFoot].map(
    (bone) => rest[bone].y - (target.soleHeight ?? 0),
  );
  const unposed = targetWorlds(target).map((matrix) => matrix.invert());
  /** Where a direction of the character at rest, given as if it faced +Z, has gone with a bone. */
  const carried = (role, frame, direction) =>
    direction
      .clone()
      .transformDirection(turn.clone().invert())
      .transformDirection(unposed[roles[role]])
      .transformDirection(worlds[frame][roles[role]])
      .transformDirection(turn);
  return {
    ...bodyOf(positions, rest.length, roles, turn),
    restHeights,
    carried,
  };
}

const bone = (body, from, to, frame) => body.at(to, frame).sub(body.at(from, frame)).normalize();

/** The mean angle in degrees between the bodies' bones, for the worst of the eight. */
export function worstBoneError(source, target) {
  const bones = LIMBS.flatMap(([upper, lower, end]) => [
    [upper, lower],
    [lower, end],
  ]);
  const frames = Array.from({ length: source.frames }, (_, f) => f);
  return Math.max(
    ...bones.map(([a, b]) =>
      mean(frames.map((f) => bone(source, a, b, f).angleTo(bone(target, a, b, f)) * DEGREES)),
    ),
  );
}

/** Mean degrees between the source's bend planes and the target's, and the target's own hinges. */
export function bendErrors(source, target) {
  const [planes, knees] = [[], []];
  for (const [upper, lower, end] of LIMBS) {
    for (let f = 0; f < source.frames; f++) {
      const [wanted, made] = [source, target].map((body) => [
        bone(body, upper, lower, f),
        bone(body, lower, end, f),
      ]);
      if (wanted[0].angleTo(wanted[1]) * DEGREES < 30) continue;
      const normal = wanted[0].cross(wanted[1]);
      planes.push(normal.angleTo(made[0].cross(made[1])) * DEGREES);
      if (end.endsWith("Foot") && target.carried)
        knees.push(normal.angleTo(target.carried(upper, f, new Vector3(1, 0, 0))) * DEGREES);
    }
  }
  return { plane: mean(planes), kneeHinge: mean(knees) };
}

/** Mean degrees between the headings of the feet, while the source's are near level. */
export function footHeadingError(source, target) {
  const errors = [];
  for (const side of SIDES.filter((s) => `${s}Toes` in source.roles)) {
    for (let f = 0; f < source.frames; f++) {
      const wanted = bone(source, `${side}Foot`, `${side}Toes`, f).setY(0);
      const made =
        target.carried?.(`${side}Foot`, f, new Vector3(0, 0, 1)) ??
        bone(target, `${side}Foot`, `${side}Toes`, f);
      // On a rolled foot the way to the toes depends on how steeply each skeleton drops to them.
      const level = (target.carried?.(`${side}Foot`, f, new Vector3(0, 1, 0)).y ?? 1) > 0.9;
      if (level && wanted.length() > 0.7) errors.push(wanted.angleTo(made.setY(0)) * DEGREES);
    }
  }
  return mean(errors);
}

/**
 * Over the frames in which the source's own foot is low and slow: how far each body's resting
 * joint slides, in leg lengths, and how far the target's sole is from the floor, in metres.
 */
export function plantedFeet(source, target, frameTime) {
  const result = { sourceSlide: 0, targetSlide: 0, soles: [] };
  const lag = Math.ceil(0.05 / frameTime);
  for (const side of SIDES) {
    const points = [`${side}Foot`, `${side}Toes`].filter(
      (role) => role in source.roles && role in target.roles,
    );
    const heights = Array.from({ length: source.frames }, (_, f) => source.at(points[0], f).y);
    const low = heights.toSorted((a, b) => a - b)[Math.floor(heights.length * 0.1)];
    const slide = (body, f) =>
      Math.min(
        ...points.map((p) =>
          body
            .at(p, f)
            .sub(body.at(p, f - 1))
            .setY(0)
            .length(),
        ),
      ) / body.leg;
    for (let f = lag; f < source.frames - lag; f++) {
      const speed =
        source.at(points[0], f + lag).distanceTo(source.at(points[0], f - lag)) /
        (2 * lag * frameTime);
      if (heights[f] > low + 0.04 * source.leg || speed > 0.3 * source.leg) continue;
      result.sourceSlide += slide(source, f);
      result.targetSlide += slide(target, f);
      const ankle = target.at(`${side}Foot`, f).y - target.restHeights[0];
      // A foot without a toe bone still has a front.
      const ball =
        `${side}Toes` in target.roles
          ? target.at(`${side}Toes`, f).y - target.restHeights[1]
          : ankle + 0.15 * target.leg * target.carried(`${side}Foot`, f, new Vector3(0, 0, 1)).y;
      result.soles.push(Math.abs(Math.min(ankle, ball)));
    }
  }
  return { ...result, soleGap: mean(result.soles) };
}
