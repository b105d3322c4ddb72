import assert from "node:assert/strict";
import { test } from "node:test";

import { analyseClip, jointPositions, readBvh, retarget, sliceClip } from "marrow-motion";
import { open, save } from "marrow-motion/io";
import * as tools from "marrow-motion/tools";
import { Quaternion, Vector3 } from "three";

import { assertBelow, assertClose, assertRefused, maxDistance } from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { played, shellPoints, worstDistance } from "../support/played-bones.mjs";

const { clipInPlace, loopClip, mannequin, mirrorClip, resampleClip, withRootMotion } = tools;
await tools.init();
const walk = readBvh(tools.sampleWalkBvh());
const shared = async (path) => (await open(readShared(path))).clips.at(-1);
const asGlb = async (clip) => played(await save({ clips: [clip] }, "glb"));

/** A role's place in each frame, in metres with +Y up. */
function pathsOf(clip, { humanoid, toWorld } = analyseClip(clip)) {
  const [places, joints] = [jointPositions(clip), clip.parents.length];
  return (role) =>
    Array.from({ length: clip.frameCount }, (_, frame) =>
      new Vector3()
        .fromArray(places, (frame * joints + humanoid.boneMap[role]) * 3)
        .applyMatrix4({ elements: toWorld }),
    );
}

const LIMBS = [
  ["UpperArm", "LowerArm"],
  ["LowerArm", "Hand"],
  ["UpperLeg", "LowerLeg"],
  ["LowerLeg", "Foot"],
];

async function assertMirrors(clip, degrees) {
  const mirrored = mirrorClip(clip);
  const [before, after] = [clip, mirrored].map((each) => pathsOf(each, analyseClip(clip)));
  let worst = 0;
  for (const [own, other] of [
    ["left", "right"],
    ["right", "left"],
  ]) {
    for (const [from, to] of LIMBS) {
      const ways = (paths, side) => {
        const starts = paths(side + from);
        return paths(side + to).map((place, frame) => place.sub(starts[frame]));
      };
      const wanted = ways(before, other).map((way) => way.setX(-way.x));
      ways(after, own).forEach(
        (way, frame) => (worst = Math.max(worst, way.angleTo(wanted[frame]))),
      );
    }
  }
  assertBelow((worst * 180) / Math.PI, degrees, "the limbs' angle from their twins' reflections");
  const twice = { ...mirrorClip(mirrored), space: clip.space };
  const every = {
    frameCount: Math.min(clip.frameCount, 40),
    frameTime: clip.frameTime * Math.ceil(clip.frameCount / 40),
  };
  assertBelow(
    worstDistance(await asGlb(twice), await asGlb(clip), every),
    1e-4,
    "twice over, the distance",
  );
}

test("a mirrored walk is the walk's reflection, also with one arm resting low", async () => {
  await assertMirrors(walk, 0.01);
  const lopsided = tools.withRestFrame(walk, 9);
  await assertMirrors(lopsided, 0.1);
  await assertMirrors(retarget(walk, mannequin()).clip, 0.1);
});

for (const path of [
  ...["cmu_motionbuilder", "makehuman_zup_walk", "max_biped_export", "maya_custom_rig"],
  ...["perception_neuron", "rest_yup_motion_zup", "rokoko", "soma", "style100", "asf_names_119_88"],
]
  .map((name) => `bvh/${name}.bvh`)
  .concat(
    "motions/mixamo_walk_noskin.fbx",
    "motions/ue4_prone_to_stand.fbx",
    "motions/jog_loop.glb",
  )) {
  test(`${path} mirrors, and twice is itself`, needsShared(), async () => {
    await assertMirrors(await shared(path), 2);
  });
}

test("mirroring moves a stretch to the other hand, along whichever of its axes lies opposite", () => {
  const short = sliceClip(walk, 0, 2);
  const { leftHand, rightHand, head } = analyseClip(walk).humanoid.boneMap;
  const joints = walk.parents.length;
  const restRotations = new Float64Array(joints * 4).map((_, at) => Number(at % 4 === 3));
  // The right hand's own axes are a quarter turn round, and its fingers stay where they were.
  const quarter = new Quaternion().setFromAxisAngle(new Vector3(0, 0, 1), Math.PI / 2);
  const back = quarter.clone().invert();
  const offsets = walk.offsets.slice();
  quarter.toArray(restRotations, rightHand * 4);
  walk.parents.forEach((parent, joint) => {
    if (parent !== rightHand) return;
    back.toArray(restRotations, joint * 4);
    new Vector3()
      .fromArray(offsets, joint * 3)
      .applyQuaternion(back)
      .toArray(offsets, joint * 3);
  });
  const restScales = new Float64Array(joints * 3).fill(1).fill(2, rightHand * 3, rightHand * 3 + 3);
  const withScales = (byJoint) => {
    const scaledJoints = Int32Array.from(Object.keys(byJoint));
    const rows = [0, 1].flatMap((frame) => Object.values(byJoint).flatMap((keys) => keys[frame]));
    return { scaledJoints, scales: Float64Array.from(rows) };
  };
  const nod = [
    [1, 1, 1],
    [1, 1.5, 1],
  ];
  const given = withScales({ [head]: nod, [leftHand]: [nod[0], [3, 1, 0.5]] });
  const wanted = withScales({
    [head]: nod,
    [rightHand]: [
      [2, 2, 2],
      [2, 6, 1],
    ],
  });
  const mirrored = mirrorClip({ ...short, offsets, restRotations, restScales, ...given });
  for (const [made, { scaledJoints, scales }] of [
    [mirrored, wanted],
    [mirrorClip(mirrored), given],
  ]) {
    assert.deepEqual(made.scaledJoints, scaledJoints);
    assertClose(made.scales, scales, 1e-12);
  }
});

test("mirroring swaps the sides of morphs, markers and the gaze", () => {
  const short = sliceClip(walk, 0, 2);
  const weights = Float64Array.of(0, 1);
  const { morphTracks, markers, gaze } = mirrorClip({
    ...short,
    morphTracks: ["blinkLeft", "smile_R", "bright"].map((name) => ({ name, weights })),
    markers: [{ name: "leftFootDown", time: 0 }],
    gaze: Float64Array.of(10, 5, -20, 6),
  });
  assert.deepEqual(
    [...morphTracks, ...markers].map(({ name }) => name),
    ["blinkRight", "smile_L", "bright", "rightFootDown"],
  );
  assert.deepEqual([...gaze], [-10, 5, 20, 6]);
});

/** How far the foot that is lower and slower slides, in metres a second: the mean over such frames. */
function slideOf(paths, frameTime, planted) {
  const steps = ["leftFoot", "rightFoot"].map((role) => {
    const path = paths(role);
    return path.slice(1).map((place, frame) => place.distanceTo(path[frame]) / frameTime);
  });
  planted ??= steps.map((speeds) => speeds.map((speed) => speed < 0.2));
  const speeds = steps.flatMap((each, side) => each.filter((_, frame) => planted[side][frame]));
  return { planted, slide: speeds.reduce((a, b) => a + b, 0) / speeds.length };
}

async function assertLoops(source, { walks = true } = {}) {
  const { clip, start, end } = loopClip(source);
  const { frameCount, frameTime } = clip;
  assertBelow(0.39, end - start, "the shortest cycle");
  const file = await asGlb(clip);
  const pose = (frame) => {
    file.at(frame * frameTime);
    return shellPoints(file).slice(7 * (1 + analyseClip(clip).humanoid.boneMap.hips));
  };
  const [first, second, lastButOne, last] = [0, 1, frameCount - 2, frameCount - 1].map(pose);
  const travel = last[0].clone().sub(first[0]).setY(0);
  const worst = (of) => Math.max(...first.map((_, i) => of(i).length()));
  assertBelow(
    worst((i) => last[i].clone().sub(first[i]).sub(travel)),
    1e-3,
    "the seam",
  );
  const kink = worst((i) => second[i].clone().sub(first[i]).sub(last[i]).add(lastButOne[i]));
  const stride = worst((i) => second[i].clone().sub(first[i]));
  assertBelow(kink, 0.3 * stride, "the change of step at the seam");
  if (!walks) return;
  const analysis = analyseClip(source);
  const cut = sliceClip(source, Math.round(start / frameTime), Math.round(end / frameTime) + 1);
  const before = slideOf(pathsOf(cut, analysis), frameTime);
  const after = slideOf(pathsOf(clip, analysis), frameTime, before.planted);
  assertBelow(after.slide, before.slide + 0.01, "the planted feet's speed");
  assertBelow(0.3, travel.length() / (end - start), "the least speed of a walk");
}

test("a loop of an uneven cut has no seam, and its feet stay planted", async () => {
  await assertLoops(sliceClip(walk, 7, 85));
  // Too short to hold a cycle: a foot that is planted at one end swings at the other.
  await assertLoops(sliceClip(walk, 5, 33), { walks: false });
});

for (const [path, walks] of [
  ["bvh/cmu_motionbuilder.bvh", true],
  ["bvh/style100.bvh", false],
  ["bvh/perception_neuron.bvh", false],
  ["motions/swagger.bvh", true],
  ["motions/mixamo_walk_noskin.fbx", false],
  ["motions/jog_loop.glb", false],
]) {
  test(`${path} loops`, needsShared(), async () => assertLoops(await shared(path), { walks }));
}

test("a clip that is a loop already is kept whole", () => {
  const { clip } = loopClip(walk);
  assert.equal(loopClip(clip).clip.frameCount, clip.frameCount);
  assertBelow(
    maxDistance(jointPositions(loopClip(clip).clip), jointPositions(clip)),
    0.1,
    "in cm, the change",
  );
});

test("in-place motion plus its travel is the original, and it keeps its sway", () => {
  const { clip, travel, speed } = clipInPlace(walk);
  const joints = walk.parents.length;
  const restored = jointPositions(clip).map(
    (value, at) => value + travel[Math.floor(at / 3 / joints) * 3 + (at % 3)],
  );
  assertBelow(maxDistance(restored, jointPositions(walk)), 1e-9);
  const [hips, before] = [clip, walk].map((each) => pathsOf(each, analyseClip(walk))("hips"));
  const seconds = (walk.frameCount - 1) * walk.frameTime;
  assertClose(speed, before.at(-1).distanceTo(before[0]) / seconds, 0.02);
  assertBelow(Math.max(...hips.map(({ x, z }) => Math.hypot(x, z))), 0.08, "the hips' distance");
  const swayOf = (path) =>
    Math.max(...path.map(({ x }) => x)) - Math.min(...path.map(({ x }) => x));
  assertBelow(0.7 * swayOf(before), swayOf(hips), "most of the sway");
});

test("root motion adds a root that travels and turns, and leaves the body as it was", () => {
  const turn = (frame) => new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), frame / 25);
  const spinning = { ...walk, rotations: walk.rotations.slice() };
  const joints = walk.parents.length;
  for (let frame = 0; frame < walk.frameCount; frame++) {
    const at = frame * joints * 4;
    new Quaternion()
      .fromArray(walk.rotations, at)
      .premultiply(turn(frame))
      .toArray(spinning.rotations, at);
  }
  const rooted = withRootMotion(spinning);
  assert.deepEqual([rooted.jointNames[0], rooted.parents[1]], ["root", 0]);
  const places = jointPositions(rooted);
  const isBody = (_, at) => Math.floor(at / 3) % (joints + 1) > 0;
  assertBelow(maxDistance(places.filter(isBody), jointPositions(spinning)), 1e-9);
  assertClose(
    places.filter((_, at) => !isBody(_, at)),
    clipInPlace(spinning).travel,
    1e-9,
  );
  for (let frame = 0; frame < walk.frameCount; frame++) {
    const own = new Quaternion().fromArray(rooted.rotations, frame * (joints + 1) * 4);
    // At the ends it turns just as the hips do, which also twist by a fifth of a radian.
    assertBelow(own.angleTo(turn(frame)), 0.25, "the root's turn");
  }
  assert.equal(withRootMotion(rooted).parents.length, joints + 1);
  assertRefused(() => withRootMotion(rooted, { root: 3 }), "bad-argument", /above the hips/);
});

test("another rate keeps the first frame, the last, and the markers' places", () => {
  const marked = { ...sliceClip(walk, 0, 61), markers: [{ name: "clap", time: 1 }] };
  const ends = (clip) => {
    const [places, row] = [jointPositions(clip), clip.parents.length * 3];
    return [...places.slice(0, row), ...places.slice(-row)];
  };
  for (const rate of [7, 24, 120]) {
    const clip = resampleClip(marked, rate);
    assert.deepEqual([clip.frameCount, clip.frameTime], [2 * rate + 1, 1 / rate]);
    assertClose(ends(clip), ends(marked), 1e-9);
    assertClose(clip.markers[0].time, 1, 1e-4);
  }
});

test(
  "a dog loops and goes in place, but is not mirrored by roles that it lacks",
  needsShared(),
  async () => {
    const pendulum =
      readBvh(`HIERARCHY ROOT rod { OFFSET 0 0 0 CHANNELS 1 Xrotation End Site { OFFSET 0 1 0 } }
    MOTION\nFrames: 1\nFrame Time: 1\n0\n`);
    assertRefused(() => mirrorClip(pendulum), "not-humanoid");
    assert.equal(loopClip(pendulum).clip.frameCount, 1);
    const { clip } = clipInPlace(loopClip(await shared("motions/mann_dog.bvh")));
    const [places, row] = [jointPositions(clip), clip.parents.length * 3];
    assertBelow(
      maxDistance(places.slice(0, row), places.slice(-row)) * analyseClip(clip).metresPerUnit,
      1e-3,
    );
  },
);
