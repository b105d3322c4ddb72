import * as fs from "node:fs";
import { join } from "node:path";

import type { Warning } from "../../core/error.js";
import { packageVersion } from "../version.js";
import { outputsOf } from "./layout.js";
import type { Settings } from "./settings.js";
import { isFrame, META, metaFiles, sha256 } from "./staging.js";

/** What meta.json says of its run, so that a later one can tell whether it has work to do. */
export interface RunRecord {
  /** A hash of all that decides what the cameras see. */
  scene: string;
  /** A hash of that and of which files were asked for. */
  fingerprint: string;
  /** Within the motion's folder. */
  outputs: string[];
  /** What earlier runs wrote and this one left, once their meta.json has given way to its own. */
  kept?: string[];
}

export interface Source {
  path: string;
  sha256: string;
  bytes: number;
}

export interface Meta {
  path: string;
  source: Source;
  run: RunRecord;
  frames: number;
  createdAt: string;
}

/** `hashes` are those of the motions, the characters and the background. */
export function runRecord(hashes: string[], settings: Settings): RunRecord {
  const { fps, frames, stage, source, cleanup, exportSmpl, box, crf, margin } = settings;
  const { files, frameFolders } = outputsOf(settings);
  const outputs = [...frameFolders, ...files];
  const cameras = settings.views.map(({ given, framing, move, path }) => [
    given,
    framing,
    move,
    path,
  ]);
  const members = settings.members.map(({ transform, clip, phase, apart }) => [
    transform,
    clip,
    phase,
    apart,
  ]);
  const hash = (...values: unknown[]): string => sha256(JSON.stringify(values)).slice(0, 32);
  const scene = hash(
    packageVersion(),
    hashes,
    fps,
    frames,
    cameras,
    members,
    stage,
    source,
    cleanup,
    exportSmpl,
  );
  return { scene, fingerprint: hash(scene, outputs, box, crf, margin), outputs };
}

export function readMetas(folder: string): Meta[] {
  return metaFiles(folder).flatMap((path) => {
    try {
      const meta = JSON.parse(fs.readFileSync(join(folder, path), "utf8")) as Meta;
      const isSound = [meta.run.outputs, meta.run.kept ?? []].every(Array.isArray);
      return isSound && typeof meta.source.path === "string" ? [{ ...meta, path }] : [];
    } catch {
      return []; // someone else's, or damaged
    }
  });
}

/** The frame count, if the last run into this folder was the same and its files are all there. */
export function finishedFrames(
  folder: string,
  run: RunRecord,
  settings: Settings,
): number | undefined {
  const metas = readMetas(folder);
  const own = metas.filter((meta) => meta.run.fingerprint === run.fingerprint);
  const { files, frameFolders } = outputsOf(settings);
  if (own.length !== files.filter((file) => file.endsWith(META)).length) return;
  const [{ frames, createdAt }] = own;
  const size = (path: string): number => {
    const stats = fs.statSync(join(folder, path), { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return stats?.size ?? 0;
    return fs.readdirSync(join(folder, path)).filter(isFrame).length;
  };
  const isFinished =
    metas.every((meta) => meta.createdAt <= createdAt) &&
    files.every((file) => size(file) > 0) &&
    // The last frame has no flow.
    frameFolders.every((path) => size(path) >= frames - Number(/(^|\/)flow$/.test(path)));
  return isFinished ? frames : undefined;
}

export function claimsOf({ run }: Meta): string[] {
  return [...run.outputs, ...(run.kept ?? [])].map(String);
}

/** The earlier files that would have no meta.json to name them after this run. */
export function keptOutputs(folder: string, run: RunRecord): string[] {
  const replaced = readMetas(folder).filter((meta) => run.outputs.includes(meta.path));
  return [...new Set(replaced.flatMap(claimsOf))].filter(
    (path) => !run.outputs.includes(path) && fs.existsSync(join(folder, path)),
  );
}

/** A warning of what an earlier run with another scene has in the folder, and this one leaves. */
export function leftovers(folder: string, run: RunRecord): Warning[] {
  const others = readMetas(folder).filter((meta) => meta.run.scene !== run.scene);
  const left = [...new Set(others.flatMap((meta) => meta.run.outputs))].filter(
    (path) => !run.outputs.includes(path) && fs.existsSync(join(folder, String(path))),
  );
  if (left.length === 0) return [];
  const message = `${folder} also holds files from a run with another motion, character or camera setting, which may not match the new ones: ${left.join(", ")}.`;
  return [{ code: "older-results", message }];
}
