// A made-up person, and the landmarks that MediaPipe would give of them.
import { Object3D, Vector3 } from "three";

export const PERFORMANCE_SECONDS = 12;

const SIDES = { left: 1, right: -1 };
const FINGERS = ["thumb", "index", "middle", "ring", "pinky"];
const both = (...parts) => parts.flatMap((part) => [`left_${part}`, `right_${part}`]);

/** MediaPipe's 33, in its order. */
export const POSE_NAMES = [
  "nose",
  ...["left", "right"].flatMap((side) =>
    ["eye_inner", "eye", "eye_outer"].map((part) => `${side}_${part}`),
  ),
  ...both("ear"),
  ...["mouth_left", "mouth_right"],
  ...both(
    "shoulder",
    "elbow",
    "wrist",
    "pinky",
    "index",
    "thumb",
    "hip",
    "knee",
    "ankle",
    "heel",
    "foot_index",
  ),
];
const handNames = (side) => [
  `${side}_wrist`,
  ...FINGERS.flatMap((finger) => [1, 2, 3, 4].map((i) => `${side}_${finger}${i}`)),
];

const nodes = { hips: new Object3D() };
function add(name, parent, x, y, z) {
  nodes[name] = new Object3D();
  nodes[name].position.set(x, y, z);
  nodes[parent].add(nodes[name]);
}

// Standing with the arms down and the thumbs forward, facing +Z.
add("chest", "hips", 0, 0.15, 0);
add("head", "chest", 0, 0.42, 0);
add("nose", "head", 0, 0.057, 0.11);
for (const [side, x] of Object.entries(SIDES)) {
  const own = (name, parent, across, ...rest) =>
    add(`${side}_${name}`, nodes[parent] ? parent : `${side}_${parent}`, x * across, ...rest);
  for (const [i, part] of ["eye_inner", "eye", "eye_outer"].entries())
    own(part, "head", 0.02 + 0.012 * i, 0.095, 0.085);
  add(`mouth_${side}`, "head", x * 0.025, 0.02, 0.09);
  own("ear", "head", 0.075, 0.08, 0);
  own("shoulder", "chest", 0.17, 0.35, 0);
  own("elbow", "shoulder", 0, -0.28, 0);
  own("wrist", "elbow", 0, -0.25, 0);
  for (const [i, finger] of FINGERS.entries()) {
    own(`${finger}1`, "wrist", 0, i === 0 ? -0.03 : -0.09, i === 0 ? 0.025 : 0.044 - 0.022 * i);
    for (const k of [2, 3, 4]) own(finger + k, finger + (k - 1), 0, -0.027, i === 0 ? 0.018 : 0);
  }
  for (const finger of ["pinky", "index"]) own(finger, `${finger}1`, 0, 0, 0);
  own("thumb", "thumb3", 0, 0, 0);
  own("hip", "hips", 0.11, 0, 0);
  own("knee", "hip", 0, -0.42, 0);
  own("ankle", "knee", 0, -0.41, 0);
  own("heel", "ankle", 0, -0.06, -0.05);
  own("foot_index", "ankle", 0, -0.06, 0.15);
}

/** 1 between two times, eased in and out. */
function during(time, from, to) {
  const share = Math.min(Math.max(Math.min(time - from, to - time) / 0.5, 0), 1);
  return share * share * (3 - 2 * share);
}

/** They wave, squat, box, and open and close their hands. Metres from the hips, with +Y up. */
export function personAt(seconds) {
  const time = seconds % PERFORMANCE_SECONDS;
  const [wave, box, show] = [during(time, 0.2, 3), during(time, 6, 9), during(time, 9, 12)];
  const squat = during(time, 3, 6) * (0.6 + 0.4 * Math.sin(4 * time));
  nodes.hips.rotation.set(0.35 * squat, 0, 0);
  nodes.chest.rotation.set(0.15 * squat, 0.3 * box * Math.sin(9 * time), -0.08 * wave);
  nodes.head.rotation.set(-0.4 * squat, 0.5 * show * Math.sin(2 * time), 0.15 * wave);
  for (const [side, x] of Object.entries(SIDES)) {
    const turn = (name, ...angles) => nodes[`${side}_${name}`].rotation.set(...angles, "ZXY");
    const waving = side === "right" ? wave : 0;
    const punch = Math.max(0, -x * Math.sin(9 * time));
    turn(
      "shoulder",
      -1.6 * squat - box * (0.6 + 0.9 * punch) - 0.3 * show,
      x * 1.5 * waving,
      x * (0.15 + 1.3 * waving + 0.2 * show),
    );
    turn(
      "elbow",
      -0.2 - waving * (1.3 + 0.5 * Math.sin(10 * time)) - box * (1.9 - 1.8 * punch) - 1.7 * show,
      0,
      0,
    );
    turn("wrist", 0, -x * 1.3 * (waving + show), 0);
    turn("hip", -1.5 * squat, 0, x * 0.05);
    turn("knee", 1.7 * squat, 0, 0);
    turn("ankle", -0.55 * squat, 0, -x * 0.05);
    const curl = 0.15 + 1.1 * Math.max(box, show * Math.max(0, Math.sin(5 * time)));
    for (const finger of FINGERS)
      for (const k of [1, 2, 3]) turn(finger + k, 0, 0, -x * curl * (finger === "thumb" ? 0.4 : 1));
  }
  nodes.hips.updateMatrixWorld(true);
  return Object.fromEntries(
    Object.entries(nodes).map(([name, node]) => [
      name,
      new Vector3().setFromMatrixPosition(node.matrixWorld),
    ]),
  );
}

/** A pose tracker's and a hand tracker's `worldLandmarks`: y is down, and z away from the camera. */
export function landmarksOf(person, { noise = 0, random = Math.random, seesLegs = true } = {}) {
  const seen = (name, origin, error, visibility) => {
    const [x, y, z] = person[name]
      .clone()
      .sub(origin)
      .toArray()
      .map((value) => value + error * (random() + random() + random() - 1.5) * 2);
    return { x, y: -y, z: -z, visibility };
  };
  const isInView = (name) => seesLegs || !/knee|ankle|heel|foot/.test(name);
  const hand = (side) =>
    handNames(side).map((name) => seen(name, person[`${side}_middle1`], noise / 8, 0));
  return {
    pose: POSE_NAMES.map((name) => seen(name, person.hips, noise, isInView(name) ? 0.99 : 0.02)),
    leftHand: hand("left"),
    rightHand: hand("right"),
  };
}
