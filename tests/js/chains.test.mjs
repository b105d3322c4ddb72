// Any result is a sound input: a motion that has been through other characters and files arrives
// as it would have directly. three.js plays both, and the worst bone of the worst frame is judged.
import { test } from "node:test";

import { retarget, sliceClip } from "marrow-motion";
import { open, save } from "marrow-motion/io";
import { init, mannequin, sampleWalkBvh } from "marrow-motion/tools";
import { Quaternion } from "three";

import { assertBelow, seededRandom } from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { generatedCharacter, packGlb } from "../support/generated-character.mjs";
import { DEGREES, fileSeeker, placeOf, worstTurn } from "../support/played-character.mjs";

await init();
const FAITHFUL = { cleanup: "none" };
const BODY = /(Hips|Head|Arm|Hand|Leg|Foot)$/;
const BONES = ["Left", "Right"].flatMap((side) =>
  [
    ["Arm", "ForeArm"],
    ["ForeArm", "Hand"],
    ["UpLeg", "Leg"],
    ["Leg", "Foot"],
  ].map((ends) => ends.map((end) => `mixamorig${side}${end}`)),
);

/** Each way for a clip to pass through a character. */
const STEPS = {
  memory: (clip, character) => retarget(clip, character, FAITHFUL).clip,
  skeleton: (clip, character) => reopened({ clips: [STEPS.memory(clip, character)] }, "glb"),
  glb: (clip, character) => reopened({ character, clips: [clip] }, "glb"),
  fbx: (clip, character) => reopened({ character, clips: [clip] }, "fbx"),
  bones: (clip, character) => reopened({ clips: [STEPS.memory(clip, character)] }, "fbx"),
  vrma: (clip, character) => reopened({ character, clips: [clip] }, "vrma"),
  bvh: (clip, character) => reopened({ character, clips: [clip] }, "bvh"),
};

async function reopened(contents, format) {
  return (await open(await save(contents, format, FAITHFUL))).clips.at(-1);
}

function worstDirection(a, b) {
  const direction = (root, [from, to]) => placeOf(root, to).sub(placeOf(root, from));
  return Math.max(...BONES.map((bone) => direction(a, bone).angleTo(direction(b, bone)) * DEGREES));
}

async function assertChainsHold(t, seed, rounds, sourceOf, characters, last) {
  const random = seededRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const played = async (clip) =>
    fileSeeker(await save({ character: last, clips: [STEPS.memory(clip, last)] }, "glb"));
  let worst = 0;
  for (let round = 0; round < rounds; round++) {
    const source = await sourceOf(random);
    const chain = [0, 1].map(() => [pick(Object.keys(STEPS)), pick(Object.keys(characters))]);
    let clip = source;
    for (const [step, name] of chain) clip = await STEPS[step](clip, characters[name]);
    const [direct, chained] = [await played(source), await played(clip)];
    // BVH has no place for the way that a palm or an elbow's hinge faces at rest.
    const keepsRoll = chain.every(([step]) => step !== "bvh");
    for (let frame = 0; frame < source.frameCount; frame++) {
      const pair = [direct, chained].map((seek) => seek(frame * source.frameTime));
      const degrees = Math.max(worstDirection(...pair), keepsRoll ? worstTurn(...pair, BODY) : 0);
      assertBelow(
        degrees,
        2,
        `round ${round}, frame ${frame}, through ${chain.join(" and ")}: the angle`,
      );
      worst = Math.max(worst, degrees);
    }
  }
  t.diagnostic(`within ${worst.toFixed(3)}°`);
}

test("a chain through any two made characters ends within 2° of the direct result", async (t) => {
  const [walk] = (await open(sampleWalkBvh())).clips;
  const shaken = (random) => {
    const start = Math.floor(random() * 100);
    const clip = sliceClip(walk, start, start + 12);
    const shakes = Array.from(clip.parents, () =>
      new Quaternion(...[0, 0, 0].map(() => (random() - 0.5) * 0.2), 1).normalize(),
    );
    for (let at = 0; at < clip.rotations.length / 4; at++) {
      const turn = new Quaternion().fromArray(clip.rotations, at * 4);
      turn.multiply(shakes[at % shakes.length]).toArray(clip.rotations, at * 4);
    }
    return clip;
  };
  const characters = { mannequin: mannequin() };
  for (const options of [{}, { matrices: true }, { mirror: [1, -1, 1] }, { vrm: 0 }, { vrm: 1 }]) {
    characters[JSON.stringify(options)] = (
      await open(packGlb(generatedCharacter(options)))
    ).character;
  }
  // The generated ones share their bones, so the last would take another's clip as its own.
  await assertChainsHold(t, 14, 100, shaken, characters, characters.mannequin);
});

test("so does a chain of real motions through real characters", needsShared(), async (t) => {
  const openShared = (path) => open(readShared(path));
  const characters = {};
  for (const path of [
    ...[
      "cesium-man.gltf",
      "quaternius-male.glb",
      "vrm0-cryptovoxels.vrm",
      "vrm1-human-male.vrm",
    ].map((name) => `characters/${name}`),
    ...["michelle.glb", "rpm_brunette.glb", "ue4_mannequin.fbx", "xbot.glb"].map(
      (name) => `rigs/${name}`,
    ),
    ...["z_up_rig.glb", "posed_mid_stride.glb"].map((name) => `rig-cases/${name}`),
  ]) {
    characters[path] = (await openShared(path)).character;
  }
  const motions = [
    "bvh/mocopi.bvh",
    "bvh/rokoko.bvh",
    "bvh/cmu_motionbuilder.bvh",
    "motions/hyperfy_flip.glb",
    "motions/mixamo_walk_noskin.fbx",
    "motions/threevrm_idle.vrma",
  ];
  const part = async (random) => {
    const [clip] = (await openShared(motions[Math.floor(random() * motions.length)])).clips;
    const start = Math.floor(random() * (clip.frameCount - 20));
    return sliceClip(clip, start, start + 20);
  };
  await assertChainsHold(t, 15, 40, part, characters, characters["rigs/xbot.glb"]);
});
