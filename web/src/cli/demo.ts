// `npm run demo [-- MOTION]`: the main job from end to end. Not part of the package.
import { join, relative, resolve } from "node:path";

import * as marrow from "../core/index.js";
import { namingFile, readInput } from "../node/files.js";
import { renderMotions } from "../node/index.js";
import { ffmpegFault } from "../node/render/video.js";
import * as tools from "../tools/index.js";
import { writeOutput } from "./outputs.js";
import { describeCleanup } from "./report.js";
import { complain, counted, say, warn } from "./terminal.js";

const FOLDER = join("out", "demo");

function convert(name: string, content: Uint8Array | string): marrow.Take {
  const start = performance.now();
  const motion = tools.readMotion(content);
  const { take, report, warnings } = marrow.clipToTake(motion.clip, motion.hints);
  const time = `${(performance.now() - start).toFixed(1)} ms`;
  warn(name, [...motion.warnings, ...warnings]);
  say(`Converted ${name}: ${counted(take.frames, "frame")} at ${take.fps} fps (${time})`);
  for (const phrase of describeCleanup(report)) say(`  ${phrase}`);
  return take;
}

async function render(take: string): Promise<void> {
  const fault = await ffmpegFault();
  const start = performance.now();
  const [result] = await renderMotions([take], {
    out: FOLDER,
    azimuthDeg: 60,
    elevationDeg: 10,
    extras: ["sheet"],
    video: !fault,
    keepFrames: Boolean(fault),
    force: true,
  });
  if (result.status === "failed") throw result.error;
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  const folder = relative(".", result.folder);
  say(`Rendered ${counted(result.frames, "frame")} of the mannequin into ${folder} (${seconds} s)`);
  say(fault ? `  no video, since ${fault}` : `  video: ${join(folder, "shaded", "video.mp4")}`);
  say(`  picture: ${join(folder, "sheet.png")}`);
}

async function demo(given: string | undefined): Promise<void> {
  await tools.init();
  const name = given ?? "the sample walk";
  // npm runs scripts in the package's folder, and notes where the user was.
  const content = given
    ? readInput(resolve(process.env.INIT_CWD ?? ".", given))
    : tools.sampleWalkBvh();
  if (!given) await writeOutput(join(FOLDER, "walk.bvh"), content);
  const take = join(FOLDER, "take.npz");
  await writeOutput(take, marrow.writeTake(namingFile(name, () => convert(name, content))));
  await render(take);
}

demo(process.argv[2]).catch((error: unknown) => {
  if (!(error instanceof marrow.MarrowError)) throw error;
  complain(`demo: ${error.message}`);
  process.exitCode = 1;
});
