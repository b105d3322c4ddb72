import { CLEANUPS, MarrowError } from "marrow-motion";
import { SAVE_FORMATS } from "marrow-motion/io";
import { type Converted, convertFile, convertFiles, type ConvertOptions } from "marrow-motion/node";

import { progressBar } from "./progress-bar.js";
import { READING_FLAGS, READING_HELP, readingOptions } from "./reading.js";
import {
  describeBones,
  describeCleanup,
  describeWorstFrames,
  describeSource,
  rounded,
} from "./report.js";
import { SOURCE_FLAGS, SOURCE_HELP, sourceOptions, spanOf } from "./source-flags.js";
import {
  complain,
  complainOf,
  counted,
  FORCE_FLAG,
  FORCE_HELP,
  oneOf,
  parseFlags,
  say,
  UsageError,
  warn,
} from "./terminal.js";

export const help = `marrow convert IN OUT [options]
marrow convert IN... --out-dir DIR --to FORMAT [options]

Converts motions and characters, or the folders that hold motions: BVH, glTF, GLB, VRM, VRMA, FBX,
CozyClay's takes and rig archives, and Kimodo's and AMASS's npz. The format follows OUT's extension:

  .glb    the character with the clips added, or else the clips' own skeleton
  .fbx    the same, for Unity, Unreal, Blender or Maya
  .vrm    a VRM character with the clips added
  .vrma   a VRM animation, fitted to the character if one is given
  .bvh    the clip on the character's bones, or else as itself
  .npz    a CozyClay take; or, from a file with a mesh and no --clip, its rig archive

  --character FILE             a glTF, GLB, VRM, FBX or rig archive to retarget onto
  --character-bone-map FILE    as --bone-map, for the character
  --cleanup LEVEL              body (the default) keeps every contact; feet only the feet's;
                               video also filters, for motion estimated from video; or none
  --start S, --end S           convert only this part, in seconds
  --z-up                       write an FBX with +Z up
  --out-dir DIR, --to FORMAT   a batch: each output is named after its input
  --force                      ${FORCE_HELP}
${READING_HELP}

These override what is detected in the motion:

${SOURCE_HELP}`;

const FLAGS = {
  ...READING_FLAGS,
  ...SOURCE_FLAGS,
  ...FORCE_FLAG,
  character: { type: "string" },
  "character-bone-map": { type: "string" },
  cleanup: { type: "string" },
  start: { type: "string" },
  end: { type: "string" },
  "z-up": { type: "boolean" },
  "out-dir": { type: "string" },
  to: { type: "string" },
} as const;

type Flags = ReturnType<typeof parseFlags<typeof FLAGS>>["values"];

/** The flags that have nothing to act on, where a clip is written as itself. */
function idleFlags({ kind, clips, format }: Converted, flags: Flags): string[] {
  if (clips.some(({ report }) => report) || clips.length === 0) return [];
  // An AMASS file is turned as it is read.
  const axis = format === "amass" ? [] : (["up-axis"] as const);
  const placing = kind === "skeleton" ? [] : (["units", "facing", "floor", ...axis] as const);
  return (["cleanup", ...placing] as const).filter((flag) => (flags[flag] ?? "none") !== "none");
}

function print(result: Converted, flags: Flags): void {
  const { input, output, clips, size, positionRule } = result;
  const reason =
    flags.character === undefined ? "without --character" : "as it was made for this character";
  for (const flag of idleFlags(result, flags))
    complain(`warning: --${flag} changes nothing: ${reason}, the clip is kept as it is.`);
  warn(input, result.warnings);
  if (size)
    say(
      `${output}: a rig archive of ${counted(size.bones, "bone")} and ${size.vertices.toLocaleString("en")} vertices`,
    );
  else if (clips.length !== 1) say(`${output}: ${counted(clips.length, "clip")}`);
  for (const { name, frameCount, fps, source, target, report } of clips) {
    say(
      `${clips.length === 1 ? output : `  ${name}`}: ${counted(frameCount, "frame")} at ${rounded(fps)} fps`,
    );
    if (clips.length > 1) continue;
    if (source)
      say(
        `  source: ${describeSource(source, positionRule)}\n  source bones: ${describeBones(source)}`,
      );
    else say("  kept as it is, since it was made for this character");
    if (target) say(`  character bones: ${describeBones({ humanoid: target })}`);
    for (const phrase of report ? describeCleanup(report) : []) say(`  ${phrase}`);
    for (const phrase of report ? describeWorstFrames(report) : []) say(`  left ${phrase}`);
  }
}

async function runBatch(inputs: string[], flags: Flags, options: ConvertOptions): Promise<void> {
  const to = oneOf("to", flags.to?.toLowerCase().replace(/^\./, ""), SAVE_FORMATS);
  const outDir = flags["out-dir"];
  if (!outDir || !to || inputs.length === 0)
    throw new UsageError("a batch needs inputs, --out-dir and --to.");
  let bar: ReturnType<typeof progressBar> | undefined;
  let hasWarned = false;
  const results = await convertFiles(inputs, {
    ...options,
    outDir,
    to,
    // A bar goes back to the line that it began on, so each stretch without text has its own.
    onStart: (done, total) =>
      (bar = progressBar({ format: "[{bar}] {value}/{total} files" })).start(total, done),
    onResult(result) {
      bar?.stop();
      if (result.status === "failed") return complainOf(result.error);
      if (!hasWarned) warn(flags.character ?? "", result.characterWarnings);
      hasWarned = true;
      print(result, flags);
    },
  });
  const failed = results.filter(({ status }) => status === "failed").map(({ input }) => input);
  say(`Converted ${results.length - failed.length} of ${counted(results.length, "file")}.`);
  if (failed.length > 0)
    throw new MarrowError("batch-failed", `not converted: ${failed.join(", ")}`);
}

export async function run(args: string[]): Promise<void> {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  const options = {
    ...readingOptions(flags),
    ...sourceOptions(flags),
    ...spanOf(flags),
    character: flags.character,
    characterBoneMap: flags["character-bone-map"],
    clip: flags.clip,
    cleanup: oneOf("cleanup", flags.cleanup, CLEANUPS),
    zUp: flags["z-up"],
    force: flags.force,
  };
  if (flags["out-dir"] !== undefined || flags.to !== undefined)
    return runBatch(positionals, flags, options);
  if (positionals.length !== 2)
    throw new UsageError("convert needs one input and one output, or inputs, --out-dir and --to.");
  const result = await convertFile(positionals[0], positionals[1], options);
  warn(flags.character ?? "", result.characterWarnings);
  print(result, flags);
}
