import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { clipToTake, readBvh } from "marrow-motion";
import * as dropIn from "marrow-motion/cozyclay";
import { sampleWalkBvh } from "marrow-motion/tools";

import { assertBelow, assertClose, maxDistance } from "../../tests/support/assertions.mjs";
import { repeated } from "../../tests/support/bvh-edits.mjs";
import { ROOT, sharedPath } from "../../tests/support/environment.mjs";
import { cozyclay } from "../../tests/support/oracle.mjs";
import { printRatio, printRow, race } from "./measure.mjs";

function peakMegabytes(who, path) {
  const output = execFileSync(process.execPath, [
    join(ROOT, "bench/js/peak-memory.mjs"),
    who,
    path,
  ]);
  return Number(output) / 1024;
}

function printGrowth(text, convert) {
  const long = repeated(text, 10);
  const [once, tenfold] = race([() => convert(text), () => convert(long)]);
  const growth = tenfold / once;
  printRow(
    "Ten times the frames: time",
    "itself",
    "",
    `${tenfold.toFixed(1)} ms`,
    `${growth.toFixed(1)}×`,
    `at most 12×${growth > 12 ? " MISSED" : ""}`,
  );

  const folder = mkdtempSync(join(tmpdir(), "marrow-"));
  const path = join(folder, "long.bvh");
  writeFileSync(path, long);
  const [idle, peer, own] = ["idle", "cozyclay", "marrow"].map((who) => peakMegabytes(who, path));
  rmSync(folder, { recursive: true });
  const share = (own - idle) / (peer - idle);
  printRow(
    "Ten times the frames: peak memory",
    "cozyclay",
    `${(peer - idle).toFixed(0)} MB`,
    `${(own - idle).toFixed(0)} MB`,
    share.toFixed(2),
    `at most 0.5${share > 0.5 ? " MISSED" : ""}`,
  );
}

export async function run() {
  const peer = await cozyclay("tools/ardy/bvh-cskel27.mjs");
  const path = sharedPath("bvh", "sam3d_cozyclay.bvh");
  const name = existsSync(path) ? "the boxing clip" : "the sample walk (no ../shared)";
  const text = existsSync(path) ? readFileSync(path, "utf8") : repeated(sampleWalkBvh(), 4);

  assertClose(dropIn.parseBvh(text).values, peer.parseBvh(text).values, 0);
  const parsing = race([
    () => peer.parseBvh(text),
    () => readBvh(text),
    () => dropIn.parseBvh(text),
  ]);
  printRatio(`Parse ${name}: \`readBvh\``, "cozyclay `parseBvh`", parsing[0], parsing[1], 4);
  printRatio("The same, drop-in", "cozyclay `parseBvh`", parsing[0], parsing[2], 4);

  const convert = (bvh) => clipToTake(readBvh(bvh), { cleanup: "video" }).take;
  const through = (module) => module.bvhToCskel27Motion(module.parseBvh(text));
  assertBelow(maxDistance(convert(text).posedJoints, through(peer).posedJoints), 1e-4);
  const converting = race([() => through(peer), () => convert(text), () => through(dropIn)]);
  printRatio("Parse and convert it: `clipToTake`", "cozyclay", converting[0], converting[1], 60);
  printRatio("The same, drop-in", "cozyclay", converting[0], converting[2], 60);
  printGrowth(text, convert);
}
