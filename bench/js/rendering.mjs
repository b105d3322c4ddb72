// The walk on Y Bot, and on Michelle, at 832×480: every core against three.js in Chromium with software GL.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";

import { readTake, writeTake } from "marrow-motion";
import { save } from "marrow-motion/io";
import { openFile, renderMotions } from "marrow-motion/node";

import { openPage } from "../../tests/support/browser.mjs";
import { CHROMIUM, ROOT, sharedPath } from "../../tests/support/environment.mjs";
import { frameFile, overlap, readFrame } from "../../tests/support/images.mjs";
import { walkBytes } from "../../tests/support/oracle.mjs";
import { readJson, threeView, WALK, Y_BOT } from "../../tests/support/rendering.mjs";
import { printRatio, printRow } from "./measure.mjs";

const FRAMES = 432;
const TEXTURED = sharedPath("rigs/michelle.glb");
const ROUNDS = 3;
const PEER_STRIDE = 12;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Milliseconds a frame: from the first frame to the last, and for the whole call. */
async function timeOwn(out, options) {
  const start = performance.now();
  const times = [];
  const onProgress = () => times.push(performance.now());
  await renderMotions([WALK], {
    out,
    rig: Y_BOT,
    video: false,
    force: true,
    onProgress,
    ...options,
  });
  return {
    steady: (times.at(-1) - times[0]) / (FRAMES - 1),
    whole: (performance.now() - start) / FRAMES,
  };
}

async function timePeer(view, folder) {
  await view.png(0);
  const start = performance.now();
  for (let frame = 0; frame < FRAMES; frame += PEER_STRIDE) {
    const [, base64] = (await view.png(frame)).split(",");
    writeFileSync(frameFile(folder, frame), Buffer.from(base64, "base64"));
  }
  return (performance.now() - start) / (FRAMES / PEER_STRIDE);
}

async function printSpeed(page, out, name, { options, peer: scene }, target) {
  const [own, peer] = [[], []];
  let view;
  for (let round = 0; round < ROUNDS; round++) {
    own.push(await timeOwn(out, options));
    view ??= await threeView(page, readJson(out, "walk-then-stop/camera.json"), scene);
    peer.push(await timePeer(view, out));
  }
  const [steady, whole] = ["steady", "whole"].map((key) => median(own.map((time) => time[key])));
  const work = `${name}, ${availableParallelism()} cores`;
  printRatio(work, "three.js in Chromium", median(peer), steady, target);
  printRatio("The same, with our start-up", "three.js, without its", median(peer), whole, target);
  return view;
}

async function printOverlap(view, masks) {
  let least = 1;
  for (let frame = 0; frame < FRAMES; frame++) {
    least = Math.min(least, overlap(readFrame(masks, frame).data, await view.pixels(frame)));
  }
  const verdict = `0.99${least < 0.99 ? " MISSED" : ""}`;
  printRow(
    `Least IoU of ${FRAMES} masks`,
    "three.js in Chromium",
    "",
    least.toFixed(4),
    "",
    verdict,
  );
}

function printMemory(out, times) {
  const take = readTake(walkBytes());
  const repeated = (values) =>
    Float32Array.from({ length: values.length * times }, (_, at) => values[at % values.length]);
  const tracks = ["rotMats", "rootPos", "posedJoints"].map((key) => [key, repeated(take[key])]);
  const motion = join(out, `walk-${times}.npz`);
  writeFileSync(
    motion,
    writeTake({ ...take, ...Object.fromEntries(tracks), frames: take.frames * times }),
  );
  const script = join(import.meta.dirname, "peak-memory.mjs");
  const kilobytes = execFileSync(process.execPath, [script, "render", motion, Y_BOT, out]);
  const megabytes = (Number(kilobytes) * 1024) / 1e6;
  const verdict = `400 MB${megabytes >= 400 ? " MISSED" : ""}`;
  printRow(
    `Peak memory, ${FRAMES * times} shaded frames`,
    "",
    "",
    `${megabytes.toFixed(0)} MB`,
    "",
    verdict,
  );
}

function printSetMemory(out, count) {
  const rig = ["michelle.glb", "kaykit_rogue.glb", "sophia.glb"].map((name) =>
    sharedPath("rigs", name),
  );
  const characters = [
    { motion: sharedPath("motions/swagger.bvh"), rig, count: [1, 2], phase: { range: [0, 1] } },
  ];
  const scene = join(out, "set.json");
  writeFileSync(
    scene,
    JSON.stringify({ characters, frames: 2, variants: ["textured"], extras: ["coco"] }),
  );
  const script = join(import.meta.dirname, "peak-memory.mjs");
  const start = performance.now();
  const megabytes =
    (Number(execFileSync(process.execPath, [script, "set", scene, count, out])) * 1024) / 1e6;
  const seconds = (performance.now() - start) / 1000;
  printRow(
    `Peak memory, a set of ${count}`,
    "",
    "",
    `${megabytes.toFixed(0)} MB in ${seconds.toFixed(0)} s`,
    "",
    "Flat",
  );
}

export async function run() {
  const out = mkdtempSync(join(tmpdir(), "marrow-"));
  const browser = CHROMIUM && (await openPage({ folders: [ROOT, out] }));
  try {
    if (browser) {
      const view = await printSpeed(browser.page, out, "A mask", { options: {}, peer: {} }, 30);
      await printOverlap(view, join(out, "walk-then-stop/mask"));
      await printSpeed(
        browser.page,
        out,
        "A shaded frame (and our mask)",
        { options: { keepFrames: true }, peer: { shaded: true } },
        6,
      );
      const options = { rig: TEXTURED, variants: ["textured"], keepFrames: true };
      const character = (await openFile(TEXTURED)).character;
      writeFileSync(
        join(out, "played.glb"),
        await save({ character, clips: (await openFile(WALK)).clips }, "glb"),
      );
      await printSpeed(
        browser.page,
        out,
        "A textured frame (and our mask)",
        { options, peer: { shaded: true, glb: "/played.glb" } },
        12,
      );
    } else {
      printRow("Rendering needs Chromium on PATH, or CHROMIUM set");
    }
    for (const times of [1, 10]) printMemory(out, times);
    for (const count of [100, 1000]) printSetMemory(out, count);
  } finally {
    await browser?.close();
    rmSync(out, { recursive: true });
  }
}
