// A scene's samples, as jobs.
import { dirname, join, parse, posix, resolve } from "node:path";

import * as check from "../../core/checks.js";
import { MarrowError } from "../../core/error.js";
import { MAX_RENDER_CHARACTERS } from "../../core/limits.js";
import { known, picked, withoutUndefined } from "../../core/options.js";
import { checkedPath, isFolder, namesIn, rereadable } from "../files.js";
import { readJsonFile } from "../json-file.js";
import { motionFiles } from "../motion-files.js";
import { type Drawn, Draws } from "./draws.js";
import type { Source } from "./earlier-runs.js";
import type { Job } from "./job.js";
import {
  CHARACTER_RENDER_OPTIONS,
  type CharacterRenderOptions,
  PICTURE_OPTIONS,
  type PictureOptions,
  type RenderOptions,
} from "./options.js";
import { settingsOf } from "./settings.js";
import { sha256 } from "./staging.js";

export interface SceneCharacter extends CharacterRenderOptions {
  /** A file, or a folder to draw one from. So may `rig` be. */
  motion: string;
  /** How many such characters there are, each drawn anew. */
  count?: number | undefined;
}

/** A scene once its values are drawn. */
export interface SceneValues extends Omit<PictureOptions, "cameras"> {
  characters: SceneCharacter[];
}

export type Scene = { [K in keyof SceneValues]: Drawn<SceneValues[K]> };

const ENDINGS = { rig: /\.(glb|gltf|vrm|fbx|npz)$/i, background: /\.(png|jpe?g|bmp|tga)$/i };
const SAMPLE_DIGITS = 6;

export const sampleName = (index: number): string => String(index).padStart(SAMPLE_DIGITS, "0");

export class SceneSource {
  readonly name: string;
  readonly source: Source;
  readonly #scene: unknown;
  readonly #home: string;
  readonly #listings = new Map<string, string[]>();

  constructor(scene: Scene | string, out: string) {
    const path = typeof scene === "string" ? resolve(checkedPath(scene, "scene")) : undefined;
    this.#scene = path ? readJsonFile(path, "a scene", "bad-scene", (value) => value) : scene;
    const text = check.fromJson({}, path ?? "the scene", "bad-scene", () =>
      JSON.stringify(check.object(this.#scene, "it")),
    );
    // Two scripts' scenes must not take each other's folder.
    this.name = path ? parse(path).name : `scene-${sha256(text).slice(0, 8)}`;
    this.source = {
      path: path ?? join(out, this.name),
      sha256: sha256(text),
      bytes: Buffer.byteLength(text),
    };
    this.#home = path ? dirname(path) : ".";
  }

  /** It may have been written on Windows. */
  #located(path: string): string {
    return resolve(this.#home, checkedPath(path, "each path").replaceAll("\\", "/"));
  }

  /** A folder stands for one of its files. */
  async #oneFile(
    path: string,
    kind: "motion" | keyof typeof ENDINGS,
    draws: Draws,
    place: string,
  ): Promise<string> {
    const folder = this.#located(path);
    if (!isFolder(folder)) return path;
    const key = `${kind} ${folder}`;
    const names =
      this.#listings.get(key) ??
      (kind === "motion"
        ? (await motionFiles([folder], { recursive: true }))
            .map((file) => file.slice(folder.length + 1).replaceAll("\\", "/"))
            .sort()
        : namesIn(folder).filter((name) => ENDINGS[kind].test(name)));
    if (names.length === 0)
      throw new MarrowError("bad-argument", `the folder ${path} holds no ${kind}.`);
    this.#listings.set(key, names);
    return posix.join(path, draws.oneOf(names, `${place} file`));
  }

  async #values(draws: Draws): Promise<SceneValues> {
    const values = draws.of(this.#scene, "") as SceneValues & Pick<PictureOptions, "cameras">;
    const { characters, background, cameras } = known(
      values,
      { ...PICTURE_OPTIONS, characters: 1 },
      "it",
    );
    if (cameras !== undefined)
      throw new MarrowError(
        "bad-argument",
        "a scene has one camera. Place it with cameraPath, which may have one key.",
      );
    if (!Array.isArray(characters))
      check.refuse("characters", 'a list such as [{"motion": "walk.bvh"}]', characters);
    check.integer(characters.length, "the number of characters", 1, MAX_RENDER_CHARACTERS);
    for (const [index, one] of characters.entries()) {
      const place = `character ${index + 1}`;
      known(one, { ...CHARACTER_RENDER_OPTIONS, motion: 1, count: 1 }, place);
      one.motion = await this.#oneFile(
        checkedPath(one.motion, `the motion of ${place}`),
        "motion",
        draws,
        `${place} motion`,
      );
      if (one.rig !== undefined)
        one.rig = await this.#oneFile(one.rig, "rig", draws, `${place} rig`);
    }
    if (typeof background === "string" && !background.startsWith("#"))
      values.background = await this.#oneFile(background, "background", draws, "background");
    return values;
  }

  #withPaths<T extends object>(values: T): T {
    const isPath = (key: string, value: unknown): value is string =>
      typeof value === "string" &&
      /^(motion|rig|rigBoneMap|body|background|cameraPath|boneMap)$/.test(key) &&
      !(key === "background" && value.startsWith("#"));
    const entries = Object.entries(values).map(([key, value]: [string, unknown]) => [
      key,
      isPath(key, value)
        ? this.#located(value)
        : key === "source" && value
          ? this.#withPaths(check.object(value, key))
          : value,
    ]);
    return Object.fromEntries(entries) as T;
  }

  /** `options` go over the scene's own, but those of a character only fill what it leaves out. */
  async job(index: number, seed: number, options: RenderOptions): Promise<Job> {
    try {
      const values = await this.#values(new Draws(seed, index));
      const { characters, ...own } = this.#withPaths(values);
      const located = characters.map((one) => this.#withPaths(one));
      const usual = picked(options, CHARACTER_RENDER_OPTIONS);
      const members = located.map((one) => ({
        ...usual,
        ...((one.rig ?? one.body) !== undefined && { rig: undefined, body: undefined }),
        ...withoutUndefined(picked(one, CHARACTER_RENDER_OPTIONS)),
      }));
      const source = { ...own.source, ...withoutUndefined(options.source ?? {}) };
      return {
        label: `${this.name} ${sampleName(index)}`,
        name: sampleName(index),
        settings: settingsOf({ ...own, ...withoutUndefined(options), source }, members),
        motions: located.map(({ motion: path }) => ({ path, read: rereadable(path) })),
        sample: { source: this.source, seed, index, values },
      };
    } catch (cause) {
      if (!(cause instanceof MarrowError && cause.code === "bad-argument")) throw cause;
      throw new MarrowError("bad-scene", `${this.name}, sample ${index}: ${cause.message}`, {
        cause,
      });
    }
  }
}
