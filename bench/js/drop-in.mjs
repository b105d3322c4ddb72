import * as own from "marrow-motion/cozyclay/playback";

import { assertSamePose, freshBot, loadWalk } from "../../tests/support/drop-in.mjs";
import { cozyclay } from "../../tests/support/oracle.mjs";
import { printRatio, race } from "./measure.mjs";

export async function run() {
  const walk = await loadWalk();
  const rigs = [freshBot(), freshBot()];
  const players = [await cozyclay("src/ardy/playback.js"), own].map(
    ({ applyMotionFrame }, i) =>
      (call) =>
        applyMotionFrame(rigs[i], walk, call % walk.frames),
  );
  for (const play of players) play(100);
  assertSamePose(...rigs);
  const work = "`applyMotionFrame` on Y Bot, world matrices updated";
  printRatio(work, "cozyclay", ...race(players), 3);
}
