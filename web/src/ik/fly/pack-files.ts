import { parse, TomlError } from "smol-toml";

import { MarrowError, messageOf } from "../../core/error.js";
import { isFields } from "../../core/checks.js";
import type { ErrorCode } from "../../core/error-codes.js";
import { MAX_PACK_TEXT_BYTES } from "../../core/limits.js";
import { baseName } from "../../core/paths.js";
import { decodeText } from "../../core/text.js";
import * as field from "./fields.js";

/** Files by their paths, with `/` between folders. One is read only if it is needed. */
export type FileShelf = Map<string, () => Uint8Array>;

/** Which model and skeleton to take, where the files hold several. */
export interface FlyPackOptions {
  model?: string | undefined;
  skeleton?: string | undefined;
}

export interface TextFile {
  path: string;
  content: field.Table;
}

export interface PackFiles {
  modelName: string;
  skeletonName: string;
  manifest: TextFile;
  template: TextFile;
  articulation: TextFile;
  binding: TextFile;
  skeleton: TextFile;
  mesh: { path: string; bytes: Uint8Array };
}

/** Runs `read`, and blames the file for what it refuses. */
export function blaming<T>(path: string, read: () => T, code: ErrorCode = "bad-pack"): T {
  try {
    return read();
  } catch (cause) {
    if (!(cause instanceof MarrowError)) throw cause;
    const own = cause.code === "bad-argument" ? code : cause.code;
    throw new MarrowError(own, `${path}: ${cause.message}`, { cause });
  }
}

/** JSON if its name says so, and otherwise TOML. */
export function parseTable(path: string, bytes: Uint8Array): field.Table {
  field.atMost(bytes.length, MAX_PACK_TEXT_BYTES, "bytes");
  const text = decodeText(bytes);
  let content: unknown;
  try {
    content = /\.json$/i.test(path) ? JSON.parse(text) : parse(text);
  } catch (cause) {
    const line = cause instanceof TomlError ? `line ${cause.line}: ` : "";
    const reason = text.includes("\0") ? "save it as UTF-8" : messageOf(cause).split("\n")[0];
    throw new MarrowError("bad-argument", `${line}${reason}.`, { cause });
  }
  return field.table(content, "its content");
}

function textFile(path: string, bytes: Uint8Array): TextFile {
  return { path, content: blaming(path, () => parseTable(path, bytes)) };
}

const stem = (path: string): string => baseName(path).replace(/\.toml$/i, "");
const named = (value: unknown, otherwise = ""): string =>
  typeof value === "string" ? value : otherwise;

function beside(path: string, relative: string): string {
  const folders = path.split("/").slice(0, -1);
  for (const step of relative.split(/[\\/]/)) {
    if (step === "..") folders.pop();
    else if (step !== ".") folders.push(step);
  }
  return folders.join("/");
}

/** Where the manifest says or, for files that came without their folders, by its name alone. */
function asset(shelf: FileShelf, manifest: TextFile, key: string): [string, Uint8Array] {
  const given = blaming(manifest.path, () => field.text(manifest.content[key], key));
  const wanted = beside(manifest.path, given);
  const path = shelf.has(wanted) || manifest.path.includes("/") ? wanted : baseName(wanted);
  const read = shelf.get(path);
  if (read) return [path, read()];
  const message = `${manifest.path} names ${given} as its ${key}, but that file is not beside it.`;
  throw new MarrowError("pack-missing-file", message);
}

/** The TOML files, known by what they hold, since a page may be given them without folders. */
class Catalogue {
  readonly #files: TextFile[] = [];
  /** It may have nothing to do with the pack, so it matters only if something is not found. */
  #broken: MarrowError | undefined;

  constructor(shelf: FileShelf) {
    for (const [path, read] of shelf) {
      if (!/^[^.].*\.toml$/i.test(baseName(path))) continue;
      try {
        this.#files.push(textFile(path, read()));
      } catch (error) {
        if (!(error instanceof MarrowError)) throw error;
        this.#broken ??= error;
      }
    }
  }

  /** `nameOf` gives a name only to the files of the kind. */
  one(
    kind: string,
    hint: string,
    nameOf: (file: TextFile) => string | undefined,
    wanted: string | undefined,
  ): [string, TextFile] {
    const all = this.#files.flatMap((file): [string, TextFile][] => {
      const name = nameOf(file);
      return name === undefined ? [] : [[name, file]];
    });
    const fitting = all.filter(([name]) => wanted === undefined || name === wanted);
    if (fitting.length === 1) return fitting[0];
    if (fitting.length > 1) {
      const rivals = field.listed(fitting.map(([name, { path }]) => `${name} (${path})`));
      const message = `there is more than one ${kind}: ${rivals}. Name the model or skeleton (--model-name, --skeleton), or leave the others out.`;
      throw new MarrowError("pack-ambiguous", message);
    }
    const others = all.length > 0 ? `, only ${field.listed(all.map(([name]) => name))}` : "";
    const message = `there is no ${kind}${wanted ? ` ${wanted}` : ""}${others}. A pack has ${hint}.`;
    throw this.#broken ?? new MarrowError("pack-missing-file", message);
  }
}

function manifestName({ path, content }: TextFile): string | undefined {
  if (stem(path) !== "model" && typeof content.articulation !== "string") return undefined;
  return named(content.name, path.split("/").at(-2) ?? "model");
}

function skeletonName({ path, content }: TextFile): string | undefined {
  const { skeleton } = content;
  return isFields(skeleton) && "points" in skeleton ? named(skeleton.name, stem(path)) : undefined;
}

/** The skeleton of a binding to that model: by the file's name, as deeperfly finds it, or content. */
function boundSkeleton({ path, content }: TextFile, model: string): string | undefined {
  if (!isFields(content.points)) return undefined;
  const [skeleton, ofModel] = stem(path).split("@");
  if (ofModel === model) return skeleton;
  const fits = named(content.model, ofModel ?? model) === model;
  return fits ? named(content.skeleton, skeleton) : undefined;
}

export function findPackFiles(shelf: FileShelf, options: FlyPackOptions): PackFiles {
  const files = new Catalogue(shelf);
  const [model, manifest] = files.one(
    "model",
    "models/NAME/model.toml",
    manifestName,
    options.model,
  );
  const [bound, binding] = files.one(
    `binding of ${model} to a skeleton`,
    `bindings/SKELETON@${model}.toml`,
    (file) => boundSkeleton(file, model),
    options.skeleton,
  );
  const [, skeleton] = files.one("skeleton", `skeletons/${bound}.toml`, skeletonName, bound);
  const [path, bytes] = asset(shelf, manifest, "mesh");
  return {
    modelName: model,
    skeletonName: bound,
    manifest,
    template: textFile(...asset(shelf, manifest, "template")),
    articulation: textFile(...asset(shelf, manifest, "articulation")),
    binding,
    skeleton,
    mesh: { path, bytes },
  };
}
