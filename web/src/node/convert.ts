import { extname } from "node:path";

import * as check from "../core/checks.js";
import { known } from "../core/options.js";
import { SAVE_FORMATS, type SaveFormat } from "../io/save.js";
import {
  checkOptions,
  CONVERT_OPTIONS,
  type Converted,
  type ConvertOptions,
  endingFor,
} from "./convert-options.js";
import { checkJobs, checkNames } from "./convert-plan.js";
import { ConvertReport } from "./convert-report.js";
import { Converter, type Made, type SetInput } from "./converter.js";
import { checkedPath, refuseUsage, rereadable } from "./files.js";
import { type MotionFileOptions, motionFiles } from "./motion-files.js";
import { checkOutputs, writeOutput } from "./outputs.js";
import { checkedSetEntry, readSetFile, type SetEntry } from "./set-file.js";

export interface SetOptions
  extends ConvertOptions, Pick<MotionFileOptions, "recursive" | "onPassedOver"> {
  /** The path of a JSON list of further entries. */
  set?: string | undefined;
}

function formatOf(output: string, formats: readonly SaveFormat[]): SaveFormat {
  const ending = extname(checkedPath(output, "output")).toLowerCase();
  const endings = [...new Set(formats.map(endingFor))];
  return (
    formats.find((name) => ending === `.${endingFor(name)}`) ??
    refuseUsage(
      `the output must end in ${endings.length > 1 ? "one of " : ""}.${endings.join(", .")}.`,
    )
  );
}

async function written({ bytes, converted }: Made, report: ConvertReport): Promise<Converted> {
  await writeOutput(converted.output, bytes);
  for (const input of new Set([converted.input, ...converted.clips.map((clip) => clip.input)])) {
    report.add({
      status: "converted",
      ...converted,
      input,
      clips: converted.clips.filter((clip) => clip.input === input),
    });
  }
  return converted;
}

/** Does what `marrow convert IN OUT` does. The format follows the output's extension, or `to`. It needs no `init`. */
export async function convertFile(
  input: string,
  output: string,
  given: ConvertOptions & { to?: SaveFormat | undefined } = {},
): Promise<Converted> {
  const { to, ...options } = known(given, { ...CONVERT_OPTIONS, to: 1 });
  const { character, boneMap, characterBoneMap, body } = options;
  if (to !== undefined) check.choice(to, "to", SAVE_FORMATS);
  const job = { input: checkedPath(input, "input"), output, read: rereadable(input) };
  const format = formatOf(output, to ? [to] : SAVE_FORMATS);
  checkOptions(format, options);
  const report = new ConvertReport(options);
  checkNames([job, ...report.jobs], [character, boneMap, characterBoneMap, body]);
  await checkJobs([job], { ...options, format });
  const converter = await Converter.for(format, options);
  return written((await converter.convert(job))!, report);
}

/** Puts every clip of some files, folders and entries into one GLB, VRM or FBX. */
export async function convertSet(
  inputs: (string | SetEntry)[],
  output: string,
  options: SetOptions = {},
): Promise<Converted> {
  const { set, recursive, onPassedOver, ...others } = known(options, {
    ...CONVERT_OPTIONS,
    set: 1,
    recursive: 1,
    onPassedOver: 1,
  });
  const { character, boneMap, characterBoneMap, force } = others;
  if (!Array.isArray(inputs)) check.refuse("inputs", "an array", inputs);
  const format = formatOf(output, ["glb", "vrm", "fbx"]);
  checkOptions(format, others);
  const all: SetInput[] = [];
  for (const entry of [...inputs, ...(set === undefined ? [] : readSetFile(set))]) {
    const { file, ...own } =
      typeof entry === "string" ? { file: entry } : checkedSetEntry(entry, "each input");
    for (const input of await motionFiles([file], {
      except: [character ?? output, output],
      recursive,
      onPassedOver,
    }))
      all.push({ input, read: rereadable(input), own });
  }
  if (all.length === 0) refuseUsage("a set needs at least one input.");
  const report = new ConvertReport(others);
  const paths = all.map(({ input }) => input);
  checkNames(
    [{ input: paths[0], output }, ...report.jobs],
    [...paths, set, character, boneMap, characterBoneMap],
  );
  checkOutputs([{ path: output, kind: "animated character" }], force);
  const made = await (await Converter.for(format, others)).convertSet(all, output);
  // Bones alone must not take the place of a character.
  checkOutputs(
    [{ path: output, kind: others.mesh === false ? "skeleton" : made.converted.kind }],
    force,
  );
  return written(made, report);
}
