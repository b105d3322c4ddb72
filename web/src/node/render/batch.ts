import { existsSync } from "node:fs";
import { join, parse, resolve } from "node:path";

import * as check from "../../core/checks.js";
import { MarrowError, type Warning } from "../../core/error.js";
import { init } from "../../render/native.js";
import { readMotion } from "../../tools/motion.js";
import { init as initTools } from "../../tools/native.js";
import {
  checkedPath,
  foldedName,
  isStream,
  namedError,
  namingFile,
  readInput,
  refuseToReplace,
  writing,
} from "../files.js";
import { type Casting, castingOf } from "./casting.js";
import { finishedFrames, keptOutputs, leftovers, runRecord, type Source } from "./earlier-runs.js";
import { objections } from "./ownership.js";
import { createPerformer, type Performer } from "./performer.js";
import { FramePool } from "./pool.js";
import { produce } from "./production.js";
import { type RenderOptions, type Settings, settingsOf } from "./settings.js";
import { sha256, Staging } from "./staging.js";
import { ffmpegFault } from "./video.js";

export type RenderResult = { motion: string; folder: string; warnings: Warning[] } & (
  { status: "rendered" | "skipped"; frames: number } | { status: "failed"; error: MarrowError }
);

function nameOf(motion: string): string {
  const { name, base } = parse(motion);
  return /^\.*$/.test(name) ? base : name;
}

/** Fails if two motions would be written to one folder. */
export function checkNamesDiffer(motions: string[]): void {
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

/** A motion, and the folder that it goes to. */
class Job {
  readonly name: string;
  readonly folder: string;
  readonly #piped: Uint8Array | undefined;

  constructor(
    readonly motion: string,
    out: string,
  ) {
    this.name = nameOf(resolve(motion));
    this.folder = join(out, this.name);
    this.#piped = isStream(motion) ? readInput(motion) : undefined;
  }

  read(): { bytes: Uint8Array; source: Source } {
    const bytes = this.#piped ?? readInput(this.motion);
    const source = { path: resolve(this.motion), sha256: sha256(bytes), bytes: bytes.length };
    return { bytes, source };
  }
}

export interface Batch {
  jobs: Job[];
  casting: Casting;
  /** `renderEach` closes it. */
  pool: FramePool;
}

function objectionsTo(job: Job, casting: Casting, settings: Settings): string[] {
  const { folder } = job;
  if (!existsSync(folder)) return [];
  try {
    const { source } = job.read();
    const run = runRecord(source.sha256, casting.sha256, settings);
    if (writing(folder, () => finishedFrames(folder, run, settings)) !== undefined) return [];
    return objections(folder, source, settings);
  } catch (error) {
    if (error instanceof MarrowError) return []; // it fails alone, in its turn
    throw error;
  }
}

/** Reads the character, and fails if any motion would replace what it must not. */
export async function prepareBatch(motions: string[], settings: Settings): Promise<Batch> {
  const jobs = motions.map((motion) => new Job(motion, settings.out));
  const pool = new FramePool(settings.workers);
  try {
    const casting = await castingOf(settings);
    if (!settings.force)
      refuseToReplace(jobs.flatMap((job) => objectionsTo(job, casting, settings)));
    return { jobs, casting, pool };
  } catch (error) {
    await pool.close();
    throw error;
  }
}

async function renderOne(
  job: Job,
  settings: Settings,
  { casting, performer, pool }: { casting: Casting; performer: Performer; pool: FramePool },
): Promise<RenderResult> {
  const { motion, name, folder } = job;
  try {
    const { bytes, source } = job.read();
    const run = runRecord(source.sha256, casting.sha256, settings);
    const frames = settings.force
      ? undefined
      : writing(folder, () => finishedFrames(folder, run, settings));
    if (frames !== undefined) return { motion, folder, status: "skipped", frames, warnings: [] };
    run.kept = writing(folder, () => keptOutputs(folder, run));

    const read = namingFile(motion, () => readMotion(bytes, settings.reading));
    const act = namingFile(motion, () => performer.rehearse(read, settings));
    const warnings = [...casting.warnings, ...read.warnings, ...act.warnings];
    const staging = new Staging(settings.out, name);
    try {
      const createdAt = new Date().toISOString();
      const { model } = casting;
      const production = { source, name, folder, act, run, createdAt, performer, model };
      warnings.push(...(await produce({ ...production, settings, pool, staging })));
      warnings.push(...writing(folder, () => leftovers(folder, run)));
      await staging.publish(run.outputs, () => {
        // Another run may have finished meanwhile.
        if (!settings.force) refuseToReplace(objections(folder, source, settings));
      });
    } finally {
      staging.discard();
    }
    return { motion, folder, status: "rendered", frames: act.frames, warnings };
  } catch (error) {
    // Ctrl-C reaches ffmpeg too, and its failure is then no news.
    await new Promise(setImmediate);
    settings.signal?.throwIfAborted();
    if (!(error instanceof MarrowError)) throw error;
    return { motion, folder, status: "failed", error, warnings: [] };
  }
}

export async function initRendering(): Promise<void> {
  await Promise.all([init(), initTools()]);
}

/** Each motion's result as it comes. */
export async function* renderEach(
  { jobs, casting, pool }: Batch,
  settings: Settings,
): AsyncGenerator<RenderResult> {
  let performer: Performer | undefined;
  try {
    const fault = settings.video && (await ffmpegFault(settings.signal));
    if (fault) {
      const message = `${fault}. Install it for videos, or pass --no-video (video: false).`;
      throw new MarrowError("ffmpeg-missing", message);
    }
    pool.cast(casting.cast);
    performer = await createPerformer(casting.cast).catch((cause: unknown) => {
      throw settings.rig === undefined ? cause : namedError(settings.rig, cause);
    });
    for (const job of jobs) {
      settings.signal?.throwIfAborted();
      yield await renderOne(job, settings, { casting, performer, pool });
    }
  } finally {
    performer?.dispose();
    await pool.close();
  }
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
  await initRendering();
  if (!Array.isArray(motions)) check.refuse("motions", "an array of paths", motions);
  checkNamesDiffer(Array.from(motions, (motion) => checkedPath(motion, "each motion")));
  const settings = settingsOf(options);
  const batch = await prepareBatch(motions, settings);
  const results: RenderResult[] = [];
  for await (const result of renderEach(batch, settings)) results.push(result);
  return results;
}
