import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { open } from "marrow-motion/io";
import { Box3 } from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";

import { assertClose } from "../../tests/support/assertions.mjs";
import { ROOT } from "../../tests/support/environment.mjs";
import { Y_BOT } from "../../tests/support/rendering.mjs";
import { printRatio, printRow, raceAsync } from "./measure.mjs";

/** The median of five fresh processes. */
function fresh(who) {
  const script = join(ROOT, "bench/js/fbx-fresh.mjs");
  const runs = [0, 1, 2, 3, 4].map(() =>
    JSON.parse(execFileSync(process.execPath, [script, who, Y_BOT])),
  );
  const median = (key) => runs.map((each) => each[key]).sort((a, b) => a - b)[2];
  return { megabytes: median("kilobytes") / 1024, ms: median("ms") };
}

export async function run() {
  const bytes = new Uint8Array(readFileSync(Y_BOT));
  const load = () => new FBXLoader().parse(bytes.buffer, "");
  const theirs = new Box3().setFromObject(load(), true);
  const ours = new Box3().setFromArray((await open(bytes)).character.mesh.positions);
  assertClose(
    [...ours.min, ...ours.max],
    [...theirs.min, ...theirs.max].map((cm) => cm / 100),
    1e-5,
  );
  printRatio(
    "Open Y Bot's FBX",
    "three.js `FBXLoader`",
    ...(await raceAsync([load, () => open(bytes)])),
    8,
  );

  const [peer, own] = ["three", "marrow"].map(fresh);
  printRatio(
    "The same in a fresh process, imports counted",
    "three.js `FBXLoader`",
    peer.ms,
    own.ms,
  );
  const share = own.megabytes / peer.megabytes;
  printRow(
    "The same: peak memory",
    "three.js `FBXLoader`",
    ...[peer, own].map(({ megabytes }) => `${megabytes.toFixed(0)} MB`),
    share.toFixed(2),
    `at most 0.5${share > 0.5 ? " MISSED" : ""}`,
  );
}
