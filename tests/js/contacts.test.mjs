// Clean-up, judged on every frame of the exported mesh as three.js plays it.
import assert from "node:assert/strict";
import { test } from "node:test";

import { retarget } from "marrow-motion";
import { open, save } from "marrow-motion/io";
import { init, measureFeet } from "marrow-motion/tools";
import { Quaternion } from "three";

import { assertBelow, assertClose, maxDifference } from "../support/assertions.mjs";
import { DEGREES } from "../support/body-lines.mjs";
import { characterCase, mixamoNames, motionCase, motionFacts } from "../support/contact-cases.mjs";
import { CONTACT_LIMITS } from "../support/contact-limits.mjs";
import { measureContacts } from "../support/contact-measures.mjs";
import { needsShared, readShared } from "../support/environment.mjs";
import { playedBody } from "../support/played-body.mjs";
import { playedGlb } from "../support/played-scene.mjs";

await init();
const SKIP = needsShared();
const opened = (path) => open(readShared(path));
const motionNamed = (name) => motionCase(motionFacts().find(({ path }) => path.includes(name)));

// `npm run bench -- contacts` has every pair.
const SAMPLE = {
  "Y Bot": ["mixamo_walk", "robot_fall_getup", "mixamo_flair", "doubleclap", "smpl_names"],
  "michelle.glb": ["ue4_prone", "avlab_kneel"],
  "hyperfy_f.vrm": ["jog_loop", "cmu_motionbuilder"],
  "quaternius-male.glb": ["unitychan_walk", "sit.bvh"],
  "kaykit_rogue.glb": ["makehuman_zup_walk"],
};

for (const [name, motions] of Object.entries(SAMPLE)) {
  test(`${name} keeps the performer's contacts`, SKIP, async (t) => {
    const character = await characterCase(name);
    for (const motion of motions) {
      await t.test(motion, async () => {
        const measures = await measureContacts(character, await motionNamed(motion));
        for (const [measure, { most, of }] of Object.entries(CONTACT_LIMITS))
          assertBelow(of(measures) ?? 0, most, measure);
        if (motion === "smpl_names") assert.notEqual(measures.wrists.where, undefined);
        if (motion === "robot_fall_getup") assert.ok(measures.plainDepth.value > 0.05);
      });
    }
  });
}

test("long shoes are tilted out of the floor, and still touch it", SKIP, async () => {
  const { character } = await opened("characters/cesium-man.gltf");
  const nodes = { hips: 2, head: 20, left: [16, 17, 18, 7, 8, 9], right: [13, 14, 15, 3, 4, 5] };
  const parts = ["UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"];
  const roles = Object.entries(nodes).flatMap(([role, node]) =>
    node.length
      ? node.map((each, i) => [role + parts[i], `node ${each}`])
      : [[role, `node ${node}`]],
  );
  for (const motion of ["perception_neuron", "sam3d_cozyclay"]) {
    const target = { character, roles: Object.fromEntries(roles) };
    const measures = await measureContacts(target, await motionNamed(motion));
    assert.ok(measures.plainDepth.value > 0.03);
    for (const name of ["depth", "gap", "direction"])
      assertBelow(CONTACT_LIMITS[name].of(measures) ?? 0, CONTACT_LIMITS[name].most, name);
  }
});

test("`feet` keeps the toes out of the floor, and the public measure sees them", SKIP, async () => {
  const target = await characterCase("kaykit_rogue.glb");
  const { clip } = await motionNamed("mixamo_walk");
  const depths = {};
  for (const cleanup of ["none", "feet"]) {
    const frames = await playedBody(target, clip, cleanup);
    depths[cleanup] = -Math.min(...frames.map(({ lows }) => lows.leftFoot));
    const { penetration } = measureFeet(
      retarget(clip, target.character, { cleanup }),
      target.character,
    );
    const measured = Math.max(...penetration.left) * target.character.rootScale * frames.scale;
    assertBelow(Math.abs(measured - Math.max(0, depths[cleanup])), 0.005, cleanup);
  }
  assert.ok(depths.none > 0.03);
  assertBelow(depths.feet, 0.01);
});

test("pointed toes stay above the floor", SKIP, async () => {
  const [{ character }, { clips }] = [
    await opened("rig-cases/figure.glb"),
    await opened("rig-cases/toes_down.bvh"),
  ];
  const scene = await playedGlb(await save({ character, clips }, "glb"));
  const lows = Array.from(
    { length: clips[0].frameCount },
    (_, frame) => scene.seek(scene.animations.at(-1), frame * clips[0].frameTime).bounds()[0][1],
  );
  assertBelow(Math.abs(Math.min(...lows)), 0.003);
});

test("a twist bone takes half of the wrist's roll", SKIP, async () => {
  const [{ character }, { clips }] = [
    await opened("rig-cases/twist_bone.glb"),
    await opened("rig-cases/wrist_roll.bvh"),
  ];
  const scene = await playedGlb(await save({ character, clips }, "glb"));
  const [animation] = scene.animations;
  const rolled = (name) => {
    const [forearm, node] = ["LeftForeArm", name].map((each) => scene.root.getObjectByName(each));
    const turnAt = (time) => {
      scene.seek(animation, time);
      return forearm
        .getWorldQuaternion(new Quaternion())
        .invert()
        .multiply(node.getWorldQuaternion(new Quaternion()));
    };
    return Math.max(
      ...Array.from(
        animation.tracks[0].times,
        (time) => turnAt(time).angleTo(new Quaternion()) * DEGREES,
      ),
    );
  };
  assertClose([rolled("LeftHand"), rolled("LeftForeArmTwist")], [120, 60], 3);
});

test("a loop gains no seam", SKIP, async () => {
  const target = await characterCase("michelle.glb");
  const { clips } = await opened("rigs/xbot.glb");
  for (const clip of [
    (await motionNamed("jog_loop")).clip,
    clips.find(({ name }) => name === "walk"),
  ]) {
    const [plain, cleaned] = [
      await playedBody(target, clip, "none"),
      await playedBody(target, clip),
    ];
    for (const role of Object.keys(plain[0].at)) {
      const seamOf = (frames) => frames.at(-1).at[role].distanceTo(frames[0].at[role]);
      assertBelow(seamOf(cleaned) - seamOf(plain), 0.001, `${clip.name}: ${role}`);
    }
  }
});

test("a character's own clip is unchanged, and its steps on the spot are found", SKIP, async () => {
  const { character, clips } = await opened("rigs/xbot.glb");
  const walk = clips.find(({ name }) => name === "walk");
  const target = { character, roles: mixamoNames("mixamorig:") };
  const result = retarget(walk, character);
  const [own, back] = [
    await playedBody(target, walk, "none"),
    await playedBody(target, result.clip, "none"),
  ];
  const places = (frames) =>
    frames.flatMap(({ at }) => Object.values(at).flatMap((place) => [...place]));
  assertBelow(maxDifference(places(back), places(own)), 0.001);
  for (const flags of Object.values(result.contact)) {
    const share = flags.reduce((sum, flag) => sum + flag, 0) / flags.length;
    assert.ok(share > 0.3 && share < 0.75, `${share}`);
  }
  assert.ok(maxDifference(places(await playedBody(target, walk, "body")), places(own)) > 0.001);
});

test("the report names the frame where the body was moved most", SKIP, async () => {
  const target = await characterCase("Y Bot");
  const { clip } = await motionNamed("robot_fall_getup");
  const [plain, cleaned] = [await playedBody(target, clip, "none"), await playedBody(target, clip)];
  const shifts = plain.map(({ at }, frame) => at.hips.distanceTo(cleaned[frame].at.hips));
  const { shift, depth } = cleaned.report.worst;
  assertBelow(Math.max(...shifts) - shifts[shift.frame], 0.02);
  assertBelow(Math.abs(shift.metres - shifts[shift.frame]), 0.02);
  assertBelow(depth.metres, 0.005);
});
