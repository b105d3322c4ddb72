// As misuse.test.mjs, for the entries with other conventions: the drop-in, whose error types are
// CozyClay's, and the calls that read from disk.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as dropIn from "marrow-motion/cozyclay";
import * as node from "marrow-motion/node";
import { characterToThree } from "marrow-motion/three";
import * as tools from "marrow-motion/tools";

import { ROOT, scratchFolder } from "../support/environment.mjs";
import { generatedSmplx } from "../support/generated-body.mjs";
import { packFiles } from "../support/made-up-pack.mjs";
import { tinyCharacter } from "../support/sound-calls.mjs";
import { layOut } from "../support/vite-projects.mjs";
import { spoilt } from "../support/wrong-arguments.mjs";

const clip = marrow.sliceClip(marrow.readBvh(tools.sampleWalkBvh()), 0, 3);
const bvh = tools.writeBvh(clip);
const { take } = marrow.clipToTake(clip);

async function faultsOf(entry, calls, isClear) {
  const faults = [];
  for (const [name, args] of Object.entries(calls)) {
    await entry[name](...args);
    for (const [how, wrong] of spoilt(args)) {
      try {
        await entry[name](...wrong);
      } catch (error) {
        if (!isClear(error))
          faults.push(`${name}, ${how}: ${error.stack?.split("\n", 2) ?? error}`);
      }
    }
    await entry[name](...args);
  }
  return faults;
}

test("no call of the drop-in that reaches wasm lets a trap out, or spoils the next", async () => {
  const parsed = dropIn.parseBvh(bvh);
  const before = dropIn.bvhToCskel27Motion(parsed);
  const rig = characterToThree(tinyCharacter());
  const matrices = Array(27).fill([[1, 0, 0], [0, 1, 0], [0, 0, 1]]); // prettier-ignore
  const vectors = Array(27).fill([0, 1, 0]);
  const framing = { width: 8, height: 6, fMm: 35, azimuthDeg: 0, elevationDeg: 5, margin: 0.1 };
  const { R, kx, ky } = dropIn.supportArgs(framing);
  const support = dropIn.supportValues(take.rootPos, R, kx, ky);
  const camera = dropIn.buildCamera({ ...framing, support });
  const transform = dropIn.parseTransform({ scale: 2, yawDeg: 9 });
  const some = (length) => new Float32Array(length).map((_, at) => Math.sin(at));
  const smpl = {
    smpl_global_orient: some(3),
    smpl_body_pose: some(69),
    smpl_transl: some(3),
    smpl_rest_joints: some(72),
    fps: 30,
  };
  const globalRotMats = marrow.convertRotations(some(231), "axis-angle", "matrix");
  const calls = {
    applyMotionCalibration: [take, transform],
    applyMotionFrame: [rig, { ...take, anchorFrame: 1, boneScale: some(27).fill(1) }, 1],
    boxContactValues: [take.rootPos, { min: [0, 0, 0], max: [1, 1, 1] }],
    bridgeOcclusionGaps: [[true, false, true], take.rootPos, 0, 30],
    buildCamera: [{ ...framing, support }],
    bvhToCskel27Motion: [parsed],
    captureArdyRoot: [rig],
    decodeMotionNpz: [marrow.writeTake(take)],
    deriveBoneOffsets: [vectors, matrices],
    forwardKinematics: [matrices, vectors, [0, 0, 0]],
    globalRotations: [matrices],
    parseBvh: [bvh],
    projectBox: [{ x: 0, z: 0, sx: 1, sy: 1, sz: 1 }, camera],
    retimeMotion: [take, 24],
    shapeFloorCorrection: [take.rootPos, 2],
    slerpQuat: [[1, 0, 0, 0], [0, 1, 0, 0], 0.5],
    smplToCskel27Motion: [smpl, { boneScale: 1 }],
    soma77ToCskel27Motion: [{ frames: 1, fps: 30, globalRotMats, posedJoints: some(231) }],
    supportValues: [take.rootPos, R, kx, ky],
    transformTake: [take, transform],
  };
  const isClear = (error) =>
    error instanceof Error &&
    ![error, error.cause].some(
      (one) => one instanceof WebAssembly.RuntimeError || one?.code === "internal",
    );
  assert.deepEqual(await faultsOf(dropIn, calls, isClear), []);
  assert.deepEqual(dropIn.bvhToCskel27Motion(dropIn.parseBvh(bvh)), before);
});

test("each call that reads from disk answers misuse with a MarrowError", async (t) => {
  const pack = Object.entries(packFiles()).map(([path, file]) => [`pack/${path}`, file]);
  const folder = layOut(scratchFolder(t), {
    ...Object.fromEntries(pack),
    "walk.bvh": bvh,
    "points.npz": marrow.writeNpz({
      pts3d: { data: marrow.jointPositions(clip), shape: [3, clip.parents.length, 3] },
    }),
    "rig.npz": tools.writeRigArchive(tinyCharacter()),
    "body/SMPLX_NEUTRAL.npz": marrow.writeNpz(generatedSmplx(60, { directions: 12 })),
  });
  const at = (name) => join(folder, name);
  const rendering = {
    out: at("out"),
    rig: at("rig.npz"),
    video: false,
    variants: ["skin"],
    extras: ["depth"],
  };
  const numbers = {
    crf: 9,
    width: 8,
    height: 6,
    fps: 2,
    fMm: 35,
    azimuthDeg: [0],
    margin: 0.1,
    workers: 1,
  };
  const absent = {
    body: undefined,
    cameras: [],
    box: undefined,
    source: {},
    signal: undefined,
    onProgress: undefined,
  };
  const missing = at("missing.bvh");
  const batch = { outDir: at("out"), to: "glb", onStart: undefined, onResult: undefined };
  const calls = {
    convertFiles: [[missing], { ...batch, character: at("rig.npz"), clip: 0, start: 0, end: 1 }],
    didYouMean: ["a", ["b"]],
    inspectFile: [at("walk.bvh"), { clip: 0, boneMap: { hips: 0 }, fps: 30 }],
    motionFiles: [[folder], { except: at("rig.npz") }],
    openFile: [at("walk.bvh"), { repair: true, units: "cm" }],
    packageVersion: [],
    planRender: [[missing], { out: at("out"), shard: [1, 2] }],
    readBodyFolder: [at("body"), { gender: "male" }],
    readFlyPackFolder: [at("pack"), { model: undefined }],
    readMotionFile: [at("walk.bvh"), { repair: true }],
    readRigFile: [at("rig.npz"), { boneMap: { hips: 0 } }],
    // The motion is missing, so that a wrong `out` is never written to.
    renderMotions: [[at("missing.bvh")], { ...rendering, ...numbers, ...absent }],
  };
  // A wrong output path is relative, if it is a path at all.
  process.chdir(folder);
  t.after(() => process.chdir(ROOT));
  Object.assign(calls, {
    convertFile: [
      at("walk.bvh"),
      at("walk.glb"),
      { cleanup: "none", force: true, character: undefined },
    ],
    convertSet: [[at("walk.bvh")], at("set.glb"), { cleanup: "none", force: true }],
    fitFile: [
      at("points.npz"),
      {
        plan: at("walk.bvh"),
        out: at("fit.csv"),
        fps: 30,
        absent: [],
        solving: {},
        overlay: undefined,
      },
    ],
    planScene: [
      { characters: [{ motion: missing, phase: 0 }], frames: 1 },
      { out: at("out"), count: 2, seed: 1 },
    ],
    renderScene: [
      { characters: [{ motion: missing }] },
      { out: at("out"), video: false, workers: 1 },
    ],
    skinFile: [
      at("walk.bvh"),
      { body: at("body"), out: at("skin.npz"), end: 1, restJoints: "model" },
    ],
  });
  assert.deepEqual([...Object.keys(calls), "OLD_CLIPS", "RENDER_EXTRAS"].sort(), Object.keys(node));
  const isClear = (error) => error instanceof marrow.MarrowError && error.code !== "internal";
  assert.deepEqual(await faultsOf(node, calls, isClear), []);
});
