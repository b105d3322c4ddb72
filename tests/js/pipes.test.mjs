// The commands in a shell's pipelines, and under its limits.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as tools from "marrow-motion/tools";

import { folderWith, MARROW } from "../support/environment.mjs";
import { generatedSmplx } from "../support/generated-body.mjs";
import { generatedCharacter, packGlb } from "../support/generated-character.mjs";

await tools.init();
const clip = marrow.sliceClip(marrow.readBvh(tools.sampleWalkBvh()), 0, 6);
const FILES = {
  "walk.bvh": tools.writeBvh(clip),
  "hero.glb": packGlb(generatedCharacter()),
  "rig.npz": tools.writeRigArchive(tools.mannequin()),
  "body.npz": marrow.writeNpz(generatedSmplx(60, { directions: 10 })),
  "points.npz": marrow.writeNpz({
    pts3d: { data: marrow.jointPositions(clip), shape: [6, clip.parents.length, 3] },
  }),
};
const MASKS = "render --no-video --width 64 --height 48 --workers 1";

function shell(folder, line, input) {
  const script = `set -o pipefail; marrow() { "${process.execPath}" "${MARROW}" "$@"; }; ${line}`;
  return spawnSync("bash", ["-c", script], {
    cwd: folder,
    input,
    encoding: "utf8",
    timeout: 120_000,
  });
}

for (const [command, name] of [
  ["convert INPUT OUT.npz", "walk.bvh"],
  ["convert INPUT OUT.npz", "rig.npz"],
  ["convert walk.bvh OUT.glb --character INPUT", "hero.glb"],
  ["skin INPUT --body body.npz --out OUT.npz", "walk.bvh"],
  ["fit INPUT --plan walk.bvh --out OUT.csv", "points.npz"],
  ["inspect INPUT >OUT.txt", "walk.bvh"],
  [`${MASKS} --out OUT INPUT && cat OUT/*/joints.json >OUT.json`, "walk.bvh"],
]) {
  test(`${command} takes ${name} from any pipe`, (t) => {
    const folder = folderWith(t, FILES);
    const written = (out, before, input, stdin) => {
      const line = `${before} marrow ${command.replace("INPUT", input).replaceAll("OUT", out)}`;
      const { status, stderr } = shell(folder, line, stdin);
      assert.equal(status, 0, `${line}: ${stderr}`);
      return fs.readFileSync(join(folder, out + /OUT(\.\w+)/.exec(command)[1]));
    };
    const results = [
      written("stdin", `cat ${name} |`, "/dev/stdin"),
      written("socket", "", "/dev/stdin", FILES[name]),
      written("substituted", "", `<(cat ${name})`),
      written("fifo", `mkfifo pipe; cat ${name} >pipe &`, "pipe"),
    ];
    const plain = written("plain", "", name);
    // A rig archive notes the name of its source.
    const content = (bytes) => (name === "rig.npz" ? tools.readRigArchive(bytes).mesh : bytes);
    for (const result of results) assert.deepEqual(content(result), content(plain));
  });
}

test("a pipe in a folder is passed over, and a closed stdout stops no work", (t) => {
  const names = [..."abcdefgh"].map((letter) => [`in/${letter}.bvh`, FILES["walk.bvh"]]);
  const folder = folderWith(t, Object.fromEntries(names));
  const line = "mkfifo in/x.npz in/y.bvh; marrow convert in --out-dir out --to npz | head -1";
  const { status, stderr } = shell(folder, line);
  assert.deepEqual([status, stderr, fs.readdirSync(join(folder, "out")).length], [0, "", 8]);
});

test(
  "under ulimit -v the cause is named",
  { skip: process.platform !== "linux" && "needs Linux" },
  (t) => {
    const folder = folderWith(t, FILES);
    for (const command of ["convert walk.bvh out.npz", `${MASKS} --out out walk.bvh`]) {
      const { status, stderr } = shell(folder, `ulimit -v 4000000; marrow ${command}`);
      assert.equal(status, 1);
      assert.match(stderr, /^marrow: .*ulimit -v.*\n$/);
      assert.doesNotMatch(stderr, /reinstall/);
      const mended = `ulimit -v 4000000; NODE_OPTIONS=--disable-wasm-trap-handler marrow ${command}`;
      assert.equal(shell(folder, mended).status, 0);
    }
  },
);
