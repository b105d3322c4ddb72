import assert from "node:assert/strict";
import { test } from "node:test";

import { createVRMAnimationClip, VRMLookAtQuaternionProxy } from "@pixiv/three-vrm-animation";
import { readBvh, retarget } from "marrow-motion";
import { open, save } from "marrow-motion/io";
import {
  characterToThree,
  clipFromThree,
  Crowd,
  init,
  Player,
  retargetClips,
  retargetToThree,
} from "marrow-motion/three";
import { init as initTools, mannequin, sampleWalkBvh } from "marrow-motion/tools";
import { AnimationMixer, Bone, Vector3 } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";

import { assertBelow, assertClose, assertRefused, maxDistance } from "../support/assertions.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { generatedCharacter, packGlb } from "../support/generated-character.mjs";
import { LIMB_ROLES, limbDegrees, load } from "../support/gltf-playback.mjs";
import { loadBot } from "../support/oracle.mjs";
import {
  drawnVertices,
  fileSeeker,
  placeOf,
  seeker,
  worstTurn,
} from "../support/played-character.mjs";

await Promise.all([init(), initTools()]);
const text = sampleWalkBvh();
const walk = readBvh(text);
const glb = packGlb(generatedCharacter());
const FAITHFUL = { cleanup: "none" };
const TIMES = [0, 0.4, 1.3, 2.9];

function assertPlayAlike(actual, expected, metres) {
  for (const time of TIMES)
    assertBelow(
      maxDistance(drawnVertices(actual(time)), drawnVertices(expected(time))),
      metres,
      `at ${time} s, the distance`,
    );
}

test("retargetClips takes what any loader gives, on either side", async () => {
  const { character } = await open(glb);
  const expected = await fileSeeker(await save({ character, clips: [walk] }, "glb", FAITHFUL));
  const skeletonFile = await save({ clips: [{ ...walk, name: "stroll" }] }, "glb");
  const sources = [
    walk,
    [walk],
    await open(text),
    new BVHLoader().parse(text),
    await load(skeletonFile),
    await load(await save({ clips: [walk] }, "vrma", FAITHFUL)),
  ];
  for (const source of sources) {
    const gltf = await load(glb);
    for (const target of [gltf, gltf.scene, await open(glb)]) {
      assertPlayAlike(
        seeker(gltf.scene, retargetClips(source, target, FAITHFUL)[0]),
        expected,
        0.01,
      );
    }
  }
  assert.deepEqual(
    retargetClips(sources[4], character).map(({ name }) => name),
    ["stroll"],
  );
  assertRefused(() => retargetClips(characterToThree(mannequin()), character), "no-clip");
});

test("neither side's pose of the moment matters", async () => {
  const file = await save({ character: mannequin(), clips: [walk] }, "glb");
  const [still, playing] = [await load(file), await load(file)];
  seeker(playing.scene, playing.animations[0])(1.7);
  const [bot, busyBot] = [loadBot("y"), loadBot("y")];
  // Posed by a mixer alone, so that nothing has seen this one at rest.
  seeker(busyBot, retargetToThree(walk, loadBot("y")))(2.2);
  const [expected, actual] = [retargetClips(still, bot)[0], retargetClips(playing, busyBot)[0]];
  const [a, b] = [seeker(loadBot("y"), expected), seeker(loadBot("y"), actual)];
  for (const time of TIMES) {
    assertBelow(worstTurn(a(time), b(time), /./), 0.1);
    assertBelow(
      placeOf(a(time), "mixamorigHips").distanceTo(placeOf(b(time), "mixamorigHips")),
      1e-3,
    );
  }
});

test("a clip from three.js is a sound source as it is", async () => {
  const { scene, animations } = await load(
    await save({ character: (await open(glb)).character, clips: [walk] }, "glb", FAITHFUL),
  );
  const played = (clip) => {
    const body = characterToThree(mannequin());
    return seeker(body, retargetToThree(clip, body, FAITHFUL));
  };
  const [direct, chained] = [played(walk), played(clipFromThree(animations.at(-1), scene))];
  for (const time of TIMES)
    assertBelow(worstTurn(direct(time), chained(time), /(Hips|Head|Arm|Leg|Foot)$/), 2);
});

test("play retargets a clip that was made for another humanoid", () => {
  const [bot, judge] = [loadBot("y"), loadBot("y")];
  const [player, crowd] = [new Player(bot), new Crowd(loadBot("y"), 1)];
  const expected = seeker(judge, retargetToThree(walk, judge))(1);
  for (const layer of [player, crowd.members[0]]) layer.play(walk);
  for (const each of [player, crowd]) each.update(1);
  bot.updateMatrixWorld(true);
  assertBelow(worstTurn(bot, expected, /./), 0.1);
  const [head, foot] = ["Head", "LeftFoot"].map((name) =>
    new Vector3().setFromMatrixPosition(crowd.getBoneMatrixAt(0, `mixamorig${name}`)),
  );
  assertClose(
    [head.y, foot.y],
    ["Head", "LeftFoot"].map((name) => placeOf(expected, `mixamorig${name}`).y),
    1e-3,
  );
  assert.ok(head.y > foot.y + 1.2);
});

test("play refuses a clip whose bones run other ways, where retargeting cannot help", () => {
  const tail = (offset) =>
    readBvh(`HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xrotation JOINT b { OFFSET ${offset} CHANNELS 1 Xrotation
      JOINT c { OFFSET ${offset} CHANNELS 1 Xrotation End Site { OFFSET ${offset} } } } }\nMOTION\nFrames: 1\nFrame Time: 1\n0 0 0\n`);
  const bones = ["a", "b", "c"].map((name) => Object.assign(new Bone(), { name }));
  const root = bones.reduceRight((child, parent) => parent.add(child.translateY(1)));
  const player = new Player(root);
  assert.deepEqual(player.play(tail("0 1 0")), []);
  assertRefused(() => player.play(tail("1 0 0")), "other-skeleton");
});

const avatarOf = async (file) => (await load(file, { vrm: true })).userData.vrm;
const limbsOf = (vrm) =>
  LIMB_ROLES.flatMap((role) => [
    ...vrm.humanoid.getRawBoneNode(role).getWorldPosition(new Vector3()),
  ]);

async function assertPlaysOnAvatar(file) {
  // Arms are cleared of the trunk, which the file bends at more joints.
  const feet = { cleanup: "feet" };
  const [usual, manual, fading, own] = await Promise.all([0, 1, 2, 3].map(() => avatarOf(file)));
  const expected = await load(
    await save({ character: (await open(file)).character, clips: [walk] }, "vrm", feet),
    { vrm: true },
  );
  manual.humanoid.autoUpdateHumanBones = false;
  const seekExpected = seeker(expected.scene, expected.animations.at(-1));
  const seeks = [
    seeker(usual.scene, retargetClips(walk, usual, feet)[0], () => usual.update(0)),
    seeker(manual.scene, retargetToThree(walk, manual.scene, feet), () => manual.update(0)),
  ];
  for (const time of TIMES) {
    for (const seek of [seekExpected, ...seeks]) seek(time);
    assertBelow(maxDistance(limbsOf(usual), limbsOf(manual)), 1e-5);
    // The file's animation also bends the spine bones that the avatar's table leaves out.
    assertBelow(limbDegrees(limbsOf(usual), limbsOf(expected.userData.vrm)), 0.1);
    assertBelow(
      maxDistance(limbsOf(usual).slice(-9), limbsOf(expected.userData.vrm).slice(-9)),
      0.001,
    );
  }

  // From a retargeted clip to three-vrm's own clip of a VRMA, which is the walk half a second later.
  const [vrmAnimation] = (await load(await save({ clips: [walk] }, "vrma"))).userData.vrmAnimations;
  const [mixer, alone] = [fading, own].map((vrm) => new AnimationMixer(vrm.scene));
  const first = mixer.clipAction(retargetClips(walk, fading)[0]).play();
  const [second, only] = [
    [mixer, fading],
    [alone, own],
  ].map(([each, vrm]) => each.clipAction(createVRMAnimationClip(vrmAnimation, vrm)).play());
  second.time = only.time = 0.5;
  first.crossFadeTo(second, 0.5);
  let [before, largestStep] = [undefined, 0];
  for (let step = 0; step < 40; step++) {
    for (const [each, vrm] of [
      [mixer, fading],
      [alone, own],
    ]) {
      each.update(1 / 60);
      vrm.update(1 / 60);
    }
    if (before) largestStep = Math.max(largestStep, maxDistance(limbsOf(fading), before));
    before = limbsOf(fading);
  }
  assertBelow(largestStep, 0.12, "the largest step of the fade");
  assertBelow(maxDistance(limbsOf(fading), limbsOf(own)), 1e-4);
}

for (const vrm of [0, 1]) {
  test(`on a three-vrm ${vrm} avatar, clips play and cross-fade with vrm.update()`, () =>
    assertPlaysOnAvatar(packGlb(generatedCharacter({ vrm }))));

  test(`its expressions and gaze follow a clip, with three-vrm's proxy or without`, async () => {
    const clip = {
      ...walk,
      morphTracks: [{ name: "happy", weights: new Float64Array(walk.frameCount).fill(0.75) }],
      gaze: new Float64Array(walk.frameCount * 2).map((_, at) => (at % 2 ? -18 : 45)),
    };
    const source = await load(await save({ clips: [clip] }, "vrma"));
    for (const hasProxy of [false, true]) {
      const avatar = await avatarOf(packGlb(generatedCharacter({ vrm, eyes: true })));
      if (hasProxy)
        avatar.scene.add(
          Object.assign(new VRMLookAtQuaternionProxy(avatar.lookAt), {
            name: "VRMLookAtQuaternionProxy",
          }),
        );
      seeker(avatar.scene, retargetClips(source, avatar)[0], () => avatar.update(0))(1);
      assertClose(
        [avatar.expressionManager.getValue("happy"), avatar.lookAt.yaw, avatar.lookAt.pitch],
        [0.75, 45, -18],
        1e-3,
      );
    }
  });
}

test("so do they on a real avatar", needsShared(), () =>
  assertPlaysOnAvatar(readShared("rigs/hyperfy_f.vrm")),
);

test(
  "Mixamo's FBX, as FBXLoader gives it, moves a real character as open's does",
  needsShared(),
  async () => {
    const bytes = readShared("motions/mixamo_walk_noskin.fbx");
    const target = readShared("rigs/michelle.glb");
    const gltf = await load(target);
    const [animation] = retargetClips(
      new FBXLoader().parse(new Uint8Array(bytes).buffer, ""),
      gltf,
    );
    const { character } = await open(target);
    const expected = await fileSeeker(
      await save({ character, clips: [retarget((await open(bytes)).clips[0], character)] }, "glb"),
    );
    assert.equal(animation.name, "mixamo.com");
    assertPlayAlike(seeker(gltf.scene, animation), expected, 0.005);
  },
);
