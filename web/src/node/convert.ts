import { extname, join, parse } from "node:path";

import * as check from "../core/checks.js";
import { MarrowError, type Warning } from "../core/error.js";
import { inFileAxes } from "../core/file-axes.js";
import type { Character, Clip } from "../core/model.js";
import { known, type OptionNames, picked } from "../core/options.js";
import { analyseTarget, type Cleanup } from "../core/retarget.js";
import { type Span, trimClip } from "../core/trim.js";
import { holdsMotion, pickClip } from "../io/pick-clip.js";
import { SAVE_FORMATS, type SaveFormat, saveWithReport } from "../io/save.js";
import type { Opened, Saved } from "../io/types.js";
import { asCozyClayLoads } from "../tools/characters.js";
import { checkJobs, type Job, outputKind } from "./convert-plan.js";
import { checkedPath, namingFile, namingFileLater, refuseUsage, rereadable } from "./files.js";
import type { OutputKind } from "./marks.js";
import { motionFiles } from "./motion-files.js";
import {
  boneMapOf,
  type BoneMapSource,
  FILE_OPTIONS,
  type FileOptions,
  openBytes,
  openCharacterFile,
  withoutTextureWarnings,
} from "./open-file.js";
import { writeOutput } from "./outputs.js";

/** These are the flags of `marrow convert`. */
export interface ConvertOptions extends FileOptions, Span {
  /** The path of a character to put the clips on. */
  character?: string | undefined;
  characterBoneMap?: BoneMapSource | undefined;
  /** One of the input's clips, by name or index. */
  clip?: string | number | undefined;
  cleanup?: Cleanup | undefined;
  zUp?: boolean | undefined;
  force?: boolean | undefined;
}

export interface BatchOptions extends ConvertOptions {
  outDir: string;
  to: SaveFormat;
  /** Called before each file, with how many are done. */
  onStart?: ((done: number, total: number) => void) | undefined;
  onResult?: ((result: ConvertResult) => void) | undefined;
}

export interface Converted
  extends Pick<Saved, "clips" | "warnings">, Pick<Opened, "format" | "positionRule"> {
  input: string;
  output: string;
  /** What was written. */
  kind: OutputKind;
  /** Of a rig archive. */
  size?: { bones: number; vertices: number };
  characterWarnings: Warning[];
}

export type ConvertResult =
  | ({ status: "converted" } & Converted)
  | { status: "failed"; input: string; output: string; error: MarrowError };

const CONVERT_OPTIONS: OptionNames<ConvertOptions> = {
  ...FILE_OPTIONS,
  start: 1,
  end: 1,
  character: 1,
  characterBoneMap: 1,
  clip: 1,
  cleanup: 1,
  zUp: 1,
  force: 1,
};

function checkOptionsSuit(
  format: SaveFormat,
  { character, characterBoneMap, zUp }: ConvertOptions,
): void {
  if (zUp && format !== "fbx") refuseUsage("--z-up is for writing an .fbx.");
  if (format === "npz" && character !== undefined)
    refuseUsage("a take is always on CozyClay's skeleton, so it takes no --character.");
  if (characterBoneMap !== undefined && (character === undefined || format === "vrma")) {
    refuseUsage("--character-bone-map needs --character, and a .vrma uses a VRM's own.");
  }
}

/** `encoding` is the motion's, and also the character's if that needs one. */
async function openTarget(
  path: string,
  { characterBoneMap: boneMap, encoding }: ConvertOptions,
): ReturnType<typeof openCharacterFile> {
  return openCharacterFile(path, { boneMap }).catch((error: unknown) => {
    if (encoding === undefined || (error as MarrowError).code !== "bad-encoding") throw error;
    return openCharacterFile(path, { boneMap, encoding });
  });
}

/** Converts any number of files onto one character, which is read once. */
class Converter {
  private constructor(
    private readonly format: SaveFormat,
    private readonly options: ConvertOptions,
    private readonly character: Character | undefined,
    private readonly characterWarnings: Warning[],
  ) {}

  static async for(jobs: Job[], format: SaveFormat, given: ConvertOptions): Promise<Converter> {
    const { character: path, boneMap, characterBoneMap } = given;
    checkOptionsSuit(format, given);
    await checkJobs(jobs, { ...given, format }, [path, boneMap, characterBoneMap]);
    const options = { ...given, boneMap: boneMapOf(boneMap) };
    if (path === undefined) return new Converter(format, options, undefined, []);
    const { character, format: own, warnings } = await openTarget(path, given);
    if (format.startsWith("vrm") && own !== "vrm") {
      throw new MarrowError(
        "not-vrm",
        `${path}: it is not a VRM, so write a .glb, not a .${format}.`,
      );
    }
    const hasTextures = ["glb", "vrm", "fbx"].includes(format);
    const missing =
      hasTextures && own !== "fbx" && warnings.find(({ code }) => code === "missing-texture");
    if (missing) throw new MarrowError("gltf-missing-file", `${path}: ${missing.message}`);
    // A bad bone map is the character's fault, and not each motion's.
    namingFile(path, () => analyseTarget(character));
    return new Converter(
      format,
      options,
      character,
      hasTextures ? warnings : withoutTextureWarnings(warnings),
    );
  }

  async convert({ input, output, read }: Job): Promise<Converted> {
    const { format, options } = this;
    const opened = await openBytes(input, read(), picked(options, FILE_OPTIONS));
    const kind = outputKind({ ...options, format }, opened);
    const clips = namingFile(input, () => this.#clipsFor(opened, kind));
    const character = this.character ?? opened.character;
    const { clip, start, end, cleanup, fps, zUp } = options;
    // A file that is its own character is copied whole, unless its clips are chosen or changed.
    const keepOwnClips =
      character === this.character ||
      [clip, start, end, cleanup, fps].every((value) => value === undefined);
    const saved = await this.#save(input, () =>
      saveWithReport({ character, clips }, format, { cleanup, keepOwnClips, fileName: input, zUp }),
    );
    await writeOutput(output, saved.bytes);
    const keepsTextures = kind === "animated character" && !this.character;
    const warnings = [
      ...(keepsTextures ? opened.warnings : withoutTextureWarnings(opened.warnings)),
      ...saved.warnings,
    ];
    if (kind === "rig archive" && holdsMotion(opened)) {
      warnings.push({
        code: "clips-left-out",
        message:
          "it has a mesh, so a rig archive was written. For a take of its animation, give --clip.",
      });
    }
    const archived = kind === "rig archive" && asCozyClayLoads(character!);
    return {
      ...{ input, output, kind, ...picked(opened, { format: 1, positionRule: 1 }) },
      ...(archived && {
        size: {
          bones: archived.boneNames.length,
          vertices: archived.mesh.positions.length / 3,
        },
      }),
      clips: saved.clips.map((each) => ({
        ...each,
        source: each.source && inFileAxes(each.source, clips[0].body),
      })),
      warnings: [...new Map(warnings.map((warning) => [warning.message, warning])).values()],
      characterWarnings: this.characterWarnings,
    };
  }

  #clipsFor(opened: Opened, kind: OutputKind): Clip[] {
    const { clip, start, end, cleanup } = this.options;
    if (this.format === "vrm" && !this.character && opened.format !== "vrm")
      refuseUsage("a .vrm needs --character; an animation alone is a .vrma.");
    if (kind === "rig archive") {
      if ([start, end, cleanup].every((value) => value === undefined)) return [];
      refuseUsage(
        "it has a mesh, so it gives a rig archive, which has no motion to cut or clean up. For a take, give --clip.",
      );
    }
    const isCopy = kind === "animated character" && !this.character;
    if (clip === undefined && !isCopy && !holdsMotion(opened)) {
      refuseUsage("it is a character with no animation. To animate it, give it as --character.");
    }
    const holdsMany = kind === "animated character" || kind === "skeleton";
    const chosen = clip === undefined && holdsMany ? opened.clips : [pickClip(opened, clip)];
    return (start ?? end) === undefined
      ? chosen
      : chosen.map((each) => trimClip(each, { start, end }));
  }

  /** Names the file that is at fault, and the flag that mends it. */
  async #save(input: string, write: () => Promise<Saved>): Promise<Saved> {
    try {
      return await namingFileLater(input, write);
    } catch (cause) {
      if (!(cause instanceof MarrowError)) throw cause;
      if (cause.code === "too-long")
        throw new MarrowError(
          cause.code,
          `${cause.message} Choose a part with --start and --end, in seconds.`,
          { cause },
        );
      const search =
        cause.code === "not-humanoid" && this.character && analyseTarget(this.character);
      if (!search || search.humanoid) throw cause;
      const message = `${this.options.character}: it is not a humanoid: no bone was found for ${search.missingRoles.join(", ")}. Name them with --character-bone-map.`;
      throw new MarrowError(cause.code, message, { cause });
    }
  }
}

/** Does what `marrow convert IN OUT` does. The format follows the output's extension. It needs no `init`. */
export async function convertFile(
  input: string,
  output: string,
  options: ConvertOptions = {},
): Promise<Converted> {
  known(options, CONVERT_OPTIONS);
  const job = {
    input: checkedPath(input, "input"),
    output: checkedPath(output, "output"),
    read: rereadable(input),
  };
  const format = SAVE_FORMATS.find((name) => extname(output).toLowerCase() === `.${name}`);
  if (!format) return refuseUsage(`the output must end in one of .${SAVE_FORMATS.join(", .")}.`);
  return (await Converter.for([job], format, options)).convert(job);
}

/** Converts files, and the motions in folders, each under its own name. One that fails does not stop the rest. */
export async function convertFiles(
  inputs: string[],
  options: BatchOptions,
): Promise<ConvertResult[]> {
  const { outDir, to, onStart, onResult, ...others } = known(options, {
    ...CONVERT_OPTIONS,
    outDir: 1,
    to: 1,
    onStart: 1,
    onResult: 1,
  });
  check.choice(to, "to", SAVE_FORMATS);
  check.callbacks({ onStart, onResult });
  checkedPath(outDir, "outDir");
  const paths = await motionFiles(inputs, { except: others.character });
  const jobs = paths.map((input) => ({
    input,
    output: join(outDir, `${parse(input).name}.${to}`),
    read: rereadable(input),
  }));
  const converter = await Converter.for(jobs, to, others);
  const results: ConvertResult[] = [];
  for (const job of jobs) {
    onStart?.(results.length, jobs.length);
    try {
      results.push({ status: "converted", ...(await converter.convert(job)) });
    } catch (error) {
      if (!(error instanceof MarrowError)) throw error;
      results.push({ status: "failed", input: job.input, output: job.output, error });
    }
    onResult?.(results.at(-1)!);
  }
  return results;
}
