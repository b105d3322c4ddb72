import { existsSync } from "node:fs";
import { join, parse, resolve } from "node:path";

import * as check from "../../core/checks.js";
import { MarrowError } from "../../core/error.js";
import { decodeImage } from "../../render/images.js";
import { init } from "../../render/native.js";
import { init as initTools } from "../../tools/native.js";
import {
  checkedPath,
  foldedName,
  isStream,
  namingFile,
  readInput,
  refuseToReplace,
  rereadable,
  writing,
} from "../files.js";
import { shardOf } from "../shard.js";
import { breathe, Cast } from "./cast.js";
import {
  finishedFrames,
  keptOutputs,
  leftovers,
  runRecord,
  type RunRecord,
  type Source,
} from "./earlier-runs.js";
import type { Job, RenderJob } from "./job.js";
import type { RenderOptions, RenderResult } from "./options.js";
import { objections } from "./ownership.js";
import { writeRender } from "./passes.js";
import { performancesOf } from "./performances.js";
import { FramePool } from "./pool.js";
import { type Settings, settingsOf } from "./settings.js";
import { sha256, Staging } from "./staging.js";
import { Troupe } from "./troupe.js";
import { ffmpegFault } from "./video.js";

export interface RenderPlan {
  /** This shard's motions, or the names of its samples. */
  motions: string[];
  run(): Promise<RenderResult[]>;
}

function nameOf(motion: string): string {
  const { name, base } = parse(motion);
  return /^\.*$/.test(name) ? base : name;
}

/** Fails if two motions would be written to one folder. */
function checkNamesDiffer(motions: string[]): void {
  const owners = new Map<string, string>();
  for (const motion of motions) {
    const name = foldedName(nameOf(resolve(motion)));
    const rival = owners.get(name);
    if (rival !== undefined) {
      const message = `${rival} and ${motion} would share one output folder. Rename one.`;
      throw new MarrowError("bad-argument", message);
    }
    owners.set(name, motion);
  }
}

interface Inputs extends Pick<RenderJob, "backdrop"> {
  motions: { path: string; bytes: Uint8Array }[];
  source: Source;
  run: RunRecord;
}

async function inputsOf(
  { motions: files, settings, sample }: Job,
  troupe: Troupe,
): Promise<Inputs> {
  const motions = files.map(({ path, read }) => ({ path, bytes: read() }));
  const hashes = motions.map(({ bytes }) => sha256(bytes));
  const [{ path, bytes }] = motions;
  const source = sample?.source ?? { path: resolve(path), sha256: hashes[0], bytes: bytes.length };
  for (const member of settings.members) hashes.push(await troupe.hashOf(member));
  const { backdrop: imagePath } = settings;
  const image = imagePath === undefined ? undefined : readInput(imagePath);
  return {
    motions,
    source,
    run: runRecord([...hashes, source.sha256, sha256(image ?? "")], settings),
    backdrop: image && ((size) => namingFile(imagePath!, () => decodeImage(image, size))),
  };
}

async function objectionsTo(job: Job, troupe: Troupe): Promise<string[]> {
  const { settings } = job;
  const folder = join(settings.out, job.name);
  if (!existsSync(folder)) return [];
  try {
    const { source, run } = await inputsOf(job, troupe);
    if (writing(folder, () => finishedFrames(folder, run, settings)) !== undefined) return [];
    return objections(folder, source, settings);
  } catch (error) {
    if (error instanceof MarrowError) return []; // it fails alone, in its turn
    throw error;
  }
}

async function renderOne(job: Job, troupe: Troupe, pool: FramePool): Promise<RenderResult> {
  const { label: motion, name, settings } = job;
  const folder = join(settings.out, name);
  try {
    const { motions, source, run, backdrop } = await inputsOf(job, troupe);
    const done = settings.force
      ? undefined
      : writing(folder, () => finishedFrames(folder, run, settings));
    if (done !== undefined)
      return { motion, folder, status: "skipped", frames: done, warnings: [] };
    run.kept = writing(folder, () => keptOutputs(folder, run));

    const booked = await troupe.book(settings.members);
    const { performances, frames, warnings } = await performancesOf(booked, motions, settings);
    const cast = new Cast(
      booked.map(({ actor }) => actor),
      performances,
      frames,
      settings.stage,
    );
    const staging = new Staging(settings.out, name);
    try {
      const createdAt = new Date().toISOString();
      const models = booked.map(({ subject }) => subject.model);
      const renderJob = { ...job, source, folder, run, createdAt, cast, models, backdrop };
      warnings.push(...(await writeRender({ ...renderJob, pool, staging })));
      warnings.push(...writing(folder, () => leftovers(folder, run)));
      await staging.publish(run.outputs, () => {
        // Another run may have finished meanwhile.
        if (!settings.force) refuseToReplace(objections(folder, source, settings));
      });
    } finally {
      staging.discard();
    }
    return { motion, folder, status: "rendered", frames, warnings };
  } catch (error) {
    // Ctrl-C reaches ffmpeg too, and its failure is then no news.
    await breathe(settings.signal);
    if (!(error instanceof MarrowError)) throw error;
    return { motion, folder, status: "failed", error, warnings: [] };
  }
}

/** `settings` are those of the first job. A fault of its characters stops them all. */
export async function renderAll(
  jobs: () => Iterable<Job> | AsyncIterable<Job>,
  settings: Settings,
): Promise<RenderResult[]> {
  const pool = new FramePool(settings.workers);
  const troupe = new Troupe(pool);
  try {
    for (const member of settings.members) await troupe.hashOf(member);
    const found: string[] = [];
    for await (const job of settings.force ? [] : jobs())
      found.push(...(await objectionsTo(job, troupe)));
    refuseToReplace(found);
    settings.onStart?.();
    const fault = settings.video && (await ffmpegFault(settings.signal));
    if (fault) {
      throw new MarrowError(
        "ffmpeg-missing",
        `${fault}. Install it for videos, or pass --no-video (video: false).`,
      );
    }
    await troupe.book(settings.members);
    const results: RenderResult[] = [];
    for await (const job of jobs()) {
      await breathe(settings.signal);
      results.push(await renderOne(job, troupe, pool));
      settings.onResult?.(results.at(-1)!);
    }
    return results;
  } finally {
    troupe.dispose();
    await pool.close();
  }
}

export const initRendering = (): Promise<unknown> => Promise.all([init(), initTools()]);

function jobOf(path: string, settings: Settings): Job {
  const read = rereadable(path);
  // While waiting for a pipe, no signal's handler could run.
  if (isStream(path)) read();
  return { label: path, name: nameOf(resolve(path)), settings, motions: [{ path, read }] };
}

/** Checks the options of `renderMotions`, and says which motions are this shard's. `run` does the rest. */
export async function planRender(motions: string[], options: RenderOptions): Promise<RenderPlan> {
  await initRendering();
  if (!Array.isArray(motions)) check.refuse("motions", "an array of paths", motions);
  checkNamesDiffer(Array.from(motions, (motion) => checkedPath(motion, "each motion")));
  const settings = settingsOf(options);
  const own = shardOf(motions, options.shard);
  const run = async (): Promise<RenderResult[]> => {
    const jobs = own.map((motion) => jobOf(motion, settings));
    return renderAll(() => jobs, settings);
  };
  return { motions: own, run };
}

/**
 * Does what `marrow render` does, and needs no `init`. A motion that fails is reported in its
 * result, and the rest go on. Bad options, a bad character, a missing ffmpeg or a file that must
 * not be replaced reject at once.
 */
export async function renderMotions(
  motions: string[],
  options: RenderOptions,
): Promise<RenderResult[]> {
  return (await planRender(motions, options)).run();
}
