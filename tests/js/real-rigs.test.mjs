// Game characters and odd captures, judged in three.js by the roles in their manifests.
import assert from "node:assert/strict";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import { open, saveWithReport } from "marrow-motion/io";
import { Matrix4, Vector3 } from "three";

import { assertBelow, assertClose } from "../support/assertions.mjs";
import {
  bestQuarterTurn,
  crabAngle,
  CROSS_LINES,
  DEGREES,
  LIMB_LINES,
  worstLine,
} from "../support/body-lines.mjs";
import { needsShared, readShared, runMarrow, sharedPath } from "../support/environment.mjs";
import { playedGlb } from "../support/played-scene.mjs";

const SKIP = needsShared();
const manifest = (folder) =>
  SKIP.skip ? [] : JSON.parse(readShared(folder, "MANIFEST.json")).files;
const opened = (path, options) => open(readShared(path), options);
const rolesNamed = (parts, name) =>
  Object.fromEntries(
    ["left", "right"].flatMap((side) =>
      Object.entries(parts).map(([part, own]) => [side + part, name(side, own)]),
    ),
  );
const PLAIN_ROLES = rolesNamed(
  {
    UpperArm: "Arm",
    LowerArm: "ForeArm",
    Hand: "Hand",
    UpperLeg: "UpLeg",
    LowerLeg: "Leg",
    Foot: "Foot",
  },
  (side, part) => (side === "left" ? "Left" : "Right") + part,
);
const KAYKIT_ROLES = rolesNamed(
  {
    UpperArm: "upperarm",
    LowerArm: "lowerarm",
    Hand: "wrist",
    UpperLeg: "upperleg",
    LowerLeg: "lowerleg",
    Foot: "foot",
    Toes: "toes",
  },
  (side, part) => `${part}.${side[0]}`,
);

/** Puts a motion on a character, and gives what three.js shows. */
async function converted(motion, rig, { cleanup, ...options } = {}) {
  const [[clip], { character }] = [(await opened(motion, options)).clips, await opened(rig)];
  const { bytes, warnings, clips } = await saveWithReport({ character, clips: [clip] }, "glb", {
    cleanup,
    keepOwnClips: false,
  });
  const scene = await playedGlb(bytes);
  const seek = (frame) => scene.seek(scene.animations[0], frame * clip.frameTime);
  const codes = warnings.map(({ code }) => code);
  return {
    clip,
    seek,
    codes,
    warnings,
    ...clips[0],
    at: (frame, name) => seek(frame).positions(name)[0],
  };
}

/** For each frame, the source's and the target's joints by role. */
function framesOf({ clip, seek }, sourceRoles, targetRoles, isJudged = () => true) {
  const positions = marrow.jointPositions(clip);
  const step = Math.ceil(clip.frameCount / 400);
  return Array.from({ length: clip.frameCount }, (_, frame) => frame)
    .filter((frame) => frame % step === 0 && isJudged(frame))
    .map((frame) => {
      const scene = seek(frame);
      const places = Object.fromEntries(
        Object.entries(targetRoles).map(([role, name]) => [role, scene.positions(name)[0]]),
      );
      const source = (role) =>
        sourceRoles[role] &&
        new Vector3().fromArray(
          positions,
          (frame * clip.parents.length + clip.jointNames.indexOf(sourceRoles[role])) * 3,
        );
      return [source, (role) => places[role]?.clone()];
    });
}

for (const { file, roles = file.startsWith("kaykit") && KAYKIT_ROLES } of manifest("rigs")) {
  if (!roles) continue;
  test(`${file} walks`, async (t) => {
    const { character } = await opened(`rigs/${file}`);
    const { humanoid, warnings } = marrow.analyseTarget(character);
    const found = Object.keys(roles).map((role) => [
      role,
      character.boneNames[humanoid.boneMap[role]] ?? null,
    ]);
    assert.deepEqual([Object.fromEntries(found), warnings], [roles, []]);
    const frames = framesOf(
      await converted("rig-cases/walk.bvh", `rigs/${file}`, { cleanup: "none" }),
      PLAIN_ROLES,
      roles,
    );
    const [limbs, crab] = [
      worstLine(frames, LIMB_LINES, bestQuarterTurn(frames)),
      crabAngle(frames.map(([, target]) => target)),
    ];
    t.diagnostic(`limbs ${limbs.toFixed(3)}°, hips ${crab.toFixed(3)}°`);
    assertBelow(limbs, 2, "the limbs' angle");
    assertBelow(crab, 5, "the hips' angle");
  });
}

for (const { file, roles } of manifest("motions")) {
  // The take of Maya's file has no curves.
  if (!roles || file.startsWith("maya_hik")) continue;
  test(`${file} goes onto X Bot`, async (t) => {
    const result = await converted(`motions/${file}`, "rigs/xbot.glb", { cleanup: "none" });
    // The Kinect's y runs down. Frames 2 to 6 of the other are a kilometre off, beyond a float.
    const upright = new Matrix4().makeRotationX(file.startsWith("azure") ? Math.PI : 0);
    const isJudged = (frame) => !file.startsWith("shadermotion") || frame < 2 || frame > 6;
    const frames = framesOf(result, roles, manifest("rigs")[0].roles, isJudged);
    const turn = bestQuarterTurn(frames, upright);
    const [limbs, lines] = [LIMB_LINES, CROSS_LINES].map((each) => worstLine(frames, each, turn));
    t.diagnostic(`limbs ${limbs.toFixed(3)}°, lines ${lines.toFixed(3)}°; ${result.codes}`);
    assertBelow(limbs, 2, "the limbs' angle");
    assertBelow(lines, 5, "the angle of the shoulder and hip lines");
    assert.deepEqual(
      result.codes.filter((code) => /humanoid|upright|sides|up-axis/.test(code)),
      [],
    );
  });
}

test("a head with hands, a bird and a dog are not taken for people in silence", SKIP, async () => {
  const searches = [
    marrow.analyseTarget((await opened("rigs/rpm_halfbody.glb")).character),
    marrow.analyseClip((await opened("motions/truebones_flamingo.bvh")).clips[0]),
    marrow.analyseClip((await opened("motions/mann_dog.bvh")).clips[0]),
  ];
  for (const { humanoid, confidence, warnings } of searches) {
    assertBelow(confidence, 0.5, "the confidence");
    assert.ok(!humanoid || warnings.some(({ message }) => /may not be a person's/.test(message)));
  }
});

test("inspect says how sure each role is, and why", SKIP, () => {
  const { stdout } = runMarrow(sharedPath(), "inspect", "rigs/boxman.glb");
  assert.match(
    stdout,
    /leftLowerLeg +leg_lower\.L +1\.00 \(name, shape, skin\)\n.*leftFoot +null/s,
  );
});

const onFigure = (file, options) => converted(`rig-cases/${file}`, "rig-cases/figure.glb", options);
const lowest = ({ seek }, frame) => seek(frame).bounds()[0][1];
const ALL_FRAMES = Array.from({ length: 60 }, (_, frame) => frame);

test(
  "spare, loose and missing bones give the plain figure's walk, and sleeves follow",
  SKIP,
  async () => {
    const plain = await onFigure("walk.bvh", { cleanup: "none" });
    for (const file of [
      "control_bones",
      "feet_under_root",
      "sleeve_chain",
      "no_hands_or_feet",
      "posed_mid_stride",
    ]) {
      const odd = await converted("rig-cases/walk.bvh", `rig-cases/${file}.glb`, {
        cleanup: "none",
      });
      assert.deepEqual(odd.codes, [], file);
      for (const frame of [0, 17, 40]) {
        const names = odd
          .seek(frame)
          .nodes.map(([name]) => name)
          .filter((name) => /^(Left|Right|Head)/.test(name));
        assert.ok(names.length > 10);
        for (const name of names)
          assertBelow(
            odd.at(frame, name).distanceTo(plain.at(frame, name.replace("Sleeve", ""))),
            0.002,
            `${file}: ${name}`,
          );
      }
    }
  },
);

test(
  "low collars keep the shoulders apart, and a turned rest pose walks the way it faces",
  SKIP,
  async () => {
    const collars = await onFigure("low_collars.bvh");
    for (const frame of ALL_FRAMES)
      assertClose(
        collars.at(frame, "LeftArm").distanceTo(collars.at(frame, "RightArm")),
        0.36,
        0.005,
      );
    const frames = framesOf(await onFigure("rest_turned_30.bvh"), PLAIN_ROLES, PLAIN_ROLES).map(
      ([, target]) => target,
    );
    assertBelow(crabAngle(frames), 1, "the hips' angle");
    const travel = frames.at(-1)("leftUpperLeg").sub(frames[0]("leftUpperLeg"));
    assertClose(Math.atan2(travel.x, travel.z) * DEGREES, 30, 1);
  },
);

test("a tilted or drifting floor is named by default, and levelled by `video`", SKIP, async () => {
  for (const file of ["camera_tilted.bvh", "floor_drifts.bvh"]) {
    assert.match(
      (await onFigure(file)).warnings.find(({ code }) => code === "uneven-floor").message,
      /slopes.*--cleanup video/,
    );
    const level = await onFigure(file, { cleanup: "video" });
    assert.ok(!level.codes.includes("uneven-floor"));
    for (const frame of ALL_FRAMES) {
      assertClose(lowest(level, frame), 0, 0.02, `${file}: the feet`);
      assertBelow(
        level
          .at(frame, "Head")
          .sub(level.at(frame, "Hips"))
          .angleTo(new Vector3(0, 1, 0)) * DEGREES,
        1.5,
        `${file}: the lean`,
      );
    }
  }
});

test("what does not stand keeps its way up and its height", SKIP, async () => {
  // The source's hips, in metres. Its legs are 7% longer than the figure's.
  for (const [file, frame, height] of [
    ["swim_prone", 40, 1],
    ["handstand", 40, 1.12],
    ["hang", 40, 1.44],
    ["lie_bed", 40, 0.6],
    ["floor_then_box", 200, 1.44],
    ["floor_then_box", 0, 0.94],
  ]) {
    const { source, at, codes } = await onFigure(`${file}.bvh`);
    assert.deepEqual([source.upAxis, codes], ["+Y", []], file);
    assertClose(source.floorHeight, 0, 3, `${file}: the floor`);
    assertClose(at(frame, "Hips").y, height, 0.07, `${file}: the hips`);
  }
});

test("a low pose that hovers comes down, and a level foot is not on tiptoe", SKIP, async () => {
  assertClose(
    lowest(await onFigure("kneel_above_zero.bvh"), 30),
    0,
    0.02,
    "the kneeler's lowest vertex",
  );
  assertClose(
    lowest(await converted("motions/avlab_kneel.bvh", "rigs/xbot.glb"), 250),
    0,
    0.05,
    "the faller's lowest vertex",
  );
  const { at } = await converted("motions/brekel_kinect.bvh", "rigs/xbot.glb");
  const heels = ALL_FRAMES.map((frame) =>
    Math.min(...["Left", "Right"].map((side) => at(frame * 2, `mixamorig:${side}Foot`).y)),
  );
  // X Bot's ankle is 8.7 cm above a flat sole.
  assertClose(
    heels.toSorted((a, b) => a - b)[30],
    0.087,
    0.02,
    "the usual height of the lower ankle",
  );
});

test("a glitch stays in its frames and is reported, and `repair` bridges it", SKIP, async () => {
  const [plain, glitch, repaired] = [
    await onFigure("walk.bvh"),
    await onFigure("glitch_frame.bvh"),
    await onFigure("glitch_frame.bvh", { repair: true }),
  ];
  assert.match(glitch.warnings[0].message, /frame 13\b.*--repair/);
  assert.deepEqual(repaired.codes, []);
  for (const frame of ALL_FRAMES) {
    const gap = ({ at }) => at(frame, "LeftFoot").distanceTo(plain.at(frame, "LeftFoot"));
    assert.ok(frame === 13 ? gap(glitch) > 40 : gap(glitch) < 0.005, `frame ${frame}`);
    assertBelow(gap(repaired), 0.02);
  }
  assert.match(
    (await converted("motions/unitychan_walk.fbx", "rigs/xbot.glb")).warnings.find(
      ({ code }) => code === "glitch-frames",
    ).message,
    /frame 0\b/,
  );
  const shader = await converted("motions/shadermotion.bvh", "rigs/xbot.glb");
  assert.match(shader.warnings.find(({ code }) => code === "glitch-frames").message, /to 6/);
  for (const frame of [0, 1, 7, 8, 20])
    assertClose(shader.at(frame, "mixamorig:Hips").y, 1, 0.25, `frame ${frame}`);
});

test("a BVH without its MOTION line reads, with a warning", SKIP, async () => {
  const { clips, warnings } = await opened("motions/maya_run.bvh");
  assert.deepEqual(
    [clips[0].frameCount, warnings.map(({ code }) => code)],
    [173, ["missing-motion-line"]],
  );
});
