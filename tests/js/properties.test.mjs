// Promises that must hold for any input, tried on many seeded ones.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as ik from "marrow-motion/ik";
import * as tools from "marrow-motion/tools";

import { assertBelow, assertClose, seededRandom } from "../support/assertions.mjs";
import { needsShared, readShared, sharedPath } from "../support/environment.mjs";

await Promise.all([tools.init(), ik.init()]);

/** Runs `check` with a generator of its own for each seed, and names the seed that fails. */
function forSeeds(count, check) {
  for (let seed = 1; seed <= count; seed++) {
    const random = seededRandom(seed * 7919);
    const below = (bound) => Math.floor(random() * bound);
    const numbers = (length, reach) =>
      new Float64Array(length).map(() => (random() * 2 - 1) * reach);
    const turns = (length, form) =>
      marrow.convertRotations(numbers(length * 3, 2), "axis-angle", form);
    const tree = (length) => Int32Array.from({ length }, (_, at) => (at === 0 ? -1 : below(at)));
    try {
      check({ below, numbers, turns, tree, pick: (items) => items[below(items.length)] });
    } catch (cause) {
      throw new Error(`seed ${seed}`, { cause });
    }
  }
}

const namesFor = (parents) =>
  Array.from(parents, (_, at) => `${["j", "a b", "é:骨"][at % 3]}${at}`);

test("any arrays survive npy and npz, stored or deflated", () => {
  const kinds = [Int8Array, Uint16Array, Int32Array, BigInt64Array, Float32Array, Float64Array];
  forSeeds(60, ({ below, pick }) => {
    const members = {};
    for (let left = below(4); left >= 0; left--) {
      const shape = Array.from({ length: below(5) }, () => pick([0, 1, 1, 2, 3, 5]));
      const length = shape.reduce((a, b) => a * b, 1);
      const Kind = pick([...kinds, null]);
      const bytes = () => new Uint8Array(length * Kind.BYTES_PER_ELEMENT).map(() => below(256));
      const texts = () => Array.from({ length }, () => pick(["", "a", "骨😀", " x "]));
      members[pick(["a", "é/b", "c.npy", "d e"])] = {
        data: Kind ? new Kind(bytes().buffer) : texts(),
        shape,
      };
    }
    const stored = marrow.writeNpz(members);
    for (const read of [stored, tools.compressNpz(stored)].map((bytes) => marrow.readNpz(bytes))) {
      assert.deepEqual(Object.keys(read), Object.keys(members));
      for (const [name, array] of Object.entries(members)) {
        for (const { data, shape } of [read[name], marrow.readNpy(marrow.writeNpy(array))]) {
          assert.deepEqual({ data, shape }, array);
        }
      }
    }
  });
});

test("any clip survives BVH, with each joint where it was", () => {
  forSeeds(60, ({ below, numbers, turns, tree }) => {
    const parents = tree(1 + below(20));
    const frameCount = 1 + below(5);
    const translatedJoints = Int32Array.from(parents.keys()).filter(() => below(3) === 0);
    const clip = {
      jointNames: namesFor(parents),
      parents,
      offsets: numbers(parents.length * 3, 10),
      endSiteParents: Int32Array.of(parents.length - 1),
      endSiteOffsets: numbers(3, 10),
      frameCount,
      frameTime: 1 / (1 + below(240)),
      rotations: turns(frameCount * parents.length, "quaternion"),
      translatedJoints,
      translations: numbers(frameCount * translatedJoints.length * 3, 10),
    };
    const read = marrow.readBvh(tools.writeBvh(clip), { positionRule: "replace" });
    assertClose(read.frameTime, clip.frameTime, 1e-7);
    const [before, after] = [clip, read].map(marrow.jointPositions);
    const order = clip.jointNames.map((name) => read.jointNames.indexOf(name.replace(/[ :]/, "_")));
    const reordered = before.map((_, i) => {
      const [frame, joint] = [Math.floor(i / 3 / order.length), Math.floor(i / 3) % order.length];
      return after[(frame * read.parents.length + order[joint]) * 3 + (i % 3)];
    });
    assertClose(reordered, before, 1e-4);
  });
});

test("any take survives its archive, bit for bit", () => {
  forSeeds(30, ({ below, numbers, turns }) => {
    const frames = 1 + below(9);
    const take = {
      frames,
      fps: 1 + below(240),
      rotMats: Float32Array.from(turns(frames * 27, "matrix")),
      rootPos: Float32Array.from(numbers(frames * 3, 100)),
      posedJoints: Float32Array.from(numbers(frames * 81, 100)),
      personScale: Math.fround(1 + numbers(1, 0.5)[0]),
      boneScale: Float32Array.from(numbers(27, 0.5), (change) => 1 + change),
    };
    assert.deepEqual(marrow.readTake(marrow.writeTake(take)), { ...take, warnings: [] });
  });
});

test("local rotations survive being made global, on any tree", () => {
  forSeeds(40, ({ below, turns, tree }) => {
    const parents = tree(1 + below(40));
    const local = turns((1 + below(5)) * parents.length, "matrix");
    const global = marrow.toGlobalRotations(parents, local);
    assertClose(marrow.toLocalRotations(parents, global), local, 1e-12);
  });
});

test("any body plan survives its JSON, and poses the same", () => {
  forSeeds(30, ({ below, numbers, turns, tree, pick }) => {
    const parents = tree(1 + below(12));
    const names = namesFor(parents);
    const dof = () => ({
      type: pick(["hinge", "slide"]),
      axis: [...numbers(3, 1)],
      neutral: numbers(1, 1)[0],
      limits: pick([null, [-2, 2]]),
    });
    const joints = names.map((name, at) => ({
      name,
      parent: names[parents[at]] ?? null,
      offset_pos: [...numbers(3, 1)],
      offset_quat: [...turns(1, "quaternion")],
      dofs: Array.from({ length: 1 + below(3) }, dof),
    }));
    const written = ik.writeBodyPlan({ joints });
    assert.equal(ik.writeBodyPlan(ik.readBodyPlan(written)), written);
    const poses = { angles: numbers(joints.flatMap(({ dofs }) => dofs).length, 1) };
    assert.deepEqual(ik.planPositions(written, poses), ik.planPositions({ joints }, poses));
  });
});

/** Between takes of one motion, in metres, at the times of the first's frames. */
function meanJointDifference(take, other) {
  const [a, b] = [take, marrow.retimeTake(other, take.fps)].map((each) => each.posedJoints);
  const length = Math.min(a.length, b.length);
  let total = 0;
  for (let i = 0; i < length; i += 3) {
    total += Math.hypot(a[i] - b[i], a[i + 1] - b[i + 1], a[i + 2] - b[i + 2]);
  }
  return total / (length / 3);
}

function worstAcrossRates(clip, rates, cleanups = ["feet", "video"]) {
  const differences = cleanups.flatMap((cleanup) => {
    const at = (fps) => marrow.clipToTake(marrow.retimeClip(clip, fps), { cleanup }).take;
    const usual = at(30);
    return rates.map((fps) => meanJointDifference(usual, at(fps)));
  });
  return Math.max(...differences);
}

test("a shaky walk cleans up alike at any rate", () => {
  const walk = marrow.readBvh(tools.sampleWalkBvh());
  forSeeds(8, ({ below, numbers }) => {
    const shaken = (values, reach) => numbers(values.length, reach).map((by, i) => values[i] + by);
    const clip = {
      ...walk,
      rotations: shaken(walk.rotations, 0.004),
      translations: shaken(walk.translations, 0.5),
    };
    assertBelow(worstAcrossRates(clip, [24 + below(36), 60 + below(181)]), 0.015);
  });
});

test("real motions clean up alike at other rates", needsShared(), (t) => {
  const worst = {};
  for (const name of readdirSync(sharedPath("bvh")).filter((file) => file.endsWith(".bvh"))) {
    const clip = marrow.readBvh(readShared("bvh", name));
    if (clip.frameCount * clip.frameTime < 1 || !marrow.analyseClip(clip).humanoid) continue;
    // Every rate starts from the same 30 fps, so that each holds the same motion.
    const usual = marrow.retimeClip(clip, 30);
    // Below 30 fps, video clean-up filters harder, as CozyClay's does, and is held equal to that.
    const slow = worstAcrossRates(usual, [24], ["feet"]);
    worst[name] = Math.max(slow, worstAcrossRates(usual, [50, 120]));
  }
  t.diagnostic(JSON.stringify(worst, (_, value) => value.toFixed?.(4) ?? value));
  assert.ok(Object.keys(worst).length >= 8);
  for (const [name, difference] of Object.entries(worst)) assertBelow(difference, 0.015, name);
});
