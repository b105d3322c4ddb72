import { extname } from "node:path";
import { parseArgs } from "node:util";

import { clipToTake, init, MarrowError, readBvh, writeTake } from "../core/index.js";
import { CLEANUPS } from "../core/retarget.js";
import { isSameFile, kindOf, namingFile, readInput, writeOutput } from "../node/files.js";
import { READING_FLAGS, READING_HELP, readingOptions } from "./reading.js";
import { describeCleanup } from "./report.js";
import { counted, oneOf, say, UsageError, warn } from "./terminal.js";

export const help = `marrow convert IN.bvh OUT.npz [options]

Converts a BVH file to a Studio take.

  --cleanup none|feet|video    feet (the default) grounds and locks the feet;
                               video also filters, for motion estimated from video
${READING_HELP}`;

export async function run(args: string[]): Promise<void> {
  const { values: flags, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { ...READING_FLAGS, cleanup: { type: "string" } },
  });
  if (positionals.length !== 2) throw new UsageError("convert needs one input and one output.");
  const [input, output] = positionals;
  const cleanup = oneOf("cleanup", flags.cleanup, CLEANUPS);
  const reading = readingOptions(flags);
  if (extname(output).toLowerCase() !== ".npz")
    throw new UsageError("the output must end in .npz.");
  if (isSameFile(input, output)) throw new UsageError("the output would replace the input.");

  await init();
  const bytes = readInput(input);
  const { take, report, archive } = namingFile(input, () => {
    const kind = kindOf(input, bytes);
    if (kind !== "bvh") throw new MarrowError("bvh-malformed", `this is ${kind}, not BVH.`);
    const clip = readBvh(bytes, reading);
    warn(input, clip.warnings);
    const result = clipToTake(clip, { cleanup });
    warn(input, result.warnings);
    return { ...result, archive: writeTake(result.take) };
  });
  writeOutput(output, archive);
  say(`${output}: ${counted(take.frames, "frame")} at ${take.fps} fps`);
  for (const phrase of describeCleanup(report)) say(`  ${phrase}`);
}
