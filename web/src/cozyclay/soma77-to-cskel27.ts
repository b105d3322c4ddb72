import * as check from "../core/checks.js";
import type { Take } from "../core/types.js";
import { CSKEL27_JOINTS, CSKEL27_PARENTS } from "./cskel27.js";
import { studioWasm } from "./native.js";
import { withPlainErrors } from "./plain-errors.js";

const NAME = "soma77ToCskel27Motion";

const digit = (finger: string, ...links: (number | string)[]): string[] =>
  links.map((link) => `Hand${finger}${link}`);
const leftThenRight = (parts: string[]): string[] =>
  ["Left", "Right"].flatMap((side) => parts.map((part) => side + part));

export const SOMA77_JOINTS: string[] = [
  ...["Hips", "Spine1", "Spine2", "Chest", "Neck1", "Neck2", "Head", "HeadEnd", "Jaw"],
  ...leftThenRight(["Eye"]),
  ...leftThenRight([
    ...["Shoulder", "Arm", "ForeArm", "Hand", ...digit("Thumb", 1, 2, 3, "End")],
    ...["Index", "Middle", "Ring", "Pinky"].flatMap((finger) => digit(finger, 1, 2, 3, 4, "End")),
  ]),
  ...leftThenRight(["Leg", "Shin", "Foot", "ToeBase", "ToeEnd"]),
];

// prettier-ignore
const RENAMED: Record<string, string | null> = {
  Spine: "Spine1", Spine1: "Spine2", Spine2: null, Spine3: "Chest", Neck: "Neck1",
  LeftHandEnd: null, LeftUpLeg: "LeftLeg", LeftLeg: "LeftShin",
  RightHandEnd: null, RightUpLeg: "RightLeg", RightLeg: "RightShin",
};

/** The SOMA joint that each joint copies. One with null turns with its parent. */
export const CSKEL27_FROM_SOMA77: Record<string, string | null> = Object.fromEntries(
  CSKEL27_JOINTS.map((name) => [name, name in RENAMED ? RENAMED[name] : name]),
);

export const CSKEL27_IDENTITY: number[][] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** For each cskel27 joint, the index among `jointNames` of the one whose world rotation it takes. */
export function resolveSourceIndices(jointNames: string[] = SOMA77_JOINTS): number[] {
  const wanted = CSKEL27_JOINTS.map((name) => CSKEL27_FROM_SOMA77[name]);
  const absent = wanted.filter((name) => name !== null && !jointNames.includes(name));
  if (absent.length > 0) throw new Error(`${NAME}: the joint names lack ${absent.join(", ")}.`);
  const sources: number[] = [];
  wanted.forEach((name, joint) => {
    sources.push(
      name === null ? sources[CSKEL27_PARENTS[joint] ?? 0] : jointNames.lastIndexOf(name),
    );
  });
  return sources;
}

export function soma77ToCskel27Motion(motion: {
  frames: number;
  fps: number;
  globalRotMats: ArrayLike<number>;
  posedJoints: ArrayLike<number>;
  jointNames?: string[];
}): Take {
  const { frames, fps, jointNames = SOMA77_JOINTS } = motion;
  return withPlainErrors(NAME, () => {
    const joints = check.strings(jointNames, "jointNames", jointNames?.length).length;
    const samples = check.integer(frames, "frames", 1) * joints;
    check.integer(fps, "fps", 1);
    const { rotMats, rootPos, posedJoints } = studioWasm().takeFromSoma(
      frames,
      resolveSourceIndices(jointNames),
      check.numbers(motion.globalRotMats, "globalRotMats", samples * 9),
      check.numbers(motion.posedJoints, "posedJoints", samples * 3),
    );
    return { frames, fps, rotMats, rootPos, posedJoints };
  });
}
