import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import {
  DifferentiableRig,
  init,
  posesFromTake,
  posesToTake,
  trackerMesh,
} from "marrow-motion/grad";
import * as three from "marrow-motion/three";
import * as tools from "marrow-motion/tools";
import { Bone } from "three";

import {
  assertBelow,
  assertClose,
  assertRefused,
  maxDistance,
  seededRandom,
} from "../support/assertions.mjs";
import { ROOT } from "../support/environment.mjs";
import {
  centralDifferences,
  frameOf,
  referenceRig,
  relativeError,
} from "../support/gradient-reference.mjs";
import { loadBot, unevenBoneScale, walkBytes } from "../support/oracle.mjs";

await Promise.all([init(), tools.init(), three.init()]);
const QUANTITIES = "joints globalRotations jointPixels bones vertices vertexPixels".split(" ");
const TOLERANCE_METRES = 1e-5;
const GRADIENT_TOLERANCE = 1e-3;
const FLOAT_STEP = 1e-3;

const walk = marrow.readTake(walkBytes());
const camera = marrow.fitCameraToPoints([-2, -1, -2, 2, 3, 2], {
  azimuthDeg: 35,
  elevationDeg: 15,
});
const bot = loadBot("y");
const yBot = three.characterFromThree(bot);
const mannequin = tools.mannequin();

const noise = (random, length) => Float64Array.from({ length }, () => random() * 2 - 1);

/** Every joint turned any way, by columns that are neither of unit length nor at right angles. */
const wildPoses = (random, frames) => ({
  rootPos: noise(random, frames * 3),
  rotations: noise(random, frames * 162),
});

const weightsFor = (random, results) =>
  Object.fromEntries(Object.entries(results).map(([name, v]) => [name, noise(random, v.length)]));

for (const [name, character] of Object.entries({ "Y Bot": yBot, "the mannequin": mannequin })) {
  test(`the forward pass on ${name} is Rig's`, (t) => {
    const [rig, expected] = [new DifferentiableRig(character), new marrow.Rig(character)];
    assert.deepEqual([rig.boneNames, rig.vertexCount], [expected.boneNames, expected.vertexCount]);
    const scaled = { ...posesFromTake(walk), boneScale: unevenBoneScale(), personScale: 1.7 };
    let worst = 0;
    for (const [take, anchorFrame] of [
      [walk, null],
      [posesToTake(scaled, walk.fps), 200],
    ]) {
      const poses = posesFromTake(take);
      const anchor = anchorFrame ? [take.rootPos[600], take.rootPos[602]] : undefined;
      const batch = rig.forward(poses, ["joints", "bones"], { anchor });
      assertClose(batch.joints, take.posedJoints, TOLERANCE_METRES, "joints");
      for (let f = 0; f < take.frames; f += 71) {
        const bones = expected.pose(take, f, { anchorFrame });
        assertClose(frameOf(batch, f, take.frames).bones, bones, TOLERANCE_METRES, "bones");
        const { vertices } = rig.forward(frameOf(poses, f, take.frames), ["vertices"], { anchor });
        worst = Math.max(worst, maxDistance(vertices, expected.skin(bones)));
      }
    }
    t.diagnostic(`vertices within ${worst} m`);
    assertBelow(worst, TOLERANCE_METRES);
  });
}

/** Checks both passes of a two-frame batch: a frame of the walk, and a wild one. */
function assertMatchesReference(t, rig, reference, boneScale) {
  const random = seededRandom(6);
  const poses = { ...wildPoses(random, 2), boneScale };
  poses.rotations.set(frameOf(posesFromTake(walk), 90, walk.frames).rotations);
  const anchor = [0.3, -0.2, -0.1, 0.4];
  const results = rig.forward(poses, QUANTITIES, { camera, anchor });
  const weights = weightsFor(random, results);
  let worst = 0;
  for (const f of [0, 1]) {
    const [pose, options] = [frameOf(poses, f, 2), { camera, anchor: anchor.slice(f * 2) }];
    const values = reference(pose, options);
    const slopes = centralDifferences(reference, pose, options, frameOf(weights, f, 2));
    for (const name of QUANTITIES) {
      const tolerance = name.endsWith("Pixels") ? 2e-3 : TOLERANCE_METRES;
      assertClose(frameOf(results, f, 2)[name], values[name], tolerance, name);
      const gradient = rig.backward(poses, { [name]: weights[name] }, { camera, anchor });
      for (const [key, actual] of Object.entries(frameOf(gradient, f, 2))) {
        const error = relativeError(actual, slopes[name][key]);
        assertBelow(error, GRADIENT_TOLERANCE, `the error of ${key} through ${name}`);
        worst = Math.max(worst, error);
      }
    }
  }
  t.diagnostic(`gradients within ${worst}`);
}

/** With a bone in mid-arm that no joint drives, and no left shin. */
function oddBody() {
  const body = three.characterToThree(mannequin);
  const bone = (name) => body.getObjectByName(`mixamorig${name}`);
  bone("LeftLeg").name = "shin";
  const twist = Object.assign(new Bone(), { name: "twist" });
  twist.position.set(3, 1, 0);
  twist.rotation.set(0.4, 0.1, 0.2);
  bone("LeftArm").add(twist.add(bone("LeftForeArm")));
  body.updateMatrixWorld(true);
  body.getObjectByProperty("isSkinnedMesh", true).skeleton.calculateInverses();
  return body;
}

for (const [name, root] of Object.entries({
  "Y Bot": bot,
  "the mannequin": three.characterToThree(mannequin),
  "an odd body": oddBody(),
})) {
  const character = root === bot ? yBot : three.characterFromThree(root);
  for (const boneScale of [undefined, unevenBoneScale()]) {
    test(`gradients on ${name} match central differences, ${boneScale ? "with" : "without"} bone scale`, (t) => {
      const random = seededRandom(1);
      const vertexIndices = new Uint32Array(300).map(
        () => (random() * character.mesh.positions.length) / 3,
      );
      vertexIndices[299] = vertexIndices[0];
      const rig = new DifferentiableRig(character, { vertexIndices });
      assertMatchesReference(t, rig, referenceRig(root, rig.boneNames, vertexIndices), boneScale);
    });
  }
}

test("gradients on a rig archive's tracker mesh match central differences", (t) => {
  const archived = tools.readRigArchive(tools.writeRigArchive(yBot));
  const mesh = trackerMesh(archived.mesh, { maxFaces: 1000 });
  const rig = new DifferentiableRig(archived, { mesh });
  const reference = referenceRig(bot, rig.boneNames, mesh.sourceVertices);
  assertMatchesReference(t, rig, reference, unevenBoneScale());
});

// cozyclay misreads a scaled bone's rotation, so here the reference is Rig.
test("uneven and mirrored bone scales pose as in Rig, and have their gradients", () => {
  const body = three.characterToThree(mannequin);
  body.getObjectByName("mixamorigSpine").scale.set(1.2, 0.9, 1.05);
  body.getObjectByName("mixamorigRightArm").scale.set(-1, 1.3, 0.8);
  const character = three.characterFromThree(body);
  const [rig, expected] = [new DifferentiableRig(character), new marrow.Rig(character)];
  const reference = (pose) => ({
    bones: expected.pose(posesToTake(pose, 30), 0, { anchorFrame: null }),
  });
  const random = seededRandom(8);
  for (let trial = 0; trial < 3; trial++) {
    const pose = wildPoses(random, 1);
    const results = rig.forward(pose, ["bones"]);
    assertClose(results.bones, reference(pose).bones, TOLERANCE_METRES);
    const weights = weightsFor(random, results);
    const slopes = centralDifferences(reference, pose, {}, weights, FLOAT_STEP).bones;
    for (const [key, actual] of Object.entries(rig.backward(pose, weights))) {
      assertBelow(relativeError(actual, slopes[key]), GRADIENT_TOLERANCE, key);
    }
  }
});

test("on all of Y Bot, scaled, the gradient is the slope of the forward pass", () => {
  const random = seededRandom(2);
  const rig = new DifferentiableRig(yBot);
  const poses = { ...frameOf(posesFromTake(walk), 40, walk.frames), personScale: 1.3 };
  const [target, direction] = [wildPoses(random, 1), wildPoses(random, 1)];
  const goal = rig.forward(target, ["vertices"]).vertices;
  const residual = (at) => rig.forward(at, ["vertices"]).vertices.map((v, i) => v - goal[i]);
  const gradient = rig.backward(poses, { vertices: residual(poses) });
  for (const key of ["rootPos", "rotations"]) {
    const loss = (step) =>
      residual({ ...poses, [key]: poses[key].map((v, i) => v + step * direction[key][i]) }).reduce(
        (sum, v) => sum + (v * v) / 2,
        0,
      );
    const slope = gradient[key].reduce((sum, v, i) => sum + v * direction[key][i], 0);
    const measured = (loss(FLOAT_STEP) - loss(-FLOAT_STEP)) / (2 * FLOAT_STEP);
    assertBelow(Math.abs(measured / slope - 1), GRADIENT_TOLERANCE, key);
  }
});

test("a batch is its frames one by one, and several gradients add up", () => {
  const [random, frames] = [seededRandom(3), 23];
  const rig = new DifferentiableRig(mannequin, { vertexIndices: [5, 900, 17, 2000, 5] });
  const poses = wildPoses(random, frames);
  const results = rig.forward(poses, QUANTITIES, { camera });
  const weights = weightsFor(random, results);
  const gradient = rig.backward(poses, weights, { camera });
  for (let f = 0; f < frames; f++) {
    const pose = frameOf(poses, f, frames);
    assert.deepEqual(rig.forward(pose, QUANTITIES, { camera }), frameOf(results, f, frames));
    const alone = rig.backward(pose, frameOf(weights, f, frames), { camera });
    assert.deepEqual(alone, frameOf(gradient, f, frames));
  }
  const parts = QUANTITIES.map((name) =>
    rig.backward(poses, { [name]: weights[name] }, { camera }),
  );
  const sum = gradient.rotations.map((_, i) => parts.reduce((s, p) => s + p.rotations[i], 0));
  assertBelow(relativeError(gradient.rotations, sum), 1e-5);
  assertClose(results.jointPixels, marrow.projectPoints(results.joints, camera), 1e-9);
});

test("results go into the caller's arrays, even the poses themselves", () => {
  const random = seededRandom(4);
  const rig = new DifferentiableRig(mannequin, { vertexIndices: [] });
  const poses = wildPoses(random, 3);
  const out = { joints: new Float32Array(243) };
  assert.equal(rig.forward(poses, ["joints", "vertices"], { out }).joints, out.joints);
  assertClose(out.joints, rig.forward(poses, ["joints"]).joints, 1e-6);
  const expected = rig.backward(poses, out);
  rig.backward(poses, { joints: Array.from(out.joints), vertices: [] }, { out: poses });
  assert.deepEqual(poses, expected);
  assert.equal(rig.forward(wildPoses(random, 0), ["joints"]).joints.length, 0);
});

test("a masked point in the camera's own plane leaves the gradient finite", () => {
  const rig = new DifferentiableRig(mannequin, { vertexIndices: [0] });
  const poses = wildPoses(seededRandom(5), 1);
  const flat = { ...camera, worldToCameraCv: camera.worldToCameraCv.with(2, [0, 0, 0, 0]) };
  const masked = { jointPixels: new Float64Array(81), vertexPixels: [0, 0, 0] };
  assertClose(rig.backward(poses, masked, { camera: flat }).rotations, new Float64Array(162), 0);
});

test("bad input is refused by name, and the rig works afterwards", () => {
  const rig = new DifferentiableRig(mannequin);
  const poses = wildPoses(seededRandom(7), 2);
  const { joints } = rig.forward(poses, ["joints"]);
  const forward = (change, options) => () =>
    rig.forward({ ...poses, ...change }, ["bones"], options);
  const detached = new Float64Array(162);
  structuredClone(detached, { transfer: [detached.buffer] });
  for (const [call, pattern, code = "bad-argument"] of [
    [forward({ rotations: poses.rotations.subarray(6) }), /poses.rotations .* 324 numbers/],
    [forward({ rotations: poses.rotations.slice().fill(0, 198, 204) }), /Head in frame 1/],
    [forward({ rotations: poses.rotations.slice().fill(1, 6, 12) }), /Spine in frame 0/],
    [forward({ rotations: poses.rotations.with(4, NaN) }), /Hips in frame 0/],
    [forward({ rootPos: poses.rootPos.with(5, Infinity) }), /root position of frame 1/],
    [forward({ boneScale: unevenBoneScale().with(3, 0) }), /3/, "bad-bone-scale"],
    [forward({ personScale: -1 }), /personScale/],
    [forward({}, { anchor: [0, 0, 0, 0, 0, 0] }), /each of the 2 frames/],
    [forward({}, { anchor: [0, NaN] }), /anchor\[1\]/],
    [forward({}, { out: { bones: new Float32Array(3) } }), /out.bones/],
    [() => rig.forward(null, ["joints"]), /poses/],
    [() => rig.forward(poses, "joints"), /a list/],
    [() => rig.forward(poses, ["pixels"]), /jointPixels/],
    [() => rig.forward(poses, ["jointPixels"]), /camera/],
    [() => rig.forward(poses, ["jointPixels"], { camera: { ...camera, fx: NaN } }), /camera.fx/],
    [() => rig.backward(poses, joints), /an object such as/],
    [() => rig.backward(poses, { joint: joints }), /each key/],
    [() => rig.backward(poses, { joints: detached }), /gradients.joints/],
    [() => rig.backward(poses, { joints: joints.with(100, NaN) }), /frame 1 are not finite/],
    [() => new DifferentiableRig(mannequin, { vertexIndices: [0, 1e7] }), /vertexIndices\[1\]/],
    [() => new DifferentiableRig(mannequin, { vertexIndices: [0.5] }), /vertexIndices\[0\]/],
    [() => new DifferentiableRig(mannequin, { mesh: yBot.mesh.positions }), /mesh.positions/],
    [
      () => new DifferentiableRig({ ...mannequin, boneParents: mannequin.boneParents.with(1, 9) }),
      /9/,
      "bad-rig",
    ],
    [
      () =>
        rig.forward(
          { rootPos: new Float32Array(72_003), rotations: new Float32Array(24_001 * 162) },
          [],
        ),
      /24000/,
      "limit-exceeded",
    ],
  ]) {
    assertRefused(call, code, pattern);
    assert.deepEqual(rig.forward(poses, ["joints"]).joints, joints);
  }
  rig.dispose();
  assertRefused(() => rig.forward(poses, ["joints"]), "disposed");
  assertRefused(() => rig.backward(poses, { joints }), "disposed");
});

test("a batch whose vertices cannot fit is refused, and one that grows memory is not", () => {
  const rig = new DifferentiableRig(yBot);
  const rootPos = new Float32Array(24_000 * 3).fill(1);
  const rotations = new Float32Array(24_000 * 162).map((_, i) => [1, 0, 0, 0, 1, 0][i % 6]);
  assertRefused(() => rig.forward({ rootPos, rotations }, ["vertices"]), "out-of-memory", /fewer/);
  const { joints } = rig.forward({ rootPos, rotations }, ["joints"]);
  const gradient = rig.backward({ rootPos, rotations }, { joints: joints.fill(1) });
  assertClose(gradient.rootPos, rootPos.fill(27), 0);
});

test("the example recovers a disturbed pose from its 2D joints", (t) => {
  const run = spawnSync(process.execPath, ["examples/recover-pose.mjs"], {
    cwd: ROOT,
    encoding: "utf8",
  });
  assert.equal(run.status, 0, run.stderr);
  t.diagnostic(run.stdout);
  const [before, after] = [...run.stdout.matchAll(/([\d.]+) px, ([\d.]+) mm/g)];
  assert.ok(before[1] > 10 && before[2] > 100, "the start is far off");
  assertBelow(Number(after[1]), 0.05, "the error in pixels");
  assertBelow(Number(after[2]), 0.5, "the error in millimetres");
});
