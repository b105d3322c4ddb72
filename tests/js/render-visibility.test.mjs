import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { readRigFile, renderMotions } from "marrow-motion/node";
import { PROP_PART } from "marrow-motion/render";
import { init } from "marrow-motion/tools";

import { needsShared, scratchFolder, sharedPath } from "../support/environment.mjs";
import { readFrame } from "../support/images.mjs";
import { rayVisibility } from "../support/ray-visibility.mjs";
import { readJson, WALK, writeShortWalk, Y_BOT } from "../support/rendering.mjs";

await init();
const ROGUE = sharedPath("rigs/kaykit_rogue.glb");
const ROGUE_PROPS = /Knife|Crossbow|Throwable|Cape/;

async function render(t, motion, options) {
  const [result] = await renderMotions([motion], {
    out: scratchFolder(t),
    video: false,
    workers: 1,
    ...options,
  });
  assert.equal(result.status, "rendered", result.error?.message);
  return result;
}

/** The shares of joints on which the rays agree, and that are visible from the front. */
async function compareWithRays(t, rig, motion) {
  const azimuthDeg = [0, 70, 160, 260];
  const options = { rig, azimuthDeg, fps: 1, frames: 4, follow: true, exportVertices: true };
  const { folder } = await render(t, motion, { ...options, extras: ["visibility"] });
  const { character } = await readRigFile(rig);
  const vertices = new Float32Array(
    new Uint8Array(readFileSync(join(folder, "vertices.f32"))).buffer,
  );
  const rows = azimuthDeg.flatMap((azimuth) => {
    const view = join(folder, `az${azimuth}_el5`);
    const { joints, world, uv } = readJson(view, "joints.json");
    const cast = rayVisibility(character, joints, rig === ROGUE ? ROGUE_PROPS : undefined);
    const cameras = readJson(view, "cameras.json").frames;
    return readJson(view, "visibility.json").visibility.flatMap((stated, frame) => {
      const mask = readFrame(join(view, "mask"), frame);
      const rays = cast(
        vertices.subarray(frame * character.mesh.positions.length),
        world[frame],
        cameras[frame].position,
      );
      return stated.map((value, joint) => {
        const [u, v] = uv[frame][joint].map(Math.floor);
        assert.ok(
          value < 2 || mask.data[v * mask.width + u],
          `${joints[joint].name} is off the mask`,
        );
        return { azimuth, isVisible: value === 2, ...rays[joint] };
      });
    });
  });
  const share = (list, holds) => list.filter(holds).length / list.length;
  const agreement = share(rows, ({ isVisible, shows }) => isVisible === shows);
  const bySkinAlone = share(rows, ({ isVisible, isOwn }) => isVisible === isOwn);
  const front = share(
    rows.filter(({ azimuth }) => azimuth === 0),
    ({ isVisible }) => isVisible,
  );
  t.diagnostic(
    `${rig.split("/").at(-1)}: ${[agreement, bySkinAlone, front].map((each) => each.toFixed(3))}`,
  );
  return { agreement, front };
}

test("Y Bot's visibility is that of rays, and its open shoulders show", async (t) => {
  assert.ok((await compareWithRays(t, Y_BOT, WALK)).agreement >= 0.98);
  const { folder } = await render(t, WALK, { rig: Y_BOT, frames: 48, extras: ["visibility"] });
  const { joints, visibility } = readJson(folder, "visibility.json");
  for (const name of ["LeftArm", "RightArm"])
    assert.deepEqual(
      visibility.map((row) => row[joints.indexOf(name)]),
      Array(48).fill(2),
      name,
    );
});

test("every real rig's visibility is that of rays", needsShared(), async (t) => {
  // The half body has no legs, so it takes no motion.
  const names = readdirSync(sharedPath("rigs")).filter((name) => !/\.json$|halfbody/.test(name));
  assert.ok(names.length >= 13);
  const misses = [];
  for (const name of names) {
    const { agreement, front } = await compareWithRays(
      t,
      sharedPath("rigs", name),
      sharedPath("motions/swagger.bvh"),
    );
    if (agreement < 0.98 || front < 0.4) misses.push(name);
  }
  assert.deepEqual(misses, []);
});

test("props have their own label, and meshes can be hidden", needsShared(), async (t) => {
  const walk = writeShortWalk(scratchFolder(t));
  const drawn = async (rig, hide) => {
    const { folder, warnings } = await render(t, walk, { rig, hide, frames: 1, extras: ["parts"] });
    return { labels: new Set(readFrame(join(folder, "parts"), 0).data), warnings };
  };
  assert.ok((await drawn(ROGUE)).labels.has(PROP_PART.label));
  const { labels, warnings } = await drawn(ROGUE, [
    "knife*",
    "*Crossbow",
    "Throwable",
    "Rogue_Cape",
    "Hat",
  ]);
  assert.deepEqual(
    [7, 8, PROP_PART.label].map((label) => labels.has(label)),
    [true, true, false],
  );
  assert.match(warnings.at(-1).message, /no mesh called Hat\. It has .*Rogue_Body/);
  // Each of the robot's limbs rides on one bone, and so do the other's eyes.
  for (const name of ["robot_expressive.glb", "rpm_brunette.glb"])
    assert.ok(!(await drawn(sharedPath("rigs", name))).labels.has(PROP_PART.label), name);
  await assert.rejects(drawn(ROGUE, ["*"]), /hide every mesh/);
});
