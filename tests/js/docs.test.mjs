// Runs every `js` block of the manual, and every `sh` block that calls the command.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";

import { init } from "marrow-motion/ik";
import { init as initTools } from "marrow-motion/tools";

import { docFiles } from "../support/doc-files.mjs";
import {
  needsProgram,
  needsShared,
  ROOT,
  scratchFolder,
  sharedPath,
} from "../support/environment.mjs";
import { layOut } from "../support/vite-projects.mjs";

await Promise.all([init(), initTools()]);
const FILES = docFiles();
const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
// A program that imports all it uses must run as it stands. In these pages an app is taken for granted.
const PAGES_OF_FRAGMENTS = [
  "docs/api.md",
  "docs/cozyclay.md",
  "docs/player.md",
  "docs/retargeting.md",
  "docs/three.md",
];
const GLOBALS = ["--import", join(ROOT, "tests/support/doc-globals.mjs")];

function needsOf(code) {
  if (/walking\.npz/.test(code)) return needsShared();
  if (/^parallel /m.test(code)) return { ...needsProgram("parallel"), ...needsProgram("ffmpeg") };
  return /marrow render|renderMotions\(.*textured/.test(code) ? needsProgram("ffmpeg") : {};
}

function workshop(t, example) {
  const folder = layOut(
    scratchFolder(t),
    { ...FILES, "example.mjs": example, "bin/npx": '#!/bin/sh\nexec "$@"\n' },
    {
      "bin/marrow": join(ROOT, "bin/marrow.js"),
      "node_modules/marrow-motion": ROOT,
      "node_modules/three": join(ROOT, "node_modules/three"),
      fly: sharedPath("fly"),
      "walking.npz": sharedPath("fly/recordings/walking.npz"),
    },
  );
  chmodSync(join(folder, "bin/npx"), 0o755);
  const PATH = [join(folder, "bin"), dirname(process.execPath), process.env.PATH].join(delimiter);
  const slurm = {
    SLURM_CPUS_PER_TASK: "1",
    SLURM_ARRAY_TASK_ID: "1",
    SLURM_ARRAY_TASK_COUNT: "16",
  };
  return { cwd: folder, encoding: "utf8", env: { ...process.env, ...slurm, PATH } };
}

for (const page of PAGES) {
  const text = readFileSync(join(ROOT, page), "utf8");
  for (const { 1: language, 2: code, index } of text.matchAll(/^```(js|sh)\n(.*?)^```/gms)) {
    if (language === "sh" && !/\bmarrow [a-z]/.test(code)) continue;
    test(`${page}:${text.slice(0, index).split("\n").length} runs`, needsOf(code), (t) => {
      const isFragment = PAGES_OF_FRAGMENTS.includes(page) || code.includes("(gltf.scene)");
      const script = [...(isFragment ? GLOBALS : []), "example.mjs"];
      const command = language === "js" ? [process.execPath, script] : ["bash", ["-ec", code]];
      const { status, stderr } = spawnSync(...command, workshop(t, code));
      assert.equal(status, 0, stderr);
    });
  }

  test(`${page}'s links lead somewhere`, () => {
    for (const [, path, anchor] of text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const file = path ? join(ROOT, dirname(page), path) : join(ROOT, page);
      assert.ok(existsSync(file), path);
      if (!anchor) continue;
      const headings = readFileSync(file, "utf8").match(/(?<=^#+ ).*/gm);
      const anchors = headings.map((title) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
      assert.ok(anchors.includes(anchor), `${path}#${anchor}`);
    }
  });
}
