import { existsSync } from "node:fs";
import { join, parse, resolve } from "node:path";

import * as check from "../../core/checks.js";
import { MarrowError } from "../../core/error.js";
import { pickClip } from "../../io/pick-clip.js";
import { init } from "../../render/native.js";
import { init as initTools } from "../../tools/native.js";
import {
  checkedPath,
  foldedName,
  isStream,
  namedError,
  namingFile,
  refuseToReplace,
  rereadable,
  writing,
} from "../files.js";
import { openBytes, withoutTextureWarnings } from "../open-file.js";
import { shardOf } from "../shard.js";
import type { Actor } from "./actor.js";
import { createActor } from "./create-actor.js";
import { finishedFrames, keptOutputs, leftovers, runRecord, type Source } from "./earlier-runs.js";
import { objections } from "./ownership.js";
import { writeRender } from "./passes.js";
import { FramePool } from "./pool.js";
import { type RenderOptions, type RenderResult, type Settings, settingsOf } from "./settings.js";
import { sha256, Staging } from "./staging.js";
import { type Subject, subjectOf } from "./subject.js";
import { ffmpegFault } from "./video.js";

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

/** A motion, and the folder that it goes to. */
class Job {
  readonly name: string;
  readonly folder: string;
  readonly #bytes: () => Uint8Array;

  constructor(
    readonly motion: string,
    out: string,
  ) {
    this.name = nameOf(resolve(motion));
    this.folder = join(out, this.name);
    this.#bytes = rereadable(motion);
    // While waiting for a pipe, no signal's handler could run.
    if (isStream(motion)) this.#bytes();
  }

  read(): { bytes: Uint8Array; source: Source } {
    const bytes = this.#bytes();
    const source = { path: resolve(this.motion), sha256: sha256(bytes), bytes: bytes.length };
    return { bytes, source };
  }
}

function objectionsTo(job: Job, subject: Subject, settings: Settings): string[] {
  const { folder } = job;
  if (!existsSync(folder)) return [];
  try {
    const { source } = job.read();
    const run = runRecord(source.sha256, subject.sha256, settings);
    if (writing(folder, () => finishedFrames(folder, run, settings)) !== undefined) return [];
    return objections(folder, source, settings);
  } catch (error) {
    if (error instanceof MarrowError) return []; // it fails alone, in its turn
    throw error;
  }
}

async function renderOne(
  job: Job,
  settings: Settings,
  { subject, actor, pool }: { subject: Subject; actor: Actor; pool: FramePool },
): Promise<RenderResult> {
  const { motion, name, folder } = job;
  try {
    const { bytes, source } = job.read();
    const run = runRecord(source.sha256, subject.sha256, settings);
    const frames = settings.force
      ? undefined
      : writing(folder, () => finishedFrames(folder, run, settings));
    if (frames !== undefined) return { motion, folder, status: "skipped", frames, warnings: [] };
    run.kept = writing(folder, () => keptOutputs(folder, run));

    const opened = await openBytes(motion, bytes, settings.source);
    const prepared = namingFile(motion, () =>
      actor.prepare({ clip: pickClip(opened, settings.clip), take: opened.take }, settings),
    );
    const warnings = [
      ...subject.warnings,
      ...withoutTextureWarnings(opened.warnings),
      ...prepared.warnings,
    ];
    const staging = new Staging(settings.out, name);
    try {
      const createdAt = new Date().toISOString();
      const { model } = subject;
      const renderJob = { source, name, folder, prepared, run, createdAt, actor, model };
      warnings.push(...(await writeRender({ ...renderJob, settings, pool, staging })));
      warnings.push(...writing(folder, () => leftovers(folder, run)));
      await staging.publish(run.outputs, () => {
        // Another run may have finished meanwhile.
        if (!settings.force) refuseToReplace(objections(folder, source, settings));
      });
    } finally {
      staging.discard();
    }
    return { motion, folder, status: "rendered", frames: prepared.frames, warnings };
  } catch (error) {
    // Ctrl-C reaches ffmpeg too, and its failure is then no news.
    await new Promise(setImmediate);
    settings.signal?.throwIfAborted();
    if (!(error instanceof MarrowError)) throw error;
    return { motion, folder, status: "failed", error, warnings: [] };
  }
}

async function renderAll(motions: string[], settings: Settings): Promise<RenderResult[]> {
  const jobs = motions.map((motion) => new Job(motion, settings.out));
  const pool = new FramePool(settings.workers);
  let actor: Actor | undefined;
  try {
    const subject = await subjectOf(settings);
    if (!settings.force)
      refuseToReplace(jobs.flatMap((job) => objectionsTo(job, subject, settings)));
    settings.onStart?.();
    const fault = settings.video && (await ffmpegFault(settings.signal));
    if (fault) {
      throw new MarrowError(
        "ffmpeg-missing",
        `${fault}. Install it for videos, or pass --no-video (video: false).`,
      );
    }
    pool.load(subject.actorData);
    actor = await createActor(subject.actorData).catch((cause: unknown) => {
      throw settings.rig === undefined ? cause : namedError(settings.rig, cause);
    });
    const results: RenderResult[] = [];
    for (const job of jobs) {
      settings.signal?.throwIfAborted();
      results.push(await renderOne(job, settings, { subject, actor, pool }));
      settings.onResult?.(results.at(-1)!);
    }
    return results;
  } finally {
    actor?.dispose();
    await pool.close();
  }
}

/** Checks the options of `renderMotions`, and says which motions are this shard's. `run` does the rest. */
export async function planRender(
  motions: string[],
  options: RenderOptions,
): Promise<{ motions: string[]; run(): Promise<RenderResult[]> }> {
  await Promise.all([init(), initTools()]);
  if (!Array.isArray(motions)) check.refuse("motions", "an array of paths", motions);
  checkNamesDiffer(Array.from(motions, (motion) => checkedPath(motion, "each motion")));
  const settings = settingsOf(options);
  const own = shardOf(motions, options.shard);
  return { motions: own, run: () => renderAll(own, settings) };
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
