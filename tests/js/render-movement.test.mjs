// Moving cameras, and the labels that depend on them.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { readBvh, readNpz, retarget, writeNpz } from "marrow-motion";
import { save } from "marrow-motion/io";
import { renderMotions } from "marrow-motion/node";
import { init } from "marrow-motion/render";
import { init as initTools, sampleWalkBvh } from "marrow-motion/tools";
import { Matrix4, Vector3 } from "three";

import { assertBelow, assertClose, maxDifference, maxDistance } from "../support/assertions.mjs";
import { folderWith, runMarrow, scratchFolder } from "../support/environment.mjs";
import { generatedSmplx, plainSmplx } from "../support/generated-body.mjs";
import { readFrame } from "../support/images.mjs";
import { readJson, WALK, writeShortWalk, Y_BOT } from "../support/rendering.mjs";
import { texturedMannequin } from "../support/textured-character.mjs";

await Promise.all([init(), initTools()]);

async function render(t, motion, options) {
  const [result] = await renderMotions([motion], {
    out: scratchFolder(t),
    video: false,
    width: 208,
    height: 120,
    ...options,
  });
  assert.equal(result.status, "rendered", result.error?.message);
  return result.folder;
}

const floatsOf = (...path) => new Float32Array(new Uint8Array(readFileSync(join(...path))).buffer);
const inCamera = ({ worldToCamera }, xyz, at = 0) =>
  new Vector3().fromArray(xyz, at).applyMatrix4(new Matrix4().set(...worldToCamera.flat()));

function pixelOf(camera, xyz, at) {
  const { x, y, z } = inCamera(camera, xyz, at);
  return [(camera.K[0][0] * x) / z + camera.K[0][2], (camera.K[1][1] * y) / z + camera.K[1][2]];
}

test("a camera that orbits or follows keeps the margin, and records each frame", async (t) => {
  const distances = [];
  for (const move of [{ orbit: 20 }, { orbit: -15, follow: true }, { follow: true }]) {
    const folder = await render(t, WALK, { ...move, fps: 2, azimuthDeg: 30, exportVertices: true });
    const [{ frames }, { world, uv }] = [
      readJson(folder, "cameras.json"),
      readJson(folder, "joints.json"),
    ];
    const vertices = floatsOf(folder, "vertices.f32");
    let edge = 1;
    frames.forEach((camera, frame) => {
      assertClose(camera.yaw, ((30 + ((move.orbit ?? 0) * frame) / 2) * Math.PI) / 180, 1e-9);
      assertClose(
        uv[frame],
        world[frame].map((joint) => pixelOf(camera, joint)),
        1e-3,
      );
      const [u, v] = uv[frame][0].map(Math.floor);
      assert.equal(readFrame(join(folder, "mask"), frame).data[v * 208 + u], 255);
      const length = vertices.length / frames.length;
      for (let at = frame * length; at < (frame + 1) * length; at += 3) {
        const [x, y] = pixelOf(camera, vertices, at);
        edge = Math.min(edge, x / 208, 1 - x / 208, y / 120, 1 - y / 120);
      }
    });
    assertClose(edge, 0.08, 1e-4, "the margin");
    const { worldToCamera, static: isStatic } = readJson(folder, "camera.json");
    assert.deepEqual(
      [worldToCamera, isStatic, frames.length],
      [frames[0].worldToCamera, false, 36],
    );
    distances.push(Math.max(...frames.map((camera, frame) => inCamera(camera, world[frame][0]).z)));
  }
  assertBelow(distances[2], distances[0] * 0.6, "a following camera's distance");
});

test("a camera passes through its path's keys, and holds the last", (t) => {
  const keys = [
    { time: 0, position: [0, 1, 5], target: [0, 1, 0] },
    { time: 0.5, position: [4, 2, 3], target: [0, 1, 1], fMm: 70 },
    { time: 1.5, position: [5, 3, -1], target: [1, 0, 2] },
  ];
  const folder = folderWith(t, {
    "path.json": JSON.stringify(keys),
    "back.json": JSON.stringify(keys.toReversed()),
    "walk.bvh": sampleWalkBvh(),
  });
  const run = (path) =>
    runMarrow(
      folder,
      ..."render walk.bvh --no-video --out o --fps 4 --camera-path".split(" "),
      path,
    );
  assert.equal(run("path.json").status, 0);
  const { frames } = readJson(folder, "o/walk/cameras.json");
  for (const [frame, { position, target }] of [
    [0, keys[0]],
    [2, keys[1]],
    [6, keys[2]],
    [15, keys[2]],
  ]) {
    assertClose(Object.values(frames[frame].position), position, 1e-9);
    assertClose(pixelOf(frames[frame], target), [416, 240], 1e-6);
  }
  assertClose(frames[2].K[0][0] / frames[0].K[0][0], 2, 1e-9);
  assert.ok(frames[4].position.x > 4 && frames[4].position.z < 3);
  assert.match(run("back.json").stderr, /back\.json: .*the time of key 2 must be later/);
});

test("a frame warped by its flow gives the next", async (t) => {
  const rig = join(
    folderWith(t, { "hero.glb": await save({ character: texturedMannequin() }, "glb") }),
    "hero.glb",
  );
  const [width, height] = [480, 400];
  const sceneBox = { x: 1, z: 0, sx: 0.5, sy: 0.5, sz: 0.5 };
  const look = {
    rig,
    variants: ["textured"],
    keepFrames: true,
    light: "none",
    width,
    height,
    sceneBox,
  };
  const folder = await render(t, writeShortWalk(scratchFolder(t), "walk.bvh", 30), {
    ...look,
    fps: 8,
    frames: 4,
    orbit: 60,
    extras: ["flow", "depth"],
  });
  assert.deepEqual(readdirSync(join(folder, "flow")), ["000000.flo", "000001.flo", "000002.flo"]);
  const { frames: cameras } = readJson(folder, "cameras.json");
  for (const frame of [0, 1, 2]) {
    const file = floatsOf(folder, `flow/00000${frame}.flo`);
    assert.deepEqual([file[0], ...new Int32Array(file.buffer, 4, 2)], [202021.25, width, height]);
    const [[now, next], [mask, nextMask], [depth]] = ["textured/frames", "mask", "depth"].map(
      (name) => [frame, frame + 1].map((each) => readFrame(join(folder, name), each).data),
    );
    const [warped, still] = [[], []];
    const toWorld = new Matrix4().set(...cameras[frame].worldToCamera.flat()).invert();
    for (let at = 0; at < mask.length; at++) {
      const [x, y, du, dv] = [
        at % width,
        Math.floor(at / width),
        file[3 + at * 2],
        file[4 + at * 2],
      ];
      if (!mask[at] && depth[at] > 0 && at % 97 === 0) {
        const [[fx, , cx], [, fy, cy]] = cameras[frame].K;
        // Depth is rounded to a millimetre.
        const [nearest, furthest] = [-0.5, 0.5].map((slack) => {
          const point = new Vector3((x + 0.5 - cx) / fx, (y + 0.5 - cy) / fy, 1).multiplyScalar(
            (depth[at] + slack) / 1000,
          );
          return pixelOf(cameras[frame + 1], point.applyMatrix4(toWorld).toArray());
        });
        assertClose(
          [x + 0.5 + du, y + 0.5 + dv],
          nearest,
          maxDifference(nearest, furthest) + 1e-3,
          "the stage's flow",
        );
      }
      if (!mask[at]) continue;
      const [left, top] = [Math.floor(x + du), Math.floor(y + dv)];
      const taps = [0, 1].flatMap((i) =>
        [0, 1].map((j) => [
          (top + j) * width + left + i,
          (1 - Math.abs(x + du - left - i)) * (1 - Math.abs(y + dv - top - j)),
        ]),
      );
      if (taps.some(([tap]) => !nextMask[tap])) continue;
      const gap = (seen) => Math.max(...[0, 1, 2].map((k) => Math.abs(seen(k) - now[at * 3 + k])));
      warped.push(
        gap((k) => taps.reduce((sum, [tap, weight]) => sum + next[tap * 3 + k] * weight, 0)),
      );
      still.push(gap((k) => next[at * 3 + k]));
    }
    const [ours, theirs] = [warped, still].map(
      (gaps) => gaps.toSorted((a, b) => a - b)[gaps.length >> 1],
    );
    t.diagnostic(
      `frame ${frame}: ${warped.length} pixels, median gap ${ours.toFixed(2)}; unwarped ${theirs}`,
    );
    assert.ok(warped.length > 5000);
    assertBelow(ours, Math.min(3, theirs / 8), "the median gap, of 255,");
  }
});

test("SMPL parameters give the drawn vertices in each frame's camera", async (t) => {
  const members = generatedSmplx(330, { directions: 12 });
  const filled = (value, ...shape) => ({
    data: new Float64Array(shape.reduce((a, b) => a * b)).map((_, at) => value(at)),
    shape,
  });
  const folder = folderWith(t, {
    "body/SMPLX_NEUTRAL.npz": writeNpz(members),
    "walk.bvh": sampleWalkBvh(),
    "amass.npz": writeNpz({
      trans: filled((at) => 1 + at / 50, 40, 3),
      root_orient: filled((at) => (at % 3 ? 0.1 : 1.5), 40, 3),
      pose_body: filled((at) => Math.sin(at % 63) / 3, 40, 63),
      betas: filled((at) => 1 - at / 4, 10),
    }),
  });
  for (const [motion, scale] of [
    ["walk.bvh", 1],
    ["amass.npz", 1.2],
  ]) {
    const transform = { scale, yawDeg: 50, offsetX: 1 };
    const options = {
      body: join(folder, "body"),
      transform,
      orbit: 90,
      frames: 3,
      phase: 0.5,
      exportVertices: true,
    };
    const out = await render(t, join(folder, motion), { ...options, exportSmpl: true });
    const smpl = readNpz(readFileSync(join(out, "smpl.npz")));
    const pose = plainSmplx(members, smpl.betas.data);
    const parts = [
      "global_orient",
      "body_pose",
      "jaw_pose",
      "leye_pose",
      "reye_pose",
      "left_hand_pose",
      "right_hand_pose",
    ];
    const unturned = Array.from({ length: 55 }, () => [1, 0, 0, 0, 1, 0, 0, 0, 1]).flat();
    const shaped = pose(unturned, [0, 0, 0]);
    const pelvis = [0, 1, 2].map((axis) =>
      members.shapedirs.data
        .subarray(axis * members.shapedirs.shape[2])
        .slice(0, smpl.betas.data.length)
        .reduce(
          (sum, value, i) => sum + value * smpl.betas.data[i],
          members.v_template.data[axis] - shaped[axis],
        ),
    );
    const drawn = floatsOf(out, "vertices.f32");
    readJson(out, "cameras.json").frames.forEach((camera, frame) => {
      const row = (name) => [
        ...smpl[name].data.subarray(frame * smpl[name].shape[1], (frame + 1) * smpl[name].shape[1]),
      ];
      const vectors = parts.flatMap(row);
      const matrices = Array.from({ length: 55 }, (_, joint) =>
        new Vector3().fromArray(vectors, joint * 3),
      ).flatMap((turn) =>
        new Matrix4()
          .makeRotationAxis(turn.clone().normalize(), turn.length())
          .transpose()
          .elements.filter((_, at) => at < 11 && at % 4 < 3),
      );
      const expected = pose(matrices, pelvis).map(
        (value, at) => value * smpl.scale.data[0] + row("transl")[at % 3],
      );
      const seen = Array.from({ length: 330 }, (_, vertex) =>
        inCamera(camera, drawn, (frame * 330 + vertex) * 3).toArray(),
      );
      assertBelow(maxDistance(seen.flat(), expected), 2e-5, motion);
    });
    assertClose(
      readJson(out, "joints.json").world[0][0].toSpliced(1, 1),
      [1, 0],
      1e-5,
      "the first frame's place",
    );
  }
  await assert.rejects(render(t, WALK, { exportSmpl: true }), /need a body model/);
});

test("textured renders play morphs and cut holes, in their labels too", async (t) => {
  const character = texturedMannequin();
  const { clip } = retarget(readBvh(sampleWalkBvh()), character);
  const weights = new Float64Array(clip.frameCount).map((_, frame) => Number(frame >= 15));
  const morphTracks = [{ mesh: character.parts[0].name, name: "wide", weights }];
  const folder = folderWith(t, {
    "holes.glb": await save({ character: texturedMannequin({ hasHoles: true }) }, "glb"),
  });
  const areas = async (motion, rig, variant) => {
    const out = await render(t, join(folder, motion), {
      rig: join(folder, rig),
      variants: [variant],
      fps: 1,
      frames: 2,
      cameraPath: [{ time: 0, position: [0, 1, 5], target: [0, 1, 0] }],
    });
    return [0, 1].map((frame) => readFrame(join(out, "mask"), frame).data.filter(Boolean).length);
  };
  for (const file of ["wide.glb", "wide.fbx"]) {
    writeFileSync(
      join(folder, file),
      await save({ character, clips: [{ ...clip, morphTracks }] }, file.slice(-3)),
    );
    const [clay, textured] = [await areas(file, file, "skin"), await areas(file, file, "textured")];
    assertClose(textured[0], clay[0], 3, file);
    assert.ok(textured[1] > clay[1] * 1.2, file);
  }
  const [[whole], [holed]] = [
    await areas("wide.glb", "holes.glb", "skin"),
    await areas("wide.glb", "holes.glb", "textured"),
  ];
  assert.ok(holed < whole * 0.97 && holed > whole * 0.6, `${holed} of ${whole}`);
});

test("a rate above the clip's interpolates, and the motion's warnings are printed", async (t) => {
  const folder = scratchFolder(t);
  const motion = writeShortWalk(folder);
  for (const rig of [undefined, Y_BOT]) {
    const { world } = readJson(
      await render(t, motion, { rig, fps: 120, frames: 9 }),
      "joints.json",
    );
    const steps = world
      .slice(1)
      .map((joints, frame) => maxDistance(joints.flat(), world[frame].flat()));
    assert.ok(Math.min(...steps) > Math.max(...steps) / 2, String(steps));
  }
  writeFileSync(motion, readFileSync(motion, "utf8").replace(/Frames: \d+/, "Frames: 12"));
  const warnings = (...args) =>
    runMarrow(folder, ...args, "--repair").stderr.match(/^warning: .*/gm);
  const converted = warnings("convert", "walk.bvh", "walk.glb");
  assert.ok(converted.length > 0);
  assert.deepEqual(warnings("render", "walk.bvh", "--no-video", "--out", "o"), converted);
});
