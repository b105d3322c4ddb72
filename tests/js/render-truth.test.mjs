// What a render says, against cozyclay, three.js and plain loops.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { cameraFromRecord, projectPoints, readNpz, sliceClip, writeNpz } from "marrow-motion";
import { save } from "marrow-motion/io";
import { openFile, renderMotions } from "marrow-motion/node";
import { init, sampleWalkBvh } from "marrow-motion/tools";
import { Group, MeshStandardMaterial, Vector3 } from "three";
import { GLTFExporter } from "three/addons/exporters/GLTFExporter.js";

import { assertBelow, assertClose, maxDistance } from "../support/assertions.mjs";
import { needsShared, readShared, scratchFolder, sharedPath } from "../support/environment.mjs";
import { generatedSmplx } from "../support/generated-body.mjs";
import { readFrame } from "../support/images.mjs";
import { cozyclay, loadBot, threeVertices, walkBytes } from "../support/oracle.mjs";
import { playedGlb } from "../support/played-scene.mjs";
import { readJson, WALK, writeShortWalk, Y_BOT } from "../support/rendering.mjs";
import { layOut } from "../support/vite-projects.mjs";

await init();
const SMALL = { video: false, width: 208, height: 120 };

async function render(t, motion, options) {
  const [result] = await renderMotions([motion], { out: scratchFolder(t), ...SMALL, ...options });
  assert.equal(result.status, "rendered", result.error?.message);
  return result.folder;
}

/** Y Bot as CozyClay plays the walk, with its calibration. */
async function studioPlayback(fps, { scale, offsetY, yawDeg = 0, offsetX = 0, offsetZ = 0 } = {}) {
  const { decodeMotionNpz } = await cozyclay("src/ardy/npz.js");
  const { retimeMotion } = await cozyclay("src/ardy/retime.js");
  const { applyMotionCalibration } = await cozyclay("src/ardy/motion-calibration.js");
  const { applyMotionFrame } = await cozyclay("src/ardy/playback.js");
  const read = await decodeMotionNpz(new Uint8Array(walkBytes()));
  const take = retimeMotion(applyMotionCalibration(read, { scale, offsetY }).motion, fps);
  const bot = loadBot("y");
  const group = new Group().add(bot);
  group.position.set(offsetX, 0, offsetZ);
  group.rotation.y = (yawDeg * Math.PI) / 180;
  return (frame) => {
    applyMotionFrame(bot, take, frame);
    group.updateMatrixWorld(true);
    return bot;
  };
}

function assertJointsFollow(folder, play) {
  const { world, uv, depth, joints } = readJson(folder, "joints.json");
  const camera = cameraFromRecord(readJson(folder, "camera.json"));
  assert.equal(joints.length, 22);
  world.forEach((points, frame) => {
    const bot = play(frame);
    const expected = joints.flatMap(({ name }) =>
      bot.getObjectByName(`mixamorig${name}`).getWorldPosition(new Vector3()).toArray(),
    );
    assertBelow(maxDistance(points.flat(), expected), 2e-5, `frame ${frame}'s distance`);
    const stated = uv[frame].map((place, joint) => [...place, depth[frame][joint]]);
    assertClose(stated, projectPoints(expected, camera), 2e-3);
  });
  return world.length;
}

test("the walk's joints on Y Bot are cozyclay's, within 0.02 mm", async (t) => {
  const folder = await render(t, WALK, { rig: Y_BOT });
  assert.equal(assertJointsFollow(folder, await studioPlayback(24)), 432);
  assert.equal(readdirSync(join(folder, "mask")).length, 432);
  assert.deepEqual(readJson(folder, "joints.json").joints[3], {
    name: "Spine2",
    bone: "mixamorigSpine2",
    cskel27: "Spine3",
  });
});

test("a transform, vertices, contact and framing agree with three.js and brute force", async (t) => {
  const transform = { scale: 1.1, yawDeg: 40, offsetX: 2, offsetY: 0.2, offsetZ: -1 };
  const box = { min: [2.5, 0, 0], max: [4, 0.9, 1.5] };
  const folder = await render(t, WALK, {
    rig: Y_BOT,
    transform,
    box,
    fps: 1,
    exportVertices: true,
  });
  const play = await studioPlayback(1, transform);
  assertJointsFollow(folder, play);

  const { frames, vertexCount } = readJson(folder, "vertices.json");
  assert.deepEqual([frames, vertexCount], [18, 165_960]);
  const all = new Float32Array(new Uint8Array(readFileSync(join(folder, "vertices.f32"))).buffer);
  const frameOf = (frame) => all.subarray(frame * vertexCount * 3, (frame + 1) * vertexCount * 3);
  assertBelow(maxDistance(frameOf(17), threeVertices(play(17))), 2e-5);

  const contact = readJson(folder, "contact.json").frames;
  assert.ok(contact.some(({ verticesInside }) => verticesInside > 0));
  contact.forEach((stated, frame) => {
    let [least, inside] = [Infinity, 0];
    const points = frameOf(frame);
    for (let at = 0; at < points.length; at += 3) {
      const past = (i) => Math.max(box.min[i] - points[at + i], points[at + i] - box.max[i]);
      const [x, y, z] = [past(0), past(1), past(2)];
      const deepest = Math.max(x, y, z);
      inside += Number(deepest <= 0);
      const outside = Math.sqrt(Math.max(x, 0) ** 2 + Math.max(y, 0) ** 2 + Math.max(z, 0) ** 2);
      least = Math.min(least, outside || deepest);
    }
    assertClose(
      Object.values(stated),
      [least, Math.max(0, least), Math.max(0, -least), inside],
      1e-6,
    );
  });

  const camera = cameraFromRecord(readJson(folder, "camera.json"));
  const sides = [camera.width, camera.height];
  const edge = projectPoints(all, camera).reduce((least, value, at) => {
    const share = value / sides[at % 3];
    return at % 3 === 2 ? least : Math.min(least, share, 1 - share);
  }, 1);
  assertClose(edge, 0.08, 1e-5, "the margin");
});

test("extras agree with the mask, and each camera sees its own side", async (t) => {
  const folder = await render(t, writeShortWalk(scratchFolder(t)), {
    width: 320,
    height: 320,
    azimuthDeg: [0, 90, -90],
    extras: ["depth", "normal", "parts", "visibility", "boxes", "sheet"],
  });
  const views = ["az0_el5", "az90_el5", "az-90_el5"].map((name) => join(folder, name));
  for (const view of views) {
    const [mask, parts, depth] = ["mask", "parts", "depth"].map((name) =>
      readFrame(join(view, name), 4),
    );
    const boxOf = (holds) => {
      const pixels = [...parts.data.keys()].filter(holds);
      const [xs, ys] = [pixels.map((at) => at % 320), pixels.map((at) => Math.floor(at / 320))];
      return xs.length ? [Math.min(...xs), ys[0], Math.max(...xs) + 1, ys.at(-1) + 1] : null;
    };
    const boxes = readJson(view, "boxes.json");
    assert.deepEqual(
      boxes.body[4],
      boxOf((at) => mask.data[at]),
    );
    assert.deepEqual(
      boxes.parts[4],
      boxes.partNames.map((_, i) => boxOf((at) => parts.data[at] === i + 1)),
    );
    const joints = readJson(view, "joints.json");
    const [u, v] = joints.uv[4][5].map(Math.floor);
    assertClose(joints.depth[4][5] - depth.data[v * 320 + u] / 1000, 0.08, 0.06, "the head's skin");
  }
  const seen = views.map((view) => {
    const { joints, visibility } = readJson(view, "visibility.json");
    return ["LeftArm", "RightArm", "Head"].map((name) => visibility[4][joints.indexOf(name)]);
  });
  assert.deepEqual(seen, [[2, 2, 2], [2, 1, 2], [1, 2, 2]]); // prettier-ignore
});

test("joints behind the box are hidden, and those past the edge are outside", async (t) => {
  const camera = {
    width: 200,
    height: 100,
    fovDeg: 15,
    yaw: 0,
    pitch: 0,
    position: { x: 0, y: 0.6, z: 6 },
  };
  const [{ folder, warnings }] = await renderMotions([writeShortWalk(scratchFolder(t))], {
    out: scratchFolder(t),
    video: false,
    cameras: [camera],
    sceneBox: { x: 0, z: 2, sx: 2, sy: 0.7, sz: 0.2 },
    extras: ["visibility"],
  });
  const { joints, visibility } = readJson(folder, "visibility.json");
  const seen = ["Head", "LeftLeg", "Hips"].map((name) => visibility[0][joints.indexOf(name)]);
  assert.deepEqual(seen, [0, 1, 2]);
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ["outside-margin"],
  );
});

test("real characters stand on the floor over the origin, facing +Z", needsShared(), async (t) => {
  const motion = writeShortWalk(scratchFolder(t));
  for (const name of readdirSync(sharedPath("characters")).filter(
    (file) => !file.endsWith(".json"),
  )) {
    const options = { rig: sharedPath("characters", name), exportVertices: true, workers: 1 };
    const folder = await render(t, motion, options);
    const { world, joints } = readJson(folder, "joints.json");
    const at = (joint, frame = 0) => world[frame][joints.findIndex((one) => one.name === joint)];
    assertClose([at("Hips")[0], at("Hips")[2]], [0, 0], 1e-5, name);
    assert.ok(at("LeftUpLeg")[0] > at("RightUpLeg")[0] && at("Hips", 7)[2] > 0.1, name);
    const vertices = new Float32Array(
      new Uint8Array(readFileSync(join(folder, "vertices.f32"))).buffer,
    );
    const lowest = vertices.reduce((y, value, i) => (i % 3 === 1 ? Math.min(y, value) : y), 9);
    assertBelow(Math.abs(lowest), 0.05, `${name}'s lowest point`);
  }
});

test("Kimodo and AMASS files render", needsShared(), async (t) => {
  const motions = [
    "kimodo/motions/soma_run_leap.npz",
    "kimodo/motions/g1_stairs.npz",
    "smplx/amass_clip.npz",
  ];
  const options = { ...SMALL, out: scratchFolder(t), fps: 6 };
  const results = await renderMotions(
    motions.map((path) => sharedPath(path)),
    options,
  );
  for (const { folder, status, error } of results) {
    assert.equal(status, "rendered", error?.message);
    assert.ok(readFrame(join(folder, "mask"), 0).data.some(Boolean));
  }
  assert.equal(results[0].frames, 30);
});

test(
  "a body is drawn with its golden vertices, and takes any other motion",
  needsShared(),
  async (t) => {
    const body = sharedPath("kimodo/somaskel77");
    const leap = sharedPath("kimodo/motions/soma_run_leap.npz");
    const folder = await render(t, leap, { body, fps: 2, exportVertices: true, extras: ["parts"] });
    const golden = readNpz(readShared("kimodo/soma_golden.npz"));
    const [rootX, , rootZ] = golden.posed_joints_77.data;
    const length = golden.vertices.data.length / 3;
    const all = new Float32Array(new Uint8Array(readFileSync(join(folder, "vertices.f32"))).buffer);
    // The golden's second pose is frame 75 of 30 a second.
    const expected = golden.vertices.data
      .slice(length, 2 * length)
      .map((value, at) => value - [rootX, 0, rootZ][at % 3]);
    assertBelow(maxDistance(all.subarray(5 * length, 6 * length), expected), 1e-5);
    assert.ok(new Set(readFrame(join(folder, "parts"), 9).data).size > 5);

    const walked = await render(t, writeShortWalk(scratchFolder(t)), { body, workers: 1 });
    assert.equal(readJson(walked, "joints.json").world[0].length, 22);
    await assert.rejects(
      renderMotions([leap], { ...SMALL, out: walked, body: walked }),
      /SMPLX_NEUTRAL/,
    );
  },
);

test("an AMASS motion whose pelvis is at zero is raised onto the floor", async (t) => {
  const zeros = (...shape) => ({ data: new Float64Array(shape[0] * shape[1]), shape });
  // AMASS has z up, so a standing body is turned a quarter about x.
  const upright = {
    ...zeros(4, 3),
    data: new Float64Array(12).map((_, at) => (at % 3 ? 0 : Math.PI / 2)),
  };
  const folder = layOut(scratchFolder(t), {
    "body/SMPLX_NEUTRAL.npz": writeNpz(generatedSmplx(330, { directions: 12 })),
    "sunk.npz": writeNpz({ trans: zeros(4, 3), root_orient: upright, pose_body: zeros(4, 63) }),
  });
  const out = await render(t, join(folder, "sunk.npz"), { body: join(folder, "body") });
  const heights = readJson(out, "joints.json").world[0].map(([, y]) => y);
  assertClose(Math.min(...heights), 0, 0.1, "the lowest joint");
  assert.ok(readFrame(join(out, "mask"), 0).data.some(Boolean));
});

test("a Mixamo character plays alike from FBX and from GLB", async (t) => {
  // GLTFExporter reads its blobs as a browser does.
  globalThis.FileReader = class {
    readAsArrayBuffer = async (blob) => {
      this.result = await blob.arrayBuffer();
      this.onloadend();
    };
  };
  const bot = loadBot("y");
  bot.traverse((node) => node.isMesh && (node.material = new MeshStandardMaterial()));
  const glb = await new GLTFExporter().parseAsync(bot, { binary: true });
  const rig = join(layOut(scratchFolder(t), { "bot.glb": new Uint8Array(glb) }), "bot.glb");
  const folder = await render(t, WALK, { rig, fps: 1 });
  assert.equal(readJson(folder, "meta.json").posing, "studio");
  assertJointsFollow(folder, await studioPlayback(1));
});

for (const [name, rig, options] of [
  ["Y Bot", Y_BOT, {}],
  ["Michelle", sharedPath("rigs/michelle.glb"), needsShared()],
]) {
  test(
    `on ${name} a clip is drawn as it is exported, and a take as CozyClay's`,
    options,
    async (t) => {
      const out = scratchFolder(t);
      const motion = join(layOut(out, { "stroll.bvh": sampleWalkBvh() }), "stroll.bvh");
      const [clip] = (await openFile(motion)).clips;
      const fps = Math.round(1 / clip.frameTime);
      const take = await save({ clips: [sliceClip(clip, 0, 4)] }, "npz");
      const motions = [motion, join(layOut(out, { "steps.npz": take }), "steps.npz")];
      const folders = (await renderMotions(motions, { ...SMALL, out, rig, fps })).map(
        (each) => each.folder,
      );
      assert.deepEqual(
        folders.map((folder) => readJson(folder, "meta.json").posing),
        ["retargeted", "studio"],
      );

      const { character } = await openFile(rig);
      const scene = await playedGlb(
        await save({ character, clips: [clip] }, "glb", { keepOwnClips: false }),
      );
      const { world, joints } = readJson(folders[0], "joints.json");
      const exported = (frame) => {
        scene.seek(scene.animations[0], frame * clip.frameTime);
        return joints.map(({ name }) => scene.positions(`mixamorig:${name}`)[0]);
      };
      const shift = new Vector3(...world[0][0]).sub(exported(0)[0]);
      const [[, soles]] = scene.seek().bounds();
      assertClose(shift.y, -soles, 1e-4, "the lift onto the floor");
      assert.equal(world.length, clip.frameCount);
      world.forEach((points, frame) => {
        const expected = exported(frame).flatMap((place) => place.add(shift).toArray());
        assertBelow(maxDistance(points.flat(), expected), 1e-4, `frame ${frame}'s distance`);
      });
    },
  );
}

test("a warning about the character names its file", needsShared(), async (t) => {
  const [out, rig] = [scratchFolder(t), sharedPath("rigs/larry.fbx")];
  const options = { ...SMALL, out, rig, variants: ["textured"], frames: 1 };
  const [{ warnings }] = await renderMotions([writeShortWalk(out)], options);
  const { message } = warnings.find(({ code }) => code === "missing-texture");
  assert.ok(message.startsWith(`the character ${rig}: the texture`), message);
});
