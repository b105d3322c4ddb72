import type { Object3D } from "three";

import * as check from "../core/checks.js";
import { writeFrame } from "../core/frame-input.js";
import { TAKE_JOINTS } from "../core/take.js";
import { wasm } from "./conventions.js";
import type { Take } from "../core/types.js";
import { type Posing, studioWasm } from "./native.js";
import { plainError } from "./plain-errors.js";
import { preparedRig } from "./prepared-rig.js";
import { updateWorldMatrices } from "./world-matrices.js";

/** A bone, its quaternion as x, y, z, w, then its position. */
export type BoneSnapshot = [Object3D, ...number[]];

type Motion = Take & { anchorFrame?: number; trailRetarget?: unknown };

// The layout of Stage in bindings/studio/playback.cpp, in doubles. The posing comes last.
const MOVE = 8;
const MOVE_POSITION = 1;
const MOVE_QUATERNION = 4;

let stage: Float64Array | undefined;
let stageBytes: Uint8Array | undefined;
let staged: Posing | undefined;

/** Puts a rig's posing where the next wasm call reads it. The view lasts until memory grows. */
function stagePosing(posing: Posing): Float64Array {
  if (stage?.length && staged === posing) return stage;
  if (!stage?.length || !stageBytes) {
    stageBytes = studioWasm().stage();
    stage = new Float64Array(stageBytes.buffer, stageBytes.byteOffset, stageBytes.length / 8);
  }
  stageBytes.set(posing.bytes, stageBytes.length - posing.bytes.length);
  staged = posing;
  return stage;
}

function nearestFrame(frame: number | undefined, frames: number): number {
  return Math.max(0, Math.min(Math.round(frame as number) || 0, frames - 1));
}

function poseBones(rig: Object3D, motion: Motion, frame: number): void {
  const { posing, moved, lastMove } = preparedRig(rig);
  const { frames, boneScale } = motion;
  if (boneScale) check.numbers(boneScale, "motion.boneScale", TAKE_JOINTS);
  const shown = nearestFrame(frame, frames);
  writeFrame(wasm(), motion, shown, nearestFrame(motion.anchorFrame, frames));
  const moves = stagePosing(posing);
  if (!studioWasm().poseStaged()) {
    check.refuse(`frame ${shown} of motion.rotMats`, "present and finite", motion.rotMats);
  }
  for (let i = 0; i < moved.length; i++) {
    moved[i].position.fromArray(moves, i * MOVE + MOVE_POSITION);
    moved[i].quaternion.fromArray(moves, i * MOVE + MOVE_QUATERNION);
  }
  for (let i = 0; i < lastMove.length; i++) lastMove[i] = moves[MOVE_POSITION + i];
}

/** Poses the rig at the nearest frame, and updates its world matrices. */
export function applyMotionFrame(
  rig: Object3D | null | undefined,
  motion: Motion | null | undefined,
  frame: number,
): void {
  if (!rig || !motion) return;
  if (motion.trailRetarget) {
    throw new Error("applyMotionFrame: a take with trailRetarget needs CozyClay's own function.");
  }
  try {
    poseBones(rig, motion, frame);
  } catch (cause) {
    throw plainError("applyMotionFrame", cause);
  }
  updateWorldMatrices(rig);
}

/** For each cskel27 joint, the bone that it drives, or null. */
export function motionBones(rig: Object3D): (Object3D | null)[] {
  return preparedRig(rig).bones;
}

/** The root position, in a take's metres from its anchor, that puts the hips where they now are. */
export function captureArdyRoot(rig: Object3D): number[] {
  const { posing, bones } = preparedRig(rig);
  const [hips] = bones;
  if (!hips) throw new Error("captureArdyRoot: the rig has no bone whose name ends in Hips.");
  updateWorldMatrices(rig);
  stagePosing(posing);
  return [...studioWasm().stagedRoot([...rig.matrixWorld.elements, ...hips.matrixWorld.elements])];
}

/** Rig units for one of a take's metres, and each driven bone's rest offset from its joint. */
export function debugPrep(rig: Object3D): { scale: number; offsets: (number[] | null)[] } {
  const { scale, joints } = preparedRig(rig).posing;
  return { scale, offsets: joints.map(({ bone, offset }) => (bone < 0 ? null : [...offset])) };
}

/** Everything that playback overwrites. */
export function snapshotPlaybackBones(rig: Object3D): BoneSnapshot[] {
  return preparedRig(rig).moved.map((bone) => [bone, ...bone.quaternion, ...bone.position]);
}

export function restorePlaybackBones(
  rig: Object3D | null | undefined,
  snapshot: BoneSnapshot[] | null | undefined,
): void {
  if (!rig || !snapshot) return;
  for (const [bone, ...numbers] of snapshot) {
    bone.quaternion.fromArray(numbers);
    if (numbers.length > 4) bone.position.fromArray(numbers, 4);
  }
  updateWorldMatrices(rig);
}
