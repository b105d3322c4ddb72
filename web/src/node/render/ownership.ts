import * as fs from "node:fs";
import { join } from "node:path";

import { identityOf, isReadOnly, isStream, writing } from "../files.js";
import { claimsOf, type Meta, readMetas, type Source } from "./earlier-runs.js";
import { outputsOf } from "./layout.js";
import type { Settings } from "./settings.js";
import { isFrame } from "./staging.js";

/** What a file manager leaves wherever it has looked. Publishing keeps these. */
const CLUTTER = /^(\..*|thumbs\.db|desktop\.ini)$/i;

/** An edited file is still the same motion, and so is a moved one. A pipe's path says nothing. */
function isSameMotion(earlier: Source, source: Source): boolean {
  if (earlier.sha256 === source.sha256) return true;
  return !isStream(source.path) && identityOf(earlier.path) === identityOf(source.path);
}

/** The files that writing `path` would replace, and those that do not belong among its frames. */
function occupants(path: string, holdsFrames: boolean): { replaced: string[]; strays: string[] } {
  if (!fs.existsSync(path)) return { replaced: [], strays: [] };
  const stats = fs.statSync(path);
  if (!holdsFrames && stats.isFile()) return { replaced: [path], strays: [] };
  if (!holdsFrames || !stats.isDirectory()) return { replaced: [], strays: [path] };
  const names = fs.readdirSync(path).filter((name) => !CLUTTER.test(name));
  return {
    replaced: names.filter(isFrame).map((name) => join(path, name)),
    strays: names.filter((name) => !isFrame(name)).map((name) => join(path, name)),
  };
}

/** Why this run must not write into `folder`, where only the same motion's results may give way. */
export function objections(folder: string, source: Source, settings: Settings): string[] {
  const { files, frameFolders } = outputsOf(settings);
  const foreign = (path: string): string => `${path} exists, and marrow render did not write it`;
  const objection = (output: string, metas: Meta[]): string[] => {
    const { replaced, strays } = occupants(join(folder, output), frameFolders.includes(output));
    if (replaced.length === 0 || strays.length > 0) return strays.map(foreign);
    const owner = metas.find((meta) => claimsOf(meta).includes(output));
    if (!owner) return [foreign(replaced[0])];
    if (!isSameMotion(owner.source, source)) {
      return [`${folder} holds the render of another motion, ${owner.source.path}`];
    }
    return replaced.filter(isReadOnly).map((path) => `${path} is read-only`);
  };
  return writing(folder, () => {
    const newestFirst = readMetas(folder).sort((a, b) => (a.createdAt < b.createdAt ? 1 : -1));
    const all = [...frameFolders, ...files].flatMap((output) => objection(output, newestFirst));
    return [...new Set(all)];
  });
}
