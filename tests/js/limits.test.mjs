import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as tools from "marrow-motion/tools";

import * as typeScriptLimits from "../../dist/core/limits.js";
import { ROOT, scratchFolder } from "../support/environment.mjs";
import * as files from "../support/oversized-files.mjs";

await tools.init();

const CAP_MEBIBYTES = 500;
// The shell counts what Node only reserves, such as its threads' stacks.
const SHELL_CAP_MEBIBYTES = 1000;

/** The shell's cap covers everything on Linux; V8's own flags cover its heap and wasm anywhere. */
function nodeUnderCap(cwd, script, ...args) {
  const caps = [
    `--max-old-space-size=${CAP_MEBIBYTES}`,
    `--wasm-max-mem-pages=${CAP_MEBIBYTES * 16}`,
  ];
  const shell = ["-c", `ulimit -d ${SHELL_CAP_MEBIBYTES * 1024}; exec "$@"`, "bash"];
  const command = [process.execPath, ...caps, join(ROOT, script), ...args];
  return spawnSync("bash", [...shell, ...command], { cwd, encoding: "utf8" });
}

/** Each constant of limits.h, by the name that TypeScript gives it. */
function nativeLimits() {
  const header = readFileSync(join(ROOT, "src/base/limits.h"), "utf8");
  const constants = [...header.matchAll(/^constexpr \w+ k(\w+) = (.+?);/gm)].map(
    ([, name, text]) => {
      const [, number, operator, operand] = /^([^ ]+)(?: (<<|\*) (\d+))?$/.exec(
        text.replace(/size_t|['{}]/g, ""),
      );
      const factor = operator === "<<" ? 2 ** operand : (operand ?? 1);
      return [`MAX${name.replace(/[A-Z]/g, "_$&").toUpperCase()}`, number * factor];
    },
  );
  return Object.fromEntries(constants);
}

test("TypeScript's limits are those of limits.h", () => {
  const native = nativeLimits();
  const numbers = Object.entries(typeScriptLimits).filter(([, value]) => typeof value === "number");
  assert.ok(numbers.length > 0);
  for (const [name, value] of numbers) assert.equal(value, native[name], name);
});

test("docs/limits.md gives every limit", () => {
  const page = readFileSync(join(ROOT, "docs/limits.md"), "utf8");
  const units = { KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };
  const stated = [...page.matchAll(/(\d[\d,]*(?:[.e]\d+)?)(?: (.iB))?/g)].map(
    ([, number, unit]) => number.replaceAll(",", "") * (units[unit] ?? 1),
  );
  const missing = Object.entries(nativeLimits()).filter(([, value]) => !stated.includes(value));
  assert.deepEqual(missing, []);
});

test("the library refuses what is past a limit, under a cap on memory, and works afterwards", () => {
  const { status, stderr } = nodeUnderCap(ROOT, "tests/support/oversized-calls.mjs");
  assert.equal(status, 0, stderr);
});

test("each command refuses such a file in one line that names it, and writes nothing", (t) => {
  const folder = scratchFolder(t);
  const archives = files.oversizedArchives("v_template");
  const [bvhs, gltfs] = [files.oversizedBvhs(), files.oversizedGltfs()];
  const pts3d = { data: new Float32Array(3), shape: [1, 1, 3] };
  const inputs = {
    "walk.bvh": tools.sampleWalkBvh(),
    "points.npz": marrow.writeNpz({ pts3d, point_names: { data: ["j0"] } }),
    "frames.bvh": bvhs["a billion frames"],
    "nested.bvh": bvhs["100,000 nested joints"],
    "fast.bvh": bvhs["a frame time of 1e-9"],
    "nested.glb": gltfs["100,000 nested joints"],
    "packed.glb": gltfs["a meshopt bomb"],
    "nested.json": files.oversizedPlans()["100,000 nested joints"],
    "nested.npz": files.oversizedRigs()["100,000 nested bones"],
    "long.json": files.oversizedJson(),
    "bomb.npz": archives["a zip bomb"][0],
    "bomb.fbx": files.fbxBomb(),
    "body/SMPLX_NEUTRAL.npz": archives["a zip bomb"][0],
    "shape.npz": archives["a shape that overflows"][0],
    "shape.npy": files.oversizedArrays()["a shape past 64 bits"],
    "huge.bvh": "",
  };
  mkdirSync(join(folder, "body"));
  for (const [path, content] of Object.entries(inputs)) writeFileSync(join(folder, path), content);
  truncateSync(join(folder, "huge.bvh"), 2 ** 29 + 1);
  const before = readdirSync(folder, { recursive: true });

  // The file at fault is marked with a star.
  for (const line of [
    "convert *frames.bvh out.npz",
    "convert *nested.bvh out.glb",
    "convert *bomb.npz out.bvh",
    "convert *bomb.fbx out.npz",
    "convert *huge.bvh out.npz",
    "convert *walk.bvh out.npz --fps 1e9",
    "convert walk.bvh out.glb --character *nested.glb",
    "convert walk.bvh out.npz --bone-map *long.json",
    "inspect *fast.bvh",
    "inspect *shape.npz",
    "inspect *shape.npy",
    "inspect *packed.glb",
    "inspect *long.json",
    "render *frames.bvh --out out --no-video",
    "render walk.bvh --out out --no-video --rig *nested.npz",
    "skin *fast.bvh --out out.npz --body body",
    "skin walk.bvh --out out.npz --body *body",
    "fit *bomb.npz --out out.npz --plan walk.bvh",
    "fit points.npz --out out.npz --plan *nested.json",
    "fit points.npz --out out.npz --plan *nested.bvh",
  ]) {
    const args = line.replace("*", "").split(" ");
    const { status, stderr } = nodeUnderCap(folder, "dist/cli/marrow.js", ...args);
    const culprit = /\*(\S+)/.exec(line)[1];
    const message = new RegExp(`^.*${culprit}.*\\[limit-exceeded\\]\n(.*\\[batch-failed\\]\n)?$`);
    assert.match(stderr, message, `${line}\n${stderr}`);
    assert.equal(status, 1, line);
  }
  assert.deepEqual(readdirSync(folder, { recursive: true }), before);
});
