import assert from "node:assert/strict";
import { test } from "node:test";

import { readBvh } from "marrow-motion";
import { init, LivePose } from "marrow-motion/ik";
import * as play from "marrow-motion/play";
import * as marrow from "marrow-motion/three";
import * as tools from "marrow-motion/tools";
import { Quaternion, Vector3 } from "three";

import { landmarksOf, personAt } from "../../examples/performer.js";
import { assertBelow, assertClose, assertRefused, seededRandom } from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { load } from "../support/gltf-playback.mjs";
import * as K from "../support/keypoints.mjs";
import { loadBot } from "../support/oracle.mjs";

await Promise.all([init(), tools.init(), marrow.init(), play.init()]);

const MIXAMO_POINTS = ["Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"].flatMap((part) => [
  `Left${part}`,
  `Right${part}`,
]);
const placeOf = (node) => node.getWorldPosition(new Vector3());
const boneOf = (root, name) => root.getObjectByName(`mixamorig${name}`);
const personIn = (frame) => personAt(frame / 30);
const truth = (f, i) => personIn(f)[K.LIMB_POINTS[i]];

/** Plays the performance on a character, and keeps the places and local rotations of `nodes`. */
function perform(
  root,
  nodes,
  frames,
  { frameOf = (f) => landmarksOf(personIn(f)), options, before, after } = {},
) {
  const player = new marrow.Player(root);
  before?.(player);
  const live = new LivePose(player, options);
  const kept = K.range(frames).map((f) => {
    const { pose, leftHand, rightHand } = frameOf(f);
    live.update(pose, f / 30, leftHand, rightHand);
    player.update(1 / 30);
    after?.();
    return nodes.map((node) => ({ place: placeOf(node), turn: node.quaternion.clone() }));
  });
  live.dispose();
  player.dispose();
  const step = (f) =>
    Math.max(...nodes.map((_, i) => kept[f][i].turn.angleTo(kept[f - 1][i].turn))) * K.DEGREES;
  return { at: (f, i) => kept[f][i].place.clone(), turn: (f, i) => kept[f][i].turn, step };
}

function onMannequin(frames, settings, names = MIXAMO_POINTS) {
  const root = marrow.characterToThree(tools.mannequin());
  return perform(
    root,
    names.map((name) => boneOf(root, name)),
    frames,
    settings,
  );
}

// The first frames fade in.
const FADED_IN = 15;
const errorsOf = (at, expected, frames) => K.boneErrors(at, expected, frames).slice(FADED_IN * 8);

test("a character's limbs follow the landmarks, and its feet stay on the floor", () => {
  const { at } = onMannequin(360, { options: { smoothing: 0 } });
  assertBelow(Math.max(...errorsOf(at, truth, 360)), 3);
  for (const f of K.range(360).slice(FADED_IN))
    assertClose(Math.min(at(f, 10).y, at(f, 11).y), at(0, 10).y, 0.005);
  assert.ok(at(0, 6).y - at(153, 6).y > 0.1, "the squat lowers the hips");
});

test("a fast gesture lags by under two frames, and jitter is halved", (t) => {
  const random = seededRandom(1);
  const frameOf = (f) => landmarksOf(personIn(f), { noise: 0.01, random });
  const { at } = onMannequin(270, { frameOf });
  const lags = K.range(17).map((i) => i / 4);
  const errorAt = (lag) =>
    K.mean(
      K.boneErrors(
        (f, i) => at(f + 200, i),
        (f, i) => truth(f + 200 - lag, i),
        50,
      ),
    );
  const lag = lags.reduce((best, each) => (errorAt(each) < errorAt(best) ? each : best));
  t.diagnostic(`${lag} frames`);
  assertBelow(lag, 2);
  const still = () => landmarksOf(personIn(0), { noise: 0.01, random });
  const [steady, raw] = [1, 0].map((smoothing) =>
    onMannequin(120, { frameOf: still, options: { smoothing } }),
  );
  const tremor = ({ step }) => K.mean(K.range(100).map((f) => step(f + 20)));
  assertBelow(tremor(steady), tremor(raw) / 2);
});

test("drop-outs, outliers and swaps make no joint jump", (t) => {
  const random = seededRandom(2);
  const hide = (pose, ...points) =>
    pose.map((point, i) => (points.includes(i) ? { x: 9, y: 9, z: 9, visibility: 0.1 } : point));
  const faults = {
    "a tenth of the points": (pose) => pose.map((point) => (random() < 0.1 ? undefined : point)),
    "an elbow": (pose, f) => (f % 40 > 25 ? hide(pose, 13, 14) : pose),
    "an arm, for long": (pose, f) => (f % 120 > 40 && f % 120 < 100 ? hide(pose, 14, 16) : pose),
    "a shoulder": (pose, f) => (f % 40 > 30 ? hide(pose, 11) : pose),
    everyone: (pose, f) => (f % 90 > 50 && f % 90 < 55 + f / 10 ? undefined : pose),
    "a wild wrist": (pose, f) => (f % 20 === 19 ? pose.with(15, { x: 1, y: 0.5, z: 0 }) : pose),
    "swapped legs": (pose, f) =>
      f % 20 > 17 ? pose.map((_, i) => pose[i < 23 ? i : i + (i % 2 ? 1 : -1)]) : pose,
  };
  const clean = onMannequin(360, { frameOf: (f) => ({ pose: landmarksOf(personIn(f)).pose }) });
  for (const [name, spoil] of Object.entries(faults)) {
    const { step } = onMannequin(360, {
      frameOf: (f) => ({ pose: spoil(landmarksOf(personIn(f)).pose, f) }),
    });
    const extra = Math.max(...K.range(359).map((f) => step(f + 1) - clean.step(f + 1)));
    t.diagnostic(`${name}: ${extra.toFixed(1)}°`);
    assertBelow(extra, 20, name);
  }
});

test("legs that are out of view are the lower layer's, as is everything once nobody is seen", () => {
  const walk = readBvh(tools.sampleWalkBvh());
  const before = (player) => player.play(walk);
  const alone = onMannequin(90, { before, frameOf: () => ({}) });
  const frameOf = (f) => (f < 60 ? landmarksOf(personIn(f), { seesLegs: false }) : {});
  const { at, turn } = onMannequin(90, { before, frameOf });
  for (const i of [6, 8, 10]) assertBelow(at(50, i).distanceTo(alone.at(50, i)), 1e-5);
  assert.ok(at(50, 5).y > at(50, 1).y, "the waving hand is up");
  for (const i of K.range(12)) assertBelow(turn(89, i).angleTo(alone.turn(89, i)), 1e-3);
});

test("hands curl their fingers and turn their palms", () => {
  const root = loadBot("y");
  const names = ["Index1", "Index2", "Index3", "Pinky1", "Middle1", ""].map(
    (part) => `LeftHand${part}`,
  );
  const { at } = perform(
    root,
    names.map((name) => boneOf(root, name)),
    330,
    { options: { smoothing: 0 } },
  );
  const curl = (f) =>
    at(f, 1)
      .sub(at(f, 0))
      .angleTo(at(f, 2).sub(at(f, 1)));
  assertClose([curl(30), curl(220)], [0.15, 1.25], 0.05);
  for (const f of [30, 220, 320]) {
    const person = personIn(f);
    const normal = person.left_index1
      .sub(person.left_pinky1)
      .cross(person.left_middle1.sub(person.left_wrist));
    assertBelow(
      at(f, 0)
        .sub(at(f, 3))
        .cross(at(f, 4).sub(at(f, 5)))
        .angleTo(normal) * K.DEGREES,
      3,
    );
  }
});

test("a mirror swaps the sides, and flat numbers in another layout serve too", () => {
  const reflected = (f, i) => truth(f, i ^ 1).multiply(new Vector3(-1, 1, 1));
  assertBelow(
    Math.max(
      ...errorsOf(onMannequin(90, { options: { mirror: true, smoothing: 0 } }).at, reflected, 90),
    ),
    3,
  );
  const frameOf = (f) => ({
    pose: K.nested([personIn(f)], K.LAYOUTS.coco, (point) => point.multiplyScalar(1000)).flat(2),
  });
  assertBelow(
    Math.max(
      ...errorsOf(
        onMannequin(90, { frameOf, options: { layout: "coco", smoothing: 0 } }).at,
        truth,
        90,
      ),
    ),
    3,
  );
});

test("it drives an Animator as it does a Player, within its mask", () => {
  const character = tools.mannequin();
  const animator = new play.Animator(character);
  const live = new LivePose(animator, { mask: ["rightUpperArm"] });
  const rest = animator.pose().rotations;
  for (const f of K.range(45)) live.update(landmarksOf(personIn(f)).pose, f / 30);
  animator.update(0);
  const turnOf = (rotations, name) =>
    new Quaternion().fromArray(
      rotations,
      character.boneNames.findIndex((bone) => bone.endsWith(name)) * 4,
    );
  const { turn } = onMannequin(45, { frameOf: (f) => ({ pose: landmarksOf(personIn(f)).pose }) });
  assertBelow(turnOf(animator.pose().rotations, "RightArm").angleTo(turn(44, 1)), 1e-3);
  assertBelow(turnOf(animator.pose().rotations, "LeftArm").angleTo(turnOf(rest, "LeftArm")), 1e-3);
  assertRefused(() => live.update([{ x: 0, y: 0, z: 0 }], 2), "bad-argument", /33 points/);
  assertRefused(() => live.update(Array(33).fill({ x: 0, y: 0 }), 2), "bad-argument", /x, y and z/);
  live.dispose();
  animator.update(0);
  assert.deepEqual(animator.pose().rotations, rest);
});

test("it drives every real rig", needsShared(), async () => {
  const rigs = JSON.parse(readShared("rigs", "MANIFEST.json")).files.filter(
    ({ file, roles }) =>
      /\.(glb|vrm)$/.test(file) && K.LIMB_POINT_ROLES.every((role) => roles?.[role]),
  );
  assert.ok(rigs.length > 4);
  const faults = [];
  for (const { file, roles } of rigs) {
    const gltf = await load(readShared("rigs", file), { vrm: file.endsWith(".vrm") });
    const nodes = await Promise.all(
      K.LIMB_POINT_ROLES.map((role) =>
        gltf.parser.getDependency(
          "node",
          gltf.parser.json.nodes.findIndex(({ name }) => name === roles[role]),
        ),
      ),
    );
    const { at } = perform(gltf.scene, nodes, 150, {
      options: { smoothing: 0 },
      after: () => gltf.userData.vrm?.update(0),
    });
    // Whichever way it faces, its hips' line is the performer's +X.
    const facing = new Quaternion().setFromAxisAngle(
      new Vector3(0, 1, 0),
      Math.atan2(at(20, 6).z - at(20, 7).z, at(20, 6).x - at(20, 7).x),
    );
    const worst = Math.max(...errorsOf((f, i) => at(f, i).applyQuaternion(facing), truth, 150));
    if (!(worst < 3)) faults.push(`${file}: ${worst}`);
  }
  assert.deepEqual(faults, []);
});
