// usage: node scripts/write-release-files.mjs
// Stores a small file from each writer in tests/released/VERSION, with what was read from it. Every
// later release must read the same, so a stored folder is never written again.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import * as marrow from "marrow-motion";
import * as dropIn from "marrow-motion/cozyclay";
import * as tools from "marrow-motion/tools";

import { docFiles } from "../tests/support/doc-files.mjs";
import { ROOT } from "../tests/support/environment.mjs";
import { generatedCharacter, packGlb } from "../tests/support/generated-character.mjs";
import * as newt from "../tests/support/made-up-pack.mjs";
import { summariseFile } from "../tests/support/released-files.mjs";
import { tinyCharacter } from "../tests/support/sound-calls.mjs";
import { layOut } from "../tests/support/vite-projects.mjs";

const { version } = JSON.parse(fs.readFileSync(join(ROOT, "package.json"), "utf8"));
const folder = join(ROOT, "tests/released", version);
fs.mkdirSync(folder);

const { points, pointNames } = newt.madeUpRecording({ frameCount: 3 });
const inputs = layOut(fs.mkdtempSync(join(tmpdir(), "marrow-")), {
  ...docFiles(),
  ...Object.fromEntries(
    Object.entries(newt.packFiles()).map(([path, file]) => [`pack/${path}`, file]),
  ),
  "hero.vrm": packGlb(generatedCharacter({ vrm: 1 })),
  "newt.npz": marrow.writeNpz({
    pts3d: { data: points, shape: [3, pointNames.length, 3] },
    point_names: { data: pointNames },
  }),
});
for (const line of [
  "convert walk.bvh OUT/take.npz",
  "convert walk.bvh OUT/walk.bvh --end 0.1",
  "convert walk.bvh OUT/skeleton.glb --end 0.1",
  "convert walk.bvh OUT/hero.glb --character hero.glb",
  "convert walk.bvh OUT/hero.vrm --character hero.vrm",
  "convert walk.bvh OUT/walk.vrma --end 0.1",
  "convert walk.bvh OUT/clips.fbx --character hero.glb",
  "convert walk.bvh OUT/clips.glb --character hero.glb --root-motion --compress",
  "convert walk.bvh OUT/clips.amass.npz --to amass",
  "skin motion.npz --body smplx22 --end 0.1 --out OUT/skin.npz",
  "fit newt.npz --model pack --out OUT/fit.npz --plan-out OUT/plan.json",
  "render walk.bvh --out . --no-video --fps 5 --width 32 --height 24 --extras depth",
]) {
  const args = line.split(" ").map((word) => word.replace("OUT", folder));
  execFileSync(process.execPath, [join(ROOT, "bin/marrow.js"), ...args], { cwd: inputs });
}
for (const path of ["camera.json", "mask/000000.png", "depth/000000.png"]) {
  fs.copyFileSync(join(inputs, "walk", path), join(folder, path.replace("/000000", "")));
}
fs.rmSync(inputs, { recursive: true });

const array = { data: Float64Array.of(1.5, -2, 3e9, 4), shape: [2, 2] };
const archive = marrow.writeNpz({ array, names: { data: ["a", "é"] } });
layOut(folder, {
  "array.npy": marrow.writeNpy(array),
  "arrays.npz": archive,
  "deflated.npz": tools.compressNpz(archive),
  "rig.npz": tools.writeRigArchive(tinyCharacter()),
});
const take = marrow.readTake(fs.readFileSync(join(folder, "take.npz")));
dropIn.writeNpz(join(folder, "drop-in-take.npz"), dropIn.motionArraysToNpzMembers(take));

const summaries = {};
for (const name of fs.readdirSync(folder))
  summaries[name] = await summariseFile(join(folder, name));
fs.writeFileSync(join(folder, "expected.json"), `${JSON.stringify(summaries, null, 1)}\n`);
