// What writeBvh writes plays the same in three.js, Blender and Marrow.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as gltf from "marrow-motion/gltf";
import * as tools from "marrow-motion/tools";
import { AnimationMixer, Euler, LoopOnce, Quaternion, Vector3 } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";

import { assertBelow, maxDistance, seededRandom } from "../support/assertions.mjs";
import { runBlender } from "../support/blender.mjs";
import {
  folderWith,
  needsProgram,
  needsShared,
  readShared,
  sharedPath,
} from "../support/environment.mjs";
import { walkBytes } from "../support/oracle.mjs";

await tools.init();
const FRAMES = 12;
const start = (clip) => marrow.sliceClip(clip, 0, Math.min(FRAMES, clip.frameCount));

/** Two roots, a root with an offset, bones that stretch or only seem to, and awkward names. */
function awkwardClip() {
  const random = seededRandom(13);
  const jointNames = ["node 38", "node 39", "node_38", "rig:a/b[0]", "左\u3000腕", "", "x", "x"];
  const numbers = (count) => new Float64Array(count).map(() => random() * 4 - 2);
  const translations = numbers(FRAMES * 9);
  for (let f = 0; f < FRAMES; f++) translations.set([1, 2, 3], f * 9 + 6);
  return {
    jointNames,
    parents: Int32Array.of(-1, 0, 1, 1, 3, 0, -1, 6),
    offsets: numbers(24),
    endSiteParents: Int32Array.of(2),
    endSiteOffsets: numbers(3),
    frameCount: FRAMES,
    frameTime: 1 / 30,
    rotations: marrow.convertRotations(numbers(FRAMES * 24), "axis-angle", "quaternion"),
    translatedJoints: Int32Array.of(0, 3, 4),
    translations,
  };
}

function madeClips() {
  const walk = start(marrow.readBvh(tools.sampleWalkBvh()));
  return {
    awkward: awkwardClip(),
    take: start(tools.readMotion(walkBytes()).clip),
    character: gltf.retargetForBvh(walk, tools.mannequin()).clip,
  };
}

function realClips() {
  const names = readdirSync(sharedPath("bvh")).filter((name) => name.endsWith(".bvh"));
  const files = [
    ...names.map((name) => ["bvh", name]),
    ["motions", "brekel_kinect.bvh"],
    ["motions", "mann_dog.bvh"],
  ];
  assert.ok(files.length > 18);
  const read = (path) => start(marrow.readBvh(readShared(...path), { repair: true }));
  return Object.fromEntries(files.map((path) => [path[1], read(path)]));
}

/** The joints in the order of a BVH file, and the names that the text gives them. */
function writtenJoints(clip, text) {
  const below = (parent) =>
    [...clip.parents.keys()].flatMap((j) => (clip.parents[j] === parent ? [j, ...below(j)] : []));
  const order = below(-1);
  const names = [...text.matchAll(/^\s*(?:ROOT|JOINT) (.*)$/gm)].map((match) => match[1]);
  assert.equal(new Set(names).size, names.length);
  return { order, names: names.slice(-order.length) };
}

/** `placeOf(name, frame)` is a reader's. The bound is a share of how far the clip reaches. */
function assertPlays(title, clip, text, placeOf, share) {
  const { order, names } = writtenJoints(clip, text);
  const truth = marrow.jointPositions(clip);
  const played = truth.map(() => NaN);
  for (let f = 0; f < clip.frameCount; f++) {
    order.forEach((joint, i) => played.set(placeOf(names[i], f), (f * order.length + joint) * 3));
  }
  const reach = truth.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  assertBelow(maxDistance(played, truth), share * reach, title);
}

function inThree(text, frameTime) {
  // three.js cannot bind the colon of Mixamo's names, which CozyClay needs. docs/formats.md says so.
  const { skeleton, clip } = new BVHLoader().parse(text.replaceAll("mixamorig:", "mixamorig"));
  const [root] = skeleton.bones;
  const mixer = new AnimationMixer(root);
  const action = Object.assign(mixer.clipAction(clip).setLoop(LoopOnce), {
    clampWhenFinished: true,
  });
  return (name, frame) => {
    action.reset().play();
    mixer.setTime(frame * frameTime);
    const bone = root.getObjectByName(name.replace("mixamorig:", "mixamorig"));
    return bone.getWorldPosition(new Vector3()).toArray();
  };
}

function inMarrow(text) {
  const read = marrow.readBvh(text);
  const positions = marrow.jointPositions(read);
  return (name, frame) => {
    const at = (frame * read.parents.length + read.jointNames.indexOf(name)) * 3;
    return positions.subarray(at, at + 3);
  };
}

for (const [kind, clips, needs] of [
  ["made", madeClips, {}],
  ["real", realClips, needsShared()],
]) {
  test(`${kind} clips play the same in three.js and in Marrow`, needs, () => {
    for (const [name, clip] of Object.entries(clips())) {
      const text = tools.writeBvh(clip);
      assertPlays(`${name} in three.js`, clip, text, inThree(text, clip.frameTime), 1e-5);
      assertPlays(`${name} in Marrow`, clip, text, inMarrow(text), 1e-5);
      assert.doesNotMatch(text, /CHANNELS.*\s*\}/, `${name}: a chain has no End Site`);
    }
  });

  test(`${kind} clips play the same in Blender`, { ...needsProgram("blender"), ...needs }, (t) => {
    const all = Object.entries(clips());
    const texts = all.map(([, clip]) => tools.writeBvh(clip));
    const folder = folderWith(t, Object.fromEntries(texts.map((text, i) => [`${i}.bvh`, text])));
    const paths = texts.map((_, i) => join(folder, `${i}.bvh`));
    runBlender("play_bvh.py", ...paths);
    all.forEach(([name, clip], i) => {
      const frames = JSON.parse(readFileSync(`${paths[i]}.json`, "utf8"));
      assertPlays(`${name} in Blender`, clip, texts[i], (joint, f) => frames[f][joint], 1e-4);
    });
  });
}

test("names that need no change keep theirs", () => {
  const { jointNames } = marrow.readBvh(tools.writeBvh(awkwardClip()));
  const expected = "BVH_Root node_38_2 node_39 node_38 rig_a_b_0_ 左_腕 _ x x_2";
  assert.equal(jointNames.join(" "), expected);
});

test("angles never jump, through whole turns and over the pole", () => {
  for (const axis of [0, 1, 2]) {
    const turns = Array.from({ length: 73 }, (_, f) => {
      const angles = [0.2, 0.1, 0.3].with(axis, (f * Math.PI) / 18);
      return new Quaternion().setFromEuler(new Euler(...angles, "ZXY")).toArray();
    });
    const text = tools.writeBvh({
      ...awkwardClip(),
      ...{ jointNames: ["a"], parents: [-1], offsets: [0, 0, 0], endSiteParents: [0] },
      ...{ frameCount: 73, rotations: turns.flat(), translatedJoints: [], translations: [] },
    });
    const rows = text
      .trim()
      .split("\n")
      .slice(-73)
      .map((row) => row.split(" ").map(Number));
    rows.slice(1).forEach((row, f) => assertBelow(maxDistance(row, rows[f]), 12, `frame ${f}`));
  }
});

test("bones that stretch still have a rest pose when read again", needsShared(), () => {
  const clip = marrow.readBvh(readShared("bvh", "perception_neuron.bvh"));
  const again = marrow.readBvh(tools.writeBvh(clip));
  assert.equal(marrow.analyseClip(again).restPose, "T");
  const [before, after] = [clip, again].map((each) => marrow.clipToTake(each).take.posedJoints);
  assertBelow(maxDistance(before, after), 0.01, "metres");
});
