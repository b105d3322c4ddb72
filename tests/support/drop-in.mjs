// For comparing the drop-in with cozyclay.
import assert from "node:assert/strict";

import { clone } from "three/addons/utils/SkeletonUtils.js";

import { assertBelow, assertClose } from "./assertions.mjs";
import { cozyclay, loadBot, walkBytes } from "./oracle.mjs";

const { decodeMotionNpz } = await cozyclay("src/ardy/npz.js");
const { primeBindPose } = await cozyclay("src/poses.js");

/** CozyClay's walk, with arrays of its own. */
export const loadWalk = () => decodeMotionNpz(new Uint8Array(walkBytes()));

const bots = {};

/** A clone of "x" or "y" at rest, by default with its bind pose noted as CozyClay notes it. */
export function freshBot(letter = "y", { primed = true } = {}) {
  const rig = clone((bots[letter] ??= loadBot(letter)));
  if (primed) primeBindPose(rig);
  return rig;
}

export function bonesOf(rig) {
  const bones = [];
  rig.traverse((node) => node.isBone && bones.push(node));
  return bones;
}

/** Every bone's world matrix. Float32 rotations are not quite orthonormal, so sums differ. */
export function assertSamePose(actual, expected) {
  const parts = (rig, from, to) => bonesOf(rig).map((b) => b.matrixWorld.elements.slice(from, to));
  assertClose(parts(actual, 12, 15), parts(expected, 12, 15), 2e-6, "a bone's place, in metres");
  // The axes are 0.01 long.
  assertClose(parts(actual, 0, 11), parts(expected, 0, 11), 2e-8, "a bone's axes");
}

/** The same types and keys all the way down, with numbers within `tolerance`. */
export function assertAlike(actual, expected, tolerance, path = "result") {
  if (typeof expected === "number" && Number.isFinite(expected)) {
    assert.equal(typeof actual, "number", path);
    return assertBelow(Math.abs(actual - expected), tolerance, `the difference in ${path}`);
  }
  if (typeof expected !== "object" || expected === null) {
    return assert.equal(actual, expected, path);
  }
  assert.equal(actual?.constructor, expected.constructor, path);
  if (ArrayBuffer.isView(expected)) return assertClose(actual, expected, tolerance, path);
  assert.deepEqual(Object.keys(actual), Object.keys(expected), path);
  for (const key of Object.keys(expected)) {
    assertAlike(actual[key], expected[key], tolerance, `${path}.${key}`);
  }
}

/** `call(module)` fails for both modules, with errors of the same name. */
export async function assertSameFailure(own, peer, call) {
  const failure = async (module) => {
    try {
      await call(module);
    } catch (error) {
      return error;
    }
    assert.fail(`${module === own ? "Marrow" : "cozyclay"} accepted ${call}`);
  };
  const [actual, expected] = [await failure(own), await failure(peer)];
  assert.equal(actual.name, expected.name, `${call}: ${actual.message}`);
  return actual;
}
