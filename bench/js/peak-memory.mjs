// Converts or renders one file in a fresh process, and prints its peak resident size in kB.
import { readFileSync } from "node:fs";

import { peakKilobytes } from "./report-cost.mjs";

const [who, path, rig, out] = process.argv.slice(2);
if (who === "cozyclay") {
  const peer = await import("../../node_modules/cozyclay/tools/ardy/bvh-cskel27.mjs");
  peer.bvhToCskel27Motion(peer.parseBvh(readFileSync(path, "utf8")));
} else if (who === "marrow") {
  const { clipToTake, init, readBvh } = await import("marrow-motion");
  await init();
  clipToTake(readBvh(readFileSync(path, "utf8")), { cleanup: "video" });
} else if (who === "render") {
  const { renderMotions } = await import("marrow-motion/node");
  const [{ error }] = await renderMotions([path], { rig, out, video: false, keepFrames: true });
  if (error) throw error;
} else if (who === "set") {
  const { renderScene } = await import("marrow-motion/node");
  const results = await renderScene(path, {
    out,
    count: Number(process.argv[4]),
    video: false,
    force: true,
  });
  for (const { error } of results) if (error) throw error;
}
console.log(peakKilobytes());
