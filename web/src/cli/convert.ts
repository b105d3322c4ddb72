import { parse } from "node:path";

import * as marrow from "../core/index.js";
import { CLEANUPS } from "../core/retarget.js";
import { readCharacterFile } from "../node/character-file.js";
import { namingFile, readInput } from "../node/files.js";
import { motionOf } from "../node/motion-file.js";
import * as tools from "../tools/index.js";
import { inFileAxes, withHints } from "../tools/motion.js";
import { isCharacterFile } from "../node/rig-file.js";
import { runBatch } from "./batch.js";
import { encode, isItself, type Performer } from "./encode.js";
import { type Format, type Job, planJobs } from "./jobs.js";
import type { OutputKind } from "./marks.js";
import { checkOutputs, FORCE_FLAG, FORCE_HELP, writeOutput } from "./outputs.js";
import { READING_FLAGS, READING_HELP, readingOptions } from "./reading.js";
import { describeBones, describeCleanup, describeSource, rounded } from "./report.js";
import { convertCharacter } from "./rig-archive.js";
import { readBoneMap, SOURCE_FLAGS, SOURCE_HELP, sourceOptions } from "./source-flags.js";
import { complain, counted, oneOf, parseFlags, say, UsageError, warn } from "./terminal.js";
import { type Span, spanOf, trimmed } from "./trim.js";

export const help = `marrow convert IN OUT [options]
marrow convert IN... --out-dir DIR --to FORMAT [options]
marrow convert CHARACTER OUT.npz

Converts motions, or the folders that hold them: BVH files, Studio takes, Kimodo's motion.npz
and AMASS files. The format follows OUT's extension:

  .npz    a Studio take
  .glb    the character with the animation added, or else the clip's own skeleton
  .vrm    a VRM character with the animation added
  .vrma   a VRM animation, fitted to the character if one is given
  .bvh    the clip on the character's bones, or else as itself

Given a Mixamo character (FBX, glTF, GLB or VRM) alone, it writes the Studio's rig archive.

  --character FILE             a glTF, GLB or VRM to retarget onto
  --character-bone-map FILE    as --bone-map, for the character
  --cleanup none|feet|video    feet (the default) keeps planted feet planted;
                               video also filters, for motion estimated from video
  --start S, --end S           convert only this part, in seconds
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
  "out-dir": { type: "string" },
  to: { type: "string" },
} as const;

type Flags = Partial<Record<Exclude<keyof typeof FLAGS, "repair" | "force">, string>>;

interface Settings {
  format: Format;
  reading: marrow.BvhOptions;
  span: Span;
  options: marrow.ConversionOptions;
  performer: Performer | undefined;
}

function warnOfIdle(flag: string): void {
  complain(`warning: --${flag} changes nothing: without --character, the clip is kept as it is.`);
}

function checkFlagsSuit(format: Format, flags: Flags): void {
  const hasCharacter = flags.character !== undefined;
  if (format === "npz" && hasCharacter) {
    throw new UsageError("a take is always on the Studio's skeleton, so it takes no --character.");
  }
  if (format === "vrm" && !hasCharacter) {
    throw new UsageError("a .vrm needs --character; an animation alone is a .vrma.");
  }
  if (flags["character-bone-map"] !== undefined && (!hasCharacter || format === "vrma")) {
    throw new UsageError("--character-bone-map needs --character, and a .vrma uses a VRM's own.");
  }
  if (!isItself(format, hasCharacter)) return;
  // --up-axis does count for an AMASS file, which is turned as it is read.
  const placing = format === "bvh" ? (["units", "facing", "floor"] as const) : [];
  for (const flag of ["cleanup", ...placing] as const) {
    if (flags[flag] === undefined || flags[flag] === "none") continue;
    warnOfIdle(flag);
  }
}

async function readPerformer(path: string, format: Format, flags: Flags): Promise<Performer> {
  const boneMap = readBoneMap(flags["character-bone-map"]);
  const character = await readCharacterFile(path, readInput(path), boneMap);
  warn(path, character.warnings);
  return namingFile(path, () => {
    if (format.startsWith("vrm") && !character.vrmVersion) {
      throw new marrow.MarrowError(
        "not-vrm",
        `it is not a VRM, so write a .glb, not a .${format}.`,
      );
    }
    const { humanoid, missingRoles } = marrow.analyseTarget(character);
    if (humanoid) return { character, humanoid };
    const message = `it is not a humanoid: no bone was found for ${missingRoles.join(", ")}. Name them with --character-bone-map.`;
    throw new marrow.MarrowError("not-humanoid", message);
  });
}

function kindOfOutput(format: Format, hasCharacter: boolean): OutputKind {
  const glb = hasCharacter ? "animated character" : "skeleton";
  return ({ npz: "take", bvh: "BVH file", vrma: "VRM animation", glb, vrm: glb } as const)[format];
}

async function convert(
  { input, output }: Job,
  bytes: Uint8Array,
  settings: Settings,
): Promise<() => void> {
  const read = motionOf(input, bytes, { ...settings.reading, upAxis: settings.options.upAxis });
  const { clip, result } = namingFile(input, () => {
    const { fps, ...options } = withHints(read, settings.options);
    const whole = fps ? { ...read.clip, frameTime: 1 / fps } : read.clip;
    const clip = trimmed(whole, settings.span);
    if (clip !== whole) {
      // The part may be a jump or a fall, which says little of the floor or of which way is up.
      const { upAxis, floorHeight } = marrow.analyseClip(whole, options);
      Object.assign(options, { upAxis, floorHeight });
    }
    return { clip, result: encode(clip, { ...settings, name: parse(input).name }, options) };
  });
  await writeOutput(output, result.content);
  return () => {
    if (settings.options.upAxis && !read.turn && settings.format === "bvh" && !settings.performer) {
      warnOfIdle("up-axis");
    }
    warn(input, [...read.warnings, ...result.warnings]);
    const { frames, fps } = result.timing ?? { frames: clip.frameCount, fps: 1 / clip.frameTime };
    say(`${output}: ${counted(frames, "frame")} at ${rounded(fps)} fps`);
    say(`  source: ${describeSource(inFileAxes(read, result.source), read.positionRule)}`);
    say(`  source bones: ${describeBones(result.source)}`);
    if (settings.performer) say(`  character bones: ${describeBones(settings.performer)}`);
    for (const phrase of result.report ? describeCleanup(result.report) : []) say(`  ${phrase}`);
  };
}

export async function run(args: string[]): Promise<void> {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  await tools.init();
  const otherInputs = [flags.character, flags["bone-map"], flags["character-bone-map"]];
  const { format, jobs, isBatch } = planJobs(positionals, flags, otherInputs);
  const cleanup = oneOf("cleanup", flags.cleanup, CLEANUPS);
  const [reading, span] = [readingOptions(flags), spanOf(flags)];
  checkFlagsSuit(format, flags);

  const [{ input }] = jobs;
  const bytes = isBatch ? undefined : readInput(input);
  const isCharacter = bytes && namingFile(input, () => isCharacterFile(bytes));
  if (isCharacter && (format !== "npz" || Object.keys(flags).some((flag) => flag !== "force"))) {
    throw new UsageError(
      `${input} is a character. It converts only to a rig archive (.npz), with no options; to animate it, give it as --character.`,
    );
  }
  const kind = isCharacter ? "rig archive" : kindOfOutput(format, flags.character !== undefined);
  checkOutputs(
    jobs.map(({ output }) => ({ path: output, kind })),
    flags.force,
  );
  if (isCharacter) return convertCharacter(jobs[0], bytes);

  const options = { ...sourceOptions(flags), cleanup };
  const performer =
    flags.character === undefined ? undefined : await readPerformer(flags.character, format, flags);
  const settings = { format, reading, span, options, performer };
  if (bytes) (await convert(jobs[0], bytes, settings))();
  else await runBatch(jobs, (job) => convert(job, readInput(job.input), settings));
}
