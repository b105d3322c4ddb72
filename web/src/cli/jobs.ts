import { extname, join, parse } from "node:path";

import { foldedName, identityOf } from "../node/files.js";
import { motionFilesAt } from "../node/motion-file.js";
import { oneOf, UsageError } from "./terminal.js";

const FORMATS = ["npz", "bvh", "glb", "vrm", "vrma"] as const;
export type Format = (typeof FORMATS)[number];

export interface Job {
  input: string;
  output: string;
}

export interface Plan {
  format: Format;
  jobs: Job[];
  isBatch: boolean;
}

function singlePlan(paths: string[]): Plan {
  if (paths.length !== 2) {
    throw new UsageError("convert needs one input and one output, or inputs, --out-dir and --to.");
  }
  const [input, output] = paths;
  const format = FORMATS.find((name) => extname(output).toLowerCase() === `.${name}`);
  if (!format) throw new UsageError(`the output must end in one of .${FORMATS.join(", .")}.`);
  return { format, jobs: [{ input, output }], isBatch: false };
}

function batchPlan(paths: string[], folder: string | undefined, to: string | undefined): Plan {
  const format = oneOf("to", to?.toLowerCase().replace(/^\./, ""), FORMATS);
  if (!folder || !format || paths.length === 0) {
    throw new UsageError("a batch needs inputs, --out-dir and --to.");
  }
  const jobs = paths
    .flatMap(motionFilesAt)
    .map((input) => ({ input, output: join(folder, `${parse(input).name}.${format}`) }));
  return { format, jobs, isBatch: true };
}

/** What to read and write. Refused whole if an output would replace an input or another output. */
export function planJobs(
  paths: string[],
  flags: { "out-dir"?: string; to?: string },
  otherInputs: (string | undefined)[],
): Plan {
  const isBatch = flags["out-dir"] !== undefined || flags.to !== undefined;
  const plan = isBatch ? batchPlan(paths, flags["out-dir"], flags.to) : singlePlan(paths);
  const inputs = [...plan.jobs.map((job) => job.input), ...otherInputs];
  const kept = new Set(inputs.filter((path) => path !== undefined).map(identityOf));
  const writers = new Map<string, string>();
  for (const { input, output } of plan.jobs) {
    const identity = identityOf(output);
    if (kept.has(identity)) throw new UsageError(`the output ${output} would replace an input.`);
    const folded = foldedName(identity);
    const rival = writers.get(folded);
    if (rival !== undefined) {
      throw new UsageError(`${rival} and ${input} would both be written to ${output}.`);
    }
    writers.set(folded, input);
  }
  return plan;
}
