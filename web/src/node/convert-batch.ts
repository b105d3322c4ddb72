import * as fs from "node:fs";
import { availableParallelism } from "node:os";
import { join, parse } from "node:path";

import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import { MAX_RENDER_WORKERS } from "../core/limits.js";
import { known, picked } from "../core/options.js";
import { SAVE_FORMATS, type SaveFormat } from "../io/save.js";
import {
  checkOptions,
  CONVERT_OPTIONS,
  type ConvertOptions,
  endingFor,
} from "./convert-options.js";
import { checkJobs, checkNames, type Job } from "./convert-plan.js";
import { ConvertReport, type ConvertResult } from "./convert-report.js";
import type { Request } from "./convert-worker.js";
import { Converter, type Made } from "./converter.js";
import { checkedPath, foldedName, identityOf, isStream, refuseUsage, rereadable } from "./files.js";
import { isOwnOutput, type OutputKind } from "./marks.js";
import { listMotions, mayHoldMotion, NO_MOTION, refuseEmpty } from "./motion-files.js";
import { boneMapOf } from "./open-file.js";
import { writeOutput } from "./outputs.js";
import { type Shard, shardOf } from "./shard.js";
import { idlest, resultOf, Thread } from "./thread.js";

// Enough to keep a thread busy while its last file is written, and no more in memory.
const FILES_AHEAD = 4;
// A thread takes as long to start as several files do to convert.
const FILES_PER_THREAD = 8;
const YOUNG_HEAP_MB = 16;

export interface BatchOptions extends Omit<ConvertOptions, "names"> {
  outDir: string;
  to: SaveFormat;
  /** Also take a folder's subfolders, each into one of its name in `outDir`. */
  recursive?: boolean | undefined;
  /** Leave an output that Marrow wrote since its input and the character last changed. */
  skipDone?: boolean | undefined;
  shard?: Shard | undefined;
  /** Threads. By default one for each core. */
  workers?: number | undefined;
  /** Called before each file, with how many are done. */
  onStart?: ((done: number, total: number) => void) | undefined;
  /** Called for each file, in order. */
  onResult?: ((result: ConvertResult) => void) | undefined;
}

/** A result without what was found in the file, which would add up over a large batch. */
export type BatchResult = Pick<ConvertResult, "status" | "input"> & {
  output?: string;
  error?: MarrowError;
};

type BatchJob = Job & { isSure: boolean };

const KINDS: Partial<Record<SaveFormat, OutputKind[]>> = {
  npz: ["take", "rig archive"],
  amass: ["AMASS file"],
  bvh: ["BVH file"],
  vrma: ["VRM animation"],
};

function isDone({ input, output }: Job, to: SaveFormat, character: string | undefined): boolean {
  const statsOf = (path: string): fs.Stats | undefined =>
    fs.statSync(path, { throwIfNoEntry: false });
  const made = statsOf(output);
  const isOlder = (path: string): boolean => (statsOf(path)?.mtimeMs ?? Infinity) <= made!.mtimeMs;
  return (
    made?.isFile() === true &&
    [input, character ?? input].every(isOlder) &&
    (KINDS[to] ?? ["animated character"]).some((kind) => isOwnOutput(output, kind))
  );
}

/** Files are opened here only where their outputs could stop the batch. */
async function withoutIdle(
  jobs: BatchJob[],
  isInDoubt: (job: BatchJob) => boolean,
  passOver: (input: string, reason: string) => void,
): Promise<BatchJob[]> {
  const kept: BatchJob[] = [];
  for (const job of jobs) {
    if (job.isSure || !isInDoubt(job) || (await mayHoldMotion(job.input))) kept.push(job);
    else passOver(job.input, NO_MOTION);
  }
  return kept;
}

/** What makes each job's file: threads, or with one worker, this one. */
class Makers {
  readonly #threads: Thread<Request, Made>[];

  constructor(
    private readonly converter: Converter,
    count: number,
    setUp: Request,
  ) {
    const script = new URL("./convert-worker.js", import.meta.url);
    this.#threads = Array.from(
      { length: count > 1 ? count : 0 },
      () => new Thread(script, YOUNG_HEAP_MB),
    );
    for (const thread of this.#threads) void thread.ask(setUp);
  }

  get ahead(): number {
    return this.#threads.length * FILES_AHEAD || 1;
  }

  async make({ read, ...job }: BatchJob): Promise<Made | undefined> {
    if (this.#threads.length === 0 || isStream(job.input))
      return this.converter.convert({ ...job, read }, !job.isSure);
    const { input, output, isSure } = job;
    return resultOf(await idlest(this.#threads).ask({ input, output, isSure }));
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map((thread) => thread.close()));
  }
}

async function resultOfJob(
  { input, output }: Job,
  making: Promise<Made | undefined>,
): Promise<ConvertResult> {
  try {
    const made = await making;
    if (!made) return { status: "passed over", input, reason: NO_MOTION };
    await writeOutput(output, made.bytes);
    return { status: "converted", ...made.converted };
  } catch (error) {
    if (!(error instanceof MarrowError)) throw error;
    return { status: "failed", input, output, error };
  }
}

/** The jobs of this shard that are still to do, once it is sure that they replace nothing that they should not. */
async function plan(
  inputs: string[],
  options: BatchOptions,
  report: ConvertReport,
  note: (result: ConvertResult) => void,
): Promise<BatchJob[]> {
  const { outDir, to, recursive, skipDone, shard, character, boneMap, characterBoneMap } = options;
  const passOver = (input: string, reason: string): void =>
    note({ status: "passed over", input, reason });
  const except = [outDir, character ?? outDir, ...report.jobs.map(({ output }) => output)];
  const listed = (
    await listMotions(inputs, { except, recursive, onPassedOver: passOver }, false)
  ).map(({ input, subfolder, isSure }) => ({
    ...{ input, isSure, read: rereadable(input) },
    output: join(outDir, subfolder, `${parse(input).name}.${endingFor(to)}`),
  }));
  const writers = new Map<string, number>();
  for (const { output } of listed)
    writers.set(foldedName(output), (writers.get(foldedName(output)) ?? 0) + 1);
  const all = await withoutIdle(
    listed,
    ({ input, output }) =>
      writers.get(foldedName(output))! > 1 || identityOf(input) === identityOf(output),
    passOver,
  );
  checkNames([...all, ...report.jobs], [character, boneMap, characterBoneMap]);

  const own = new Set(
    shardOf(
      all.map(({ input }) => input),
      shard,
    ),
  );
  const wanted = all.filter((job) => {
    const isSkipped = own.has(job.input) && skipDone === true && isDone(job, to, character);
    if (isSkipped) note({ status: "skipped", input: job.input, output: job.output });
    return own.has(job.input) && !isSkipped;
  });
  const jobs = await withoutIdle(wanted, ({ output }) => fs.existsSync(output), passOver);
  await checkJobs(jobs, { ...options, format: to });
  return jobs;
}

/** Converts files, and the motions in folders, each under its own name. One that fails does not stop the rest. */
export async function convertFiles(
  inputs: string[],
  options: BatchOptions,
): Promise<BatchResult[]> {
  const names = {
    outDir: 1,
    to: 1,
    recursive: 1,
    skipDone: 1,
    shard: 1,
    workers: 1,
    onStart: 1,
    onResult: 1,
  } as const;
  const { outDir, to, workers, onStart, onResult } = known(options, {
    ...CONVERT_OPTIONS,
    ...names,
  });
  const common: ConvertOptions = picked(options as ConvertOptions, CONVERT_OPTIONS);
  check.choice(to, "to", SAVE_FORMATS);
  check.callbacks({ onStart, onResult });
  checkedPath(outDir, "outDir");
  if (workers !== undefined) check.integer(workers, "workers", 1, MAX_RENDER_WORKERS);
  if (common.names) refuseUsage("--name is for one output. In a batch, clips keep their names.");
  checkOptions(to, common);
  const report = new ConvertReport(common);
  const early: ConvertResult[] = [];
  const jobs = await plan(inputs, options, report, (result) => early.push(result));
  const maps = {
    boneMap: boneMapOf(common.boneMap),
    characterBoneMap: boneMapOf(common.characterBoneMap),
  };
  const converter = await Converter.for(to, { ...common, ...maps });

  const results: BatchResult[] = [];
  const note = (result: ConvertResult): void => {
    results.push(picked(result as BatchResult, { status: 1, input: 1, output: 1, error: 1 }));
    report.add(result);
    onResult?.(result);
  };
  early.splice(0).forEach(note);
  const count =
    workers ?? Math.min(availableParallelism(), Math.floor(jobs.length / FILES_PER_THREAD));
  const makers = new Makers(converter, Math.min(count, jobs.length), {
    format: to,
    options: { ...common, ...maps, onProgress: undefined },
  });
  const pending: Promise<ConvertResult>[] = [];
  try {
    for (let done = 0; done < jobs.length; done++) {
      onStart?.(done, jobs.length);
      for (const job of jobs.slice(done + pending.length, done + makers.ahead))
        pending.push(resultOfJob(job, makers.make(job)));
      note(await pending.shift()!);
    }
  } finally {
    await Promise.allSettled(pending);
    await makers.close();
  }
  if (
    !options.shard &&
    results.length > 0 &&
    results.every(({ status }) => status === "passed over")
  )
    refuseEmpty(inputs[0]);
  return results;
}
