// What clean-up is judged by. The source's contacts come from its joints and its manifest alone.
import { jointPositions } from "marrow-motion";
import { Quaternion, Vector3 } from "three";

import { DEGREES, LIMB_LINES } from "./body-lines.mjs";
import { playedBody } from "./played-body.mjs";
import { axisOf } from "./retarget-measures.mjs";

const LEG_METRES = 0.87;
const STILL_METRES_PER_SECOND = 0.12;
const SIDES = ["left", "right"];
const BENDS = SIDES.flatMap((side) =>
  [
    ["UpperArm", "LowerArm", "Hand"],
    ["UpperLeg", "LowerLeg", "Foot"],
  ].map((limb) => limb.map((part) => side + part)),
);
/** A joint, how high it is on the floor at most, and the roles whose flesh is under it. */
const RESTS = SIDES.flatMap((side) =>
  [
    [`${side}Foot`, 0.11, ["Foot"]],
    [`${side}LowerLeg`, 0.08, ["UpperLeg", "LowerLeg"]],
    [`${side}Hand`, 0.06, ["LowerArm", "Hand"]],
    [`${side}UpperLeg`, 0.11, ["UpperLeg", "hips"]],
    [`${side}UpperArm`, 0.09, ["UpperArm", "hips"]],
  ].map(([joint, height, under]) => ({
    joint,
    height,
    under: under.map((part) => (part === "hips" ? part : side + part)),
    toes: `${side}Toes`,
  })),
);

const sum = (values) => values.reduce((a, b) => a + b, 0);
const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
const level = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

/** The largest value, and where it is. */
class Worst {
  value = 0;
  note(value, where) {
    if (value > this.value) Object.assign(this, { value, where });
  }
}

/** Each frame's joints by role, +Y up, with a usual person's legs, and the floor at zero. */
function sourceFrames({ clip, roles, upAxis = "+Y" }) {
  const positions = jointPositions(clip);
  const joints = Object.entries(roles)
    .map(([role, name]) => [role, clip.jointNames.indexOf(name)])
    .filter(([, joint]) => joint >= 0);
  for (const side of SIDES) {
    const foot = clip.jointNames.indexOf(roles[`${side}Foot`]);
    joints.push([`${side}Toes`, Math.max(foot, clip.parents.indexOf(foot))]);
  }
  const upright = new Quaternion().setFromUnitVectors(axisOf(upAxis), new Vector3(0, 1, 0));
  const frames = Array.from({ length: clip.frameCount }, (_, f) =>
    Object.fromEntries(
      joints.map(([role, j]) => [
        role,
        new Vector3()
          .fromArray(positions, (f * clip.parents.length + j) * 3)
          .applyQuaternion(upright),
      ]),
    ),
  );
  const { leftUpperLeg: hip, leftLowerLeg: knee, leftFoot: ankle } = frames.at(-1);
  const scale = LEG_METRES / (hip.distanceTo(knee) + knee.distanceTo(ankle));
  const lows = frames.map((at) =>
    Math.min(...RESTS.map(({ joint, height }) => at[joint].y * scale - height + 0.03)),
  );
  const floor = new Vector3(0, quantile(lows, 0.1), 0);
  for (const at of frames)
    for (const place of Object.values(at)) place.multiplyScalar(scale).sub(floor);
  return frames;
}

function measureRests(source, body, { clip, firstFrame = 0, isAirborne }) {
  const result = { gap: new Worst(), restingFrames: 0, sourceSlide: 0, slide: 0 };
  const lag = Math.ceil(0.05 / clip.frameTime);
  for (const { joint, height, under, toes } of isAirborne ? [] : RESTS) {
    const points = joint.endsWith("Foot") ? [joint, toes] : [joint];
    const step = (at, before) =>
      Math.min(...points.map((point) => level(at[point], before[point])));
    for (let f = firstFrame + lag; f < source.length - lag; f++) {
      const reach = STILL_METRES_PER_SECOND * lag * clip.frameTime;
      const isStill = [f - lag, f + lag].every(
        (other) => source[other][joint].distanceTo(source[f][joint]) < reach,
      );
      if (!isStill || source[f][joint].y > height) continue;
      result.restingFrames++;
      result.gap.note(
        Math.min(...under.map((role) => body[f].lows[role] ?? Infinity)),
        `${joint} ${f}`,
      );
      result.sourceSlide += step(source[f], source[f - 1]);
      result.slide += step(body[f].at, body[f - 1].at);
    }
  }
  return result;
}

const boneOf = (at, from, to) => at[to].clone().sub(at[from]);
const bendOf = ({ at }, [upper, lower, end]) =>
  boneOf(at, upper, lower).angleTo(boneOf(at, lower, end)) * DEGREES;

/** The sum of the third differences of the limbs' joints, `lag` frames apart. */
function jerkOf(body, lag) {
  const third = (f, role) =>
    [-1, 3, -3, 1]
      .reduce(
        (all, weight, k) => all.addScaledVector(body[f + k * lag].at[role], weight),
        new Vector3(),
      )
      .length();
  return sum(
    body
      .slice(3 * lag)
      .map((_, f) => sum(BENDS.flatMap(([, ...roles]) => roles.map((role) => third(f, role))))),
  );
}

/** Lengths are metres on a body of 1.8 m, and every frame counts. */
export async function measureContacts(target, motion, cleanup) {
  const { clip, firstFrame = 0 } = motion;
  const source = sourceFrames(motion);
  const [plain, body] = [
    await playedBody(target, clip, "none"),
    await playedBody(target, clip, cleanup),
  ];
  const lag = Math.max(1, Math.round(1 / 30 / clip.frameTime));
  const [depth, plainDepth, bendStep, wrists] = [
    new Worst(),
    new Worst(),
    new Worst(),
    new Worst(),
  ];
  const turns = LIMB_LINES.map(() => []);
  for (let f = firstFrame; f < clip.frameCount; f++) {
    for (const [role, low] of Object.entries(body[f].lows)) depth.note(-low, `${role} ${f}`);
    plainDepth.note(-Math.min(...Object.values(plain[f].lows)), f);
    for (const limb of f - lag >= firstFrame ? BENDS : []) {
      const added = (frame) => bendOf(body[frame], limb) - bendOf(plain[frame], limb);
      bendStep.note(
        Math.abs(added(f) - added(f - lag)) / (30 * lag * clip.frameTime),
        `${limb[1]} ${f}`,
      );
    }
    const [apart, made] = [source[f], body[f].at].map((at) => at.leftHand.distanceTo(at.rightHand));
    if (apart < 0.1) wrists.note(Math.abs(made - apart), f);
    // With more than the feet on the floor, or an arm in the body, the limbs have to give.
    const isDown = RESTS.some(({ joint }) => !joint.endsWith("Foot") && source[f][joint].y < 0.25);
    LIMB_LINES.forEach((line, i) => {
      if (isDown || (line[0].endsWith("Arm") && (plain[f].isArmInside || apart < 0.3))) return;
      turns[i].push(boneOf(plain[f].at, ...line).angleTo(boneOf(body[f].at, ...line)) * DEGREES);
    });
  }
  const [before, after] = [plain, body].map((each) => each.slice(firstFrame));
  const [plainInside, inside] = [before, after].map(
    (each) => each.filter(({ isArmInside }) => isArmInside).length,
  );
  const direction = sum(turns.flat()) / Math.max(1, turns.flat().length);
  const jerk = jerkOf(after, lag) / jerkOf(before, lag);
  return {
    depth,
    plainDepth,
    ...measureRests(source, body, motion),
    bendStep,
    jerk,
    wrists,
    plainInside,
    inside,
    direction,
    report: body.report,
  };
}
