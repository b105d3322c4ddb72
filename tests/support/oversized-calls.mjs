// Gives the library what is past its limits. limits.test.mjs runs this under a cap on memory, so a
// refusal that came only after allocating would show as `out-of-memory`.
import assert from "node:assert/strict";

import * as marrow from "marrow-motion";
import * as body from "marrow-motion/body";
import { readCharacter } from "marrow-motion/gltf";
import * as grad from "marrow-motion/grad";
import * as ik from "marrow-motion/ik";
import * as render from "marrow-motion/render";
import * as tools from "marrow-motion/tools";

import { generatedSmplx } from "./generated-body.mjs";
import { packFiles } from "./made-up-pack.mjs";
import * as files from "./oversized-files.mjs";

await Promise.all([marrow, tools, body, grad, ik, render].map(({ init }) => init()));

const faults = [];
async function refuses(what, call, code = "limit-exceeded", pattern = /limit|must be from|large/) {
  try {
    await call();
    faults.push(`${what}: accepted`);
  } catch (error) {
    if (error instanceof marrow.MarrowError && error.code === code && pattern.test(error.message))
      return;
    faults.push(`${what}: ${error.code}: ${error.message}`);
  }
}

const readFlyMesh = (mesh) => {
  const pack = Object.entries(packFiles()).map(([path, file]) => [
    path,
    path.endsWith(".npz") ? mesh : file,
  ]);
  return ik.readFlyPack(Object.fromEntries(pack));
};

for (const [member, readers] of Object.entries({
  local_rot_mats: [marrow.readNpz, marrow.listNpz, marrow.readTake, tools.readMotion],
  vertices: [tools.readRigArchive],
  v_template: [(bytes) => new body.BodyModel(bytes)],
  kp_neutral: [readFlyMesh],
})) {
  for (const [what, [bytes, ...expected]] of Object.entries(files.oversizedArchives(member))) {
    for (const read of readers)
      await refuses(`${read.name} ${member}, ${what}`, () => read(bytes), ...expected);
  }
}

for (const [inputs, read] of [
  [files.oversizedArrays, marrow.readNpy],
  [files.oversizedBvhs, marrow.readBvh],
  [files.oversizedMotions, tools.readMotion],
  [files.oversizedRigs, tools.readRigArchive],
  [files.oversizedPlans, ik.readBodyPlan],
  [files.oversizedGltfs, readCharacter],
  [() => ({ "a long record": files.oversizedJson() }), marrow.cameraFromRecord],
]) {
  for (const [what, input] of Object.entries(inputs()))
    await refuses(`${read.name}, ${what}`, () => read(input));
}

const repeat = (values) =>
  new Float64Array(values.length * files.DEEP).map((_, i) => values[i % values.length]);
const parents = files.chain(files.DEEP);
const jointNames = Array.from(parents, (parent) => `j${parent}`);
const skeleton = { jointNames, parents, offsets: repeat([0, 1, 0]) };
const walk = marrow.readBvh(tools.sampleWalkBvh());
const { take } = marrow.clipToTake(walk);
const tall = {
  ...walk,
  ...skeleton,
  frameCount: 1,
  rotations: repeat([0, 0, 0, 1]),
  translations: [0, 0, 0],
};
const matrices = repeat([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1]);
const target = { boneNames: jointNames, boneParents: parents, restMatrices: matrices };
const mannequin = tools.mannequin();
const character = { ...mannequin, ...target, bindInverses: matrices };
const turns = repeat([1, 0, 0, 0, 1, 0, 0, 0, 1]);
const camera = marrow.fitCameraToPoints([0, 0, 0, 1, 1, 1]);
const renderer = new render.Renderer(mannequin);

for (const call of [
  () => marrow.forwardKinematics(skeleton, turns),
  () => marrow.toGlobalRotations(parents, turns),
  () => marrow.toLocalRotations(parents, turns),
  () => marrow.jointPositions(tall),
  () => marrow.analyseClip(tall),
  () => marrow.clipToTake(tall),
  () => marrow.retarget(walk, target),
  () => new marrow.Rig(character),
  () => new marrow.Skin(mannequin.mesh, files.DEEP),
  () => tools.writeBvh(tall),
  () => tools.writeRigArchive(character),
  () => ik.planFromSkeleton(skeleton),
  () => new grad.DifferentiableRig(character),
  () => new render.Renderer(character),
  () => marrow.clipToTake({ ...walk, frameTime: 1e-9 }),
  () => marrow.clipToTake(walk, { fps: 1e9 }),
  () => marrow.retimeClip(walk, 1e9),
  () => marrow.retimeClip({ ...walk, frameTime: 3600 }, 4),
  () => marrow.retimeTake(take, 1e9),
  () => renderer.draw({ ...camera, width: 30_000 }),
  () => renderer.draw({ ...camera, width: 8000, height: 8000 }),
  () => render.encodePng({ width: 1e9, height: 1e9, channels: 1, data: new Uint8Array(1) }),
]) {
  await refuses(String(call), call);
}

for (const name of ["weights", "J_regressor"]) {
  const members = generatedSmplx(55, { directions: 1 });
  members[name].data[0] = 1e30;
  const file = marrow.writeNpz(members);
  await refuses(`a body's ${name}`, () => new body.BodyModel(file), "bad-body", /too large/);
}

const largest = files.largestArchive();
await refuses(
  "an archive within the limits",
  () => marrow.readNpz(largest),
  "out-of-memory",
  /memory/,
);
assert.deepEqual(faults, []);
assert.deepEqual(marrow.clipToTake(marrow.readBvh(tools.sampleWalkBvh())).take, take);
