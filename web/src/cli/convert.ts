import { MarrowError } from "marrow-motion";
import { SAVE_FORMATS, type SaveFormat } from "marrow-motion/io";
import {
  type Converted,
  convertFile,
  convertFiles,
  type ConvertOptions,
  convertSet,
} from "marrow-motion/node";

import { convertOptions, FLAGS, type Flags, positiveFlag } from "./convert-flags.js";
import { progressBar } from "./progress-bar.js";
import {
  describeBones,
  describeCleanup,
  describeSource,
  describeWorstFrames,
  rounded,
} from "./report.js";
import {
  complain,
  complainOf,
  counted,
  oneOf,
  parseFlags,
  say,
  shardOf,
  UsageError,
  warn,
} from "./terminal.js";

export { help } from "./convert-flags.js";

/** The flags that have nothing to act on, where a clip is written as itself. */
function idleFlags({ kind, clips, format }: Converted, flags: Flags): string[] {
  if (clips.some(({ report }) => report) || clips.length === 0) return [];
  // These are turned as they are read.
  const axis = format === "amass" || format === "keypoints" ? [] : (["up-axis"] as const);
  const placing = kind === "skeleton" ? [] : (["units", "facing", "floor", ...axis] as const);
  return (["cleanup", ...placing] as const).filter((flag) => (flags[flag] ?? "none") !== "none");
}

function print(result: Converted, flags: Flags, subject = result.input): void {
  const { output, clips, size, positionRule } = result;
  const reason =
    flags.character === undefined ? "without --character" : "as it was made for this character";
  for (const flag of idleFlags(result, flags))
    complain(`warning: --${flag} changes nothing: ${reason}, the clip is kept as it is.`);
  warn(subject, result.warnings);
  if (size)
    say(
      `${output}: a rig archive of ${counted(size.bones, "bone")} and ${size.vertices.toLocaleString("en")} vertices`,
    );
  else if (clips.length !== 1) say(`${output}: ${counted(clips.length, "clip")}`);
  for (const { name, frameCount, fps, source, target, report, speed, cycle } of clips) {
    const loop = cycle ? `, the cycle from ${rounded(cycle.start)} to ${rounded(cycle.end)} s` : "";
    const travel = speed === undefined ? "" : `, ${speed.toFixed(2)} m/s taken out`;
    say(
      `${clips.length === 1 ? output : `  ${name}`}: ${counted(frameCount, "frame")} at ${rounded(fps)} fps${loop}${travel}`,
    );
    if (clips.length > 1) continue;
    if (result.layout)
      say(
        `  keypoints: ${result.layout === "named" ? "known by their names" : `${result.layout}'s layout`}`,
      );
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

const sayPassedOver = (path: string, reason: string): void =>
  say(`passed over ${path}: ${reason}.`);

const formatFlag = ({ to }: Flags): SaveFormat | undefined =>
  oneOf("to", to?.toLowerCase().replace(/^\./, ""), SAVE_FORMATS);

async function runBatch(inputs: string[], flags: Flags, options: ConvertOptions): Promise<void> {
  const to = formatFlag(flags);
  const outDir = flags["out-dir"];
  if (!outDir || !to || inputs.length === 0)
    throw new UsageError("a batch needs inputs, --out-dir and --to.");
  const workers = positiveFlag("workers", flags.workers);
  if (!Number.isInteger(workers ?? 1)) throw new UsageError("--workers must be a whole number.");
  let bar: ReturnType<typeof progressBar> | undefined;
  let hasWarned = false;
  const results = await convertFiles(inputs, {
    ...options,
    ...{ outDir, to, workers, recursive: flags.recursive, skipDone: flags["skip-done"] },
    shard: flags.shard === undefined ? undefined : shardOf(flags.shard),
    // A bar goes back to the line that it began on, so each stretch without text has its own.
    onStart: (done, total) =>
      (bar = progressBar({ format: "[{bar}] {value}/{total} files" })).start(total, done),
    onResult(result) {
      bar?.stop();
      if (result.status === "failed") return complainOf(result.error);
      if (result.status === "passed over") return sayPassedOver(result.input, result.reason);
      if (result.status === "skipped") return say(`${result.output}: already done`);
      if (!hasWarned) warn(flags.character ?? "", result.characterWarnings);
      hasWarned = true;
      print(result, flags);
    },
  });
  const [converted, failed, skipped] = ["converted", "failed", "skipped"].map((wanted) =>
    results.filter(({ status }) => status === wanted).map(({ input }) => input),
  );
  const done = skipped.length > 0 ? ` ${skipped.length} already done.` : "";
  say(
    `Converted ${converted.length} of ${counted(converted.length + failed.length, "file")}.${done}`,
  );
  if (failed.length > 0)
    throw new MarrowError("batch-failed", `not converted: ${failed.join(", ")}`);
}

function refuseFlags(flags: Flags, names: (keyof Flags)[], purpose: string): void {
  const given = names.find((name) => flags[name] !== undefined);
  if (given) throw new UsageError(`--${given} is for ${purpose}.`);
}

/** A set, or one input. */
async function runOne(inputs: string[], flags: Flags, given: ConvertOptions): Promise<Converted> {
  const { out, set, recursive } = flags;
  const bar = progressBar({ format: "[{bar}] {percentage}% of {total} frames" });
  const onProgress = (done: number, total: number): void => {
    if (done === 0) bar.start(total, 0);
    bar.update(done);
    // The work gives no timer a turn.
    if (bar.isActive) bar.render();
  };
  const options = { ...given, onProgress };
  try {
    if (out !== undefined)
      return await convertSet(inputs, out, {
        ...options,
        set,
        recursive,
        onPassedOver: sayPassedOver,
      });
    refuseFlags(flags, ["set", "recursive"], "many inputs, with --out");
    if (inputs.length === 2)
      return await convertFile(inputs[0], inputs[1], { ...options, to: formatFlag(flags) });
    throw new UsageError(
      "convert needs one input and one output; or inputs and --out; or inputs, --out-dir and --to.",
    );
  } finally {
    bar.stop();
  }
}

export async function run(args: string[]): Promise<void> {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  const options = convertOptions(flags);
  // The one format that an ending does not tell.
  const isOne =
    formatFlag(flags) === "amass" && positionals.length === 2 && flags.out === undefined;
  if (flags["out-dir"] !== undefined || (flags.to !== undefined && !isOne)) {
    refuseFlags(flags, ["out", "set"], "one output, and --out-dir for a batch");
    return runBatch(positionals, flags, options);
  }
  refuseFlags(flags, ["skip-done", "shard", "workers"], "a batch, with --out-dir and --to");
  const result = await runOne(positionals, flags, options);
  warn(flags.character ?? "", result.characterWarnings);
  print(result, flags, flags.out);
}
