import assert from "node:assert/strict";
import { before, test } from "node:test";

import * as marrow from "marrow-motion";
import { retargetForBvh } from "marrow-motion/gltf";
import * as marrowThree from "marrow-motion/three";
import * as tools from "marrow-motion/tools";
import * as THREE from "three";

import { assertBelow, maxDifference } from "../support/assertions.mjs";

let walk, body;
before(async () => {
  await Promise.all([tools.init(), marrowThree.init()]);
  [walk, body] = [marrow.readBvh(tools.sampleWalkBvh()), tools.mannequin()];
});

/** The mannequin below one more bone, which has this matrix. */
function below(matrix) {
  return {
    boneNames: ["Armature", ...body.boneNames],
    boneParents: Int32Array.from([-2, ...body.boneParents], (parent) => parent + 1),
    restMatrices: Float64Array.from([...matrix.elements, ...body.restMatrices]),
  };
}

/** Calls `visit` with the character posed by three.js's own mixer at each frame. */
function eachFrame(root, motion, visit) {
  const mixer = new THREE.AnimationMixer(root);
  mixer.clipAction(motion).play();
  for (let frame = 0; frame < walk.frameCount; frame++) {
    mixer.setTime(Math.min(frame * walk.frameTime, motion.duration - 1e-7));
    (root.parent ?? root).updateMatrixWorld(true);
    visit(frame);
  }
  mixer.stopAllAction();
}

test("a rest frame moves no joint, and becomes the pose with no rotations", () => {
  const rested = tools.withRestFrame(walk, 7);
  const joints = walk.parents.length;
  assertBelow(maxDifference(marrow.jointPositions(rested), marrow.jointPositions(walk)), 1e-9);
  for (let joint = 0; joint < joints; joint++) {
    assertBelow(1 - Math.abs(rested.rotations[(7 * joints + joint) * 4 + 3]), 1e-12);
  }
  assert.equal(marrow.analyseClip(walk).restPose, "T");
  assert.equal(marrow.analyseClip(rested).restPose, "arms-down");
  assert.throws(() => tools.withRestFrame(walk, walk.frameCount), { code: "bad-argument" });
});

test("measureTarget stands a turned and lifted character on the floor, facing +Z", () => {
  const placed = new THREE.Matrix4().makeRotationY(Math.PI).setPosition(0, 500, 0);
  const { toWorld, legLength } = tools.measureTarget({ ...below(placed), soleHeight: 500 });
  assertBelow(maxDifference(toWorld, placed.invert().elements), 1e-9);
  const root = marrowThree.characterToThree(body);
  const [hip, knee, ankle] = ["LeftUpLeg", "LeftLeg", "LeftFoot"].map((name) =>
    root.getObjectByName(`mixamorig${name}`).getWorldPosition(new THREE.Vector3()),
  );
  assertBelow(
    Math.abs(legLength * body.rootScale - hip.distanceTo(knee) - knee.distanceTo(ankle)),
    1e-6,
  );
});

test("measureFeet finds the slide and the depth of a body that is dragged and sunk", () => {
  const target = below(new THREE.Matrix4().makeRotationY(1).scale(new THREE.Vector3(2, 2, 2)));
  const unit = 2 / body.rootScale;
  const frames = 5;
  const dragged = {
    ...marrow.sliceClip(walk, 0, frames),
    jointNames: ["Armature"],
    parents: [-1],
    offsets: [0, 0, 0],
    endSiteParents: [],
    endSiteOffsets: [],
    frameTime: 0.1,
    rotations: Array(frames).fill([0, 0, 0, 1]).flat(),
    translatedJoints: [0],
    translations: [0, 1, 2, 3, 4].flatMap((f) => [
      0.03 * f * unit,
      (1 - f) * 0.01 * unit,
      0.04 * f * unit,
    ]),
  };
  const contact = { left: [1, 1, 1, 1, 1], right: [0, 1, 1, 0, 0] };
  const { slide, penetration } = tools.measureFeet({ clip: dragged, bones: [0], contact }, target);
  const metres = (track) => track.map((value) => value / unit);
  assertBelow(maxDifference(metres(slide.left), [0, 0.5, 0.5, 0.5, 0.5]), 1e-6);
  assertBelow(maxDifference(metres(slide.right), [0, 0, 0.5, 0, 0]), 1e-6);
  assertBelow(maxDifference(metres(penetration.right), [0, 0, 0.01, 0.02, 0.03]), 1e-6);
});

test("the measures refuse bad input, and work afterwards", () => {
  const result = marrow.retarget(walk, body);
  const before = tools.measureFeet(result, body);
  const refuses = (code, changes, target = body) =>
    assert.throws(() => tools.measureFeet({ ...result, ...changes }, target), { code });
  refuses("bad-argument", { bones: result.bones.map(() => 9999) });
  refuses("bad-argument", { bones: [0] });
  refuses("bad-argument", { contact: { left: [1], right: [1] } });
  refuses("bad-argument", {}, null);
  const stick = { boneNames: ["a"], boneParents: [-1], restMatrices: new THREE.Matrix4().elements };
  assert.throws(() => tools.measureTarget(stick), { code: "not-humanoid" });
  assert.throws(() => retargetForBvh(walk, stick), { code: "not-humanoid" });
  assert.deepEqual(tools.measureFeet(result, body), before);
});

test("a BVH for a character is in centimetres, whatever the character's units", () => {
  const { clip } = retargetForBvh(walk, body);
  assert.equal(marrow.analyseClip(marrow.readBvh(tools.writeBvh(clip))).units, "cm");
});

for (const scale of [
  [0.5, 0.5, 0.5],
  [2, -2, 2],
]) {
  test(`a clip with the world's axes keeps three.js's joints, below a scale of ${scale}`, () => {
    const armature = marrowThree.characterToThree(body);
    const motion = marrowThree.retargetToThree(walk, armature);
    armature.scale.set(...scale);
    armature.rotation.set(0.3, 1, -0.4);
    const root = new THREE.Group().add(Object.assign(armature, { name: "Armature" }));
    const clip = marrowThree.clipFromThree(motion, root, { worldAxes: true });
    const expected = [];
    eachFrame(root, motion, () => {
      for (const name of clip.jointNames) {
        expected.push(...root.getObjectByName(name).getWorldPosition(new THREE.Vector3()));
      }
    });
    assertBelow(maxDifference(marrow.jointPositions(clip), expected) / scale[0], 1e-2);
    assert.equal(marrow.analyseClip(clip).restPose, "T");
  });
}

test("a camera fitted to a clip is the one for every vertex that three.js skins", () => {
  const root = marrowThree.characterToThree(body);
  const holder = new THREE.Group().add(root);
  holder.position.set(1, 2, 3);
  holder.rotation.y = 0.7;
  const motion = marrowThree.retargetToThree(marrow.sliceClip(walk, 0, 12), root);
  const framing = { azimuthDeg: 30, elevationDeg: 20, margin: 0.1 };
  const fitted = marrowThree.fitCameraToClip(root, motion, framing);

  const tracked = marrowThree.trackCharacter(root);
  const rig = new marrow.Rig(tracked.character);
  const mesh = root.getObjectByProperty("isSkinnedMesh", true);
  const points = [];
  eachFrame(root, motion, (frame) => {
    if (frame >= 12) return;
    const vertices = Array.from({ length: rig.vertexCount }, (_, i) =>
      mesh.localToWorld(mesh.getVertexPosition(i, new THREE.Vector3())).toArray(),
    ).flat();
    assertBelow(maxDifference(rig.skin(tracked.bones()), vertices), 1e-4);
    points.push(vertices);
  });
  const expected = marrow.fitCameraToPoints(points.flat(), framing);
  assertBelow(
    maxDifference(Object.values(fitted.position), Object.values(expected.position)),
    1e-4,
  );
});

test("a camera fitted a frame at a time is the one for all the points", () => {
  const points = marrow.jointPositions(walk);
  const frames = [points.subarray(0, 300), [], points.subarray(300)];
  assert.deepEqual(
    tools.fitCameraToFrames(frames, { fMm: 50 }),
    marrow.fitCameraToPoints(points, { fMm: 50 }),
  );
  for (const bad of [null, [], [[1, 2]]]) {
    assert.throws(() => tools.fitCameraToFrames(bad), { code: "bad-argument" });
  }
});
