// The gzipped bytes of each real BVH's animation, beside gltfpack's, at the error that gltfpack makes.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { open, save } from "marrow-motion/io";

import { assertBelow } from "../../tests/support/assertions.mjs";
import { readShared, ROOT, sharedPath } from "../../tests/support/environment.mjs";
import { packGlb, unpackGlb } from "../../tests/support/generated-character.mjs";
import { played, worstDistance } from "../../tests/support/played-bones.mjs";
import { median, printRow } from "./measure.mjs";

const TARGET = 0.9;

/** What a file of a skeleton has beyond that skeleton. */
function animationBytes(glb) {
  const { asset, scene, scenes, nodes, skins } = unpackGlb(glb).json;
  const bare = packGlb({ json: { asset, scene, scenes, nodes, skins }, binary: Buffer.alloc(0) });
  return gzipSync(glb).length - gzipSync(bare).length;
}

function packed(glb, folder) {
  const [input, output] = ["in.glb", "out.glb"].map((name) => join(folder, name));
  writeFileSync(input, glb);
  execFileSync(
    join(ROOT, "node_modules/.bin/gltfpack"),
    ["-cc", "-kn", "-i", input, "-o", output],
    { stdio: "pipe" },
  );
  return readFileSync(output);
}

/** gltfpack may order the nodes otherwise. */
async function playedAs(bytes, { nodes: order }) {
  const file = await played(bytes);
  return { ...file, nodes: order.map(({ name }) => file.scene.getObjectByName(name)) };
}

export async function run() {
  const folder = mkdtempSync(join(tmpdir(), "marrow-bench-"));
  const ratios = [];
  for (const name of readdirSync(sharedPath("bvh")).filter((each) => each.endsWith(".bvh"))) {
    const { clips } = await open(readShared("bvh", name));
    const plain = await save({ clips }, "glb");
    const exact = await played(plain);
    const theirs = packed(plain, folder);
    const error = worstDistance(await playedAs(theirs, exact), exact, clips[0]);
    const own = await save({ clips }, "glb", { compress: true, tolerance: error * 1000 });
    assertBelow(worstDistance(await played(own), exact, clips[0]), error);
    const [peer, ours, usual] = [theirs, own, await save({ clips }, "glb", { compress: true })].map(
      animationBytes,
    );
    ratios.push(ours / peer);
    const verdict = `at most ${TARGET}${ours / peer > TARGET ? " MISSED" : ""}`;
    const work = `${name} at ${(error * 1000).toFixed(1)} mm (at 1 mm, ${usual} B)`;
    printRow(work, "`gltfpack -cc`", `${peer} B`, `${ours} B`, (ours / peer).toFixed(2), verdict);
  }
  printRow("The median of those", "", "", "", median(ratios).toFixed(2), "");
  rmSync(folder, { recursive: true });
}
