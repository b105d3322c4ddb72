// `npm run demo [-- MOTION]`: the main job from end to end. Not part of the package.
import { mkdirSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";

import { MarrowError } from "marrow-motion";
import { convertFile, renderMotions, type RenderResult } from "marrow-motion/node";
import * as tools from "marrow-motion/tools";

import { describeCleanup } from "./report.js";
import { complain, counted, say, warn } from "./terminal.js";

const FOLDER = join("out", "demo");
const TAKE = join(FOLDER, "take.npz");

async function sampleWalk(): Promise<string> {
  await tools.init();
  const path = join(FOLDER, "walk.bvh");
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(path, tools.sampleWalkBvh());
  return path;
}

async function convert(path: string, name: string): Promise<void> {
  const start = performance.now();
  const {
    clips: [{ frameCount, fps, report }],
    warnings,
  } = await convertFile(path, TAKE, { clip: 0, force: true });
  const time = `${(performance.now() - start).toFixed(1)} ms`;
  warn(name, warnings);
  say(`Converted ${name}: ${counted(frameCount, "frame")} at ${fps} fps (${time})`);
  for (const phrase of describeCleanup(report!)) say(`  ${phrase}`);
}

/** Without ffmpeg, the frames are kept in place of a video. */
async function render(video = true): Promise<RenderResult & { video: boolean }> {
  try {
    const view = { azimuthDeg: 60, elevationDeg: 10 };
    const [result] = await renderMotions([TAKE], {
      ...view,
      out: FOLDER,
      extras: ["sheet"],
      video,
      keepFrames: !video,
      force: true,
    });
    return { ...result, video };
  } catch (error) {
    if (!(error instanceof MarrowError) || error.code !== "ffmpeg-missing") throw error;
    say(`No video, since ${error.message.replace(/\..*/s, "")}`);
    return render(false);
  }
}

async function demo(given: string | undefined): Promise<void> {
  // npm runs scripts in the package's folder, and notes where the user was.
  await convert(
    given ? resolve(process.env.INIT_CWD ?? ".", given) : await sampleWalk(),
    given ?? "the sample walk",
  );
  const start = performance.now();
  const result = await render();
  if (result.status === "failed") throw result.error;
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  const folder = relative(".", result.folder);
  say(`Rendered ${counted(result.frames, "frame")} of the mannequin into ${folder} (${seconds} s)`);
  if (result.video) say(`  video: ${join(folder, "shaded", "video.mp4")}`);
  say(`  picture: ${join(folder, "sheet.png")}`);
}

demo(process.argv[2]).catch((error: unknown) => {
  if (!(error instanceof MarrowError)) throw error;
  complain(`demo: ${error.message}`);
  process.exitCode = 1;
});
