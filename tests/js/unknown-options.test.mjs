import assert from "node:assert/strict";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as dropIn from "marrow-motion/cozyclay";
import * as ik from "marrow-motion/ik";
import * as node from "marrow-motion/node";
import * as three from "marrow-motion/three";
import * as tools from "marrow-motion/tools";

import { assertRefused, seededRandom } from "../support/assertions.mjs";
import { folderWith, runMarrow } from "../support/environment.mjs";
import { randomPlan } from "../support/plain-ik.mjs";
import { CALLS, ENTRIES } from "../support/sound-calls.mjs";

const clip = marrow.readBvh(tools.sampleWalkBvh());

/** Where a function, or a class's constructor, takes its options. */
function optionsAt(subject) {
  const source = String(subject);
  const own = source.startsWith("class") ? source.slice(source.indexOf("constructor(")) : source;
  const parameters = /\(([^)]*)\)/.exec(own)[1].split(",");
  return parameters.findIndex((parameter) => /^\s*options\b/.test(parameter));
}

test("every call that takes options refuses one that it does not know", async () => {
  const checked = [];
  for (const [entry, calls] of Object.entries(CALLS)) {
    for (const [name, argumentsOf] of Object.entries(calls)) {
      const [owner, method] = name.split(".");
      const subject = ENTRIES[entry][owner.split(" ")[0]];
      const self = method && new subject(...calls[owner]());
      const at = optionsAt(self ? self[method] : subject);
      if (at < 0) continue;
      const args = argumentsOf();
      args[at] = { ...args[at], noSuchOption: 1 };
      const call = async () =>
        self
          ? self[method](...args)
          : /^[A-Z]/.test(name)
            ? new subject(...args)
            : subject(...args);
      await assert.rejects(call, { code: "bad-argument", message: /"noSuchOption"/ }, name);
      checked.push(name);
    }
  }
  assert.ok(checked.length > 40, `only ${checked.length} calls were found`);
});

test("Node's calls refuse them too, and the drop-in does not", async () => {
  const options = { noSuchOption: 1 };
  for (const call of [
    () => node.renderMotions([], { out: "out", ...options }),
    () => node.renderMotions([], { out: "out", source: options }),
    () => node.readRigFile("rig.npz", options),
  ]) {
    await assert.rejects(call, { code: "bad-argument", message: /"noSuchOption"/ });
  }
  assert.deepEqual(dropIn.supportArgs(options), dropIn.supportArgs({}));
});

test("the nearest option is suggested", () => {
  const player = new three.Player(three.characterToThree(tools.mannequin()));
  const plan = randomPlan(seededRandom(1), 3, true);
  const points = new Float64Array(9);
  for (const [call, meant] of [
    [() => marrow.clipToTake(clip, { cleanUp: "none" }), "cleanup"],
    [() => marrow.clipToTake(clip, { floor: 1 }), "floorHeight"],
    [() => marrow.analyseClip(clip, { up_axis: "+Z" }), "upAxis"],
    [() => marrow.readBvh("", { repiar: true }), "repair"],
    [() => marrow.fitCameraToPoints(points, { azimuth: 90 }), "azimuthDeg"],
    [() => new ik.Solver(plan, { iterations: 5 }), "maxIterations"],
    [() => new ik.Solver(plan).solve({ points, weight: [1, 1, 0] }), "weights"],
    [() => player.play(clip, { fadeIn: 1 }), "fade"],
  ]) {
    assertRefused(call, "bad-argument", new RegExp(`Did you mean ${meant}\\?`));
  }
  assertRefused(() => marrow.readBvh("", { colour: 1 }), "bad-argument", /takes positionRule, /);
  const box = { x: 0, z: 0, sx: 1, sy: 1, sz: 1, rotation: 30 };
  assertRefused(() => marrow.parseSceneBox(box), "bad-box", /rot, not "rotation"/);
  assert.equal(dropIn.parseSceneBox(box).rot, 0);
});

test("a plan's near misses are refused, and its other keys are warned of", (t) => {
  const hinge = { type: "hinge", axis: [0, 0, 1], neutral: 0 };
  const joint = { offset_pos: [1, 0, 0], offset_quat: [1, 0, 0, 0] };
  const planWith = (top, dof) => ({
    joints: [
      { ...joint, name: "a", parent: null, dofs: [] },
      { ...joint, name: "b", parent: "a", dofs: [{ ...hinge, ...dof }] },
    ],
    ...top,
  });
  for (const [plan, pattern] of [
    [planWith({ fixedBase: true }), /"fixedBase"\. Did you mean fixed_base/],
    [planWith({}, { limit: [0, 1] }), /DOF 0 of .*"b".*Did you mean limits/],
    [planWith({}, { weight: 2 }), /Did you mean weight_scaler/],
  ]) {
    for (const read of [ik.readBodyPlan, (given) => new ik.Solver(JSON.stringify(given))]) {
      assertRefused(() => read(plan), "bad-plan", pattern);
    }
  }
  const foreign = planWith({ author: "a tool", "x-note": 1 }, { stiffness: 3 });
  const [warning, ...others] = new ik.Solver(foreign).warnings;
  assert.deepEqual([warning.code, others], ["unknown-keys", []]);
  assert.match(warning.message, /not read: "author", "stiffness"\./);
  assert.deepEqual(new ik.Solver(planWith()).warnings, []);

  const pts3d = { data: Float64Array.of(0, 0, 0, 1, 0, 0), shape: [1, 2, 3] };
  const files = { "plan.json": JSON.stringify(foreign), "p.npz": marrow.writeNpz({ pts3d }) };
  const line = "fit p.npz --plan plan.json --out out.npz";
  assert.match(
    runMarrow(folderWith(t, files), ...line.split(" ")).stderr,
    /plan\.json: .*"author"/,
  );
});
