import { clipFromKeypoints, init, LivePose } from "marrow-motion/ik";
import * as marrow from "marrow-motion/three";

import { seededRandom } from "../../tests/support/assertions.mjs";
import {
  LIMB_POINTS,
  mediaPipeFrames,
  performance,
  withFaults,
} from "../../tests/support/keypoints.mjs";
import { loadBot } from "../../tests/support/oracle.mjs";
import { printRow, race } from "./measure.mjs";

const LIVE_TARGET_MS = 0.3;
const FRAMES = 1800;

export async function run() {
  await Promise.all([init(), marrow.init()]);
  const player = new marrow.Player(loadBot("y"));
  const live = new LivePose(player);
  const frames = mediaPipeFrames(360, { noise: 0.01, random: seededRandom(1) });
  let count = 0;
  const follow = () => {
    const { pose, leftHand, rightHand } = frames[count++ % frames.length];
    live.update(pose, count / 30, leftHand, rightHand);
    player.update(1 / 30);
  };
  const people = performance(FRAMES, 30);
  const { points } = withFaults(
    (f, i) => people[f][LIMB_POINTS[i]].clone(),
    FRAMES,
    1,
    seededRandom(2),
  );
  const [liveMs, fitMs] = race([
    follow,
    () => clipFromKeypoints({ frameCount: FRAMES, points, names: LIMB_POINTS }),
  ]);
  const verdict = `${LIVE_TARGET_MS} ms${liveMs > LIVE_TARGET_MS ? " MISSED" : ""}`;
  printRow(
    "A live frame with both hands on Y Bot, and the player's update",
    "",
    "",
    `${liveMs.toPrecision(2)} ms`,
    "",
    verdict,
  );
  printRow(
    "Mend and fit a frame of noisy keypoints",
    "",
    "",
    `${(fitMs / FRAMES).toPrecision(2)} ms`,
    "",
    "",
  );
}
