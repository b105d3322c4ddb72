import type { BodyModel } from "../body/body-model.js";
import { init as initBodies } from "../body/native.js";
import { distinctWarnings, MarrowError, namedWarning, type Warning } from "../core/error.js";
import { inFileAxes } from "../core/file-axes.js";
import type { Character, Clip } from "../core/model.js";
import { picked, withoutUndefined } from "../core/options.js";
import { analyseTarget } from "../core/retarget.js";
import { hasEdits, mergedEdits } from "../io/edit-clips.js";
import { holdsMotion, movingClips, nameInSet, pickClip } from "../io/pick-clip.js";
import { type SaveFormat, saveWithReport } from "../io/save.js";
import { EDITS, type Opened, type Saved } from "../io/types.js";
import { asCozyClayLoads } from "../tools/characters.js";
import { readBodyFolder } from "./body-folder.js";
import {
  type ClipOptions,
  type Converted,
  type ConvertOptions,
  WRITING_OPTIONS,
} from "./convert-options.js";
import { type Job, outputKind } from "./convert-plan.js";
import { namingFile, namingFileLater, refuseUsage } from "./files.js";
import type { OutputKind } from "./marks.js";
import { boneMapOf, openCharacterFile, withoutTextureWarnings } from "./open-file.js";
import { type Input, readSource, type Taken } from "./read-motion.js";

/** A file's bytes, which are still to be written, and what went into them. */
export interface Made {
  bytes: Uint8Array;
  converted: Converted;
}

export interface SetInput extends Input {
  own: ClipOptions & { name?: string | undefined };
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

async function bodyAt(path: string | undefined): Promise<BodyModel | undefined> {
  if (path === undefined) return;
  await initBodies();
  return readBodyFolder(path, { skeleton: "smplx" });
}

/** Converts any number of files onto one character, which is read once. */
export class Converter {
  private constructor(
    private readonly format: SaveFormat,
    private readonly options: ConvertOptions,
    private readonly character: Character | undefined,
    private readonly characterWarnings: Warning[],
    private readonly body?: BodyModel,
  ) {}

  static async for(format: SaveFormat, given: ConvertOptions): Promise<Converter> {
    const { character: path, boneMap } = given;
    const options = { ...given, boneMap: boneMapOf(boneMap) };
    if (path === undefined)
      return new Converter(format, options, undefined, [], await bodyAt(given.body));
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

  /** With `ifMotion`, a file that turns out to hold no motion gives nothing. */
  async convert(job: Job, ifMotion = false): Promise<Made | undefined> {
    const { format, options } = this;
    const { input, output } = job;
    const source = await readSource(job, options, this.#piecesOnto).catch((error: unknown) => {
      if (!ifMotion || (error as MarrowError).code !== "unknown-motion") throw error;
    });
    if (!source || (ifMotion && !holdsMotion(source.opened))) return;
    const { opened, take } = source;
    const kind = outputKind({ ...options, format }, opened);
    const taken = await namingFileLater(input, () => take(this.#clipsFor(opened, kind)));
    const character = this.character ?? opened.character;
    const { clip, start, end, cleanup, fps, names } = options;
    // A file that is its own character is copied whole, unless its clips are chosen or changed.
    const keepsOwn =
      character === this.character ||
      [clip, start, end, cleanup, fps, names].every((value) => value === undefined);
    const { bytes, ...saved } = await this.#write(input, character, taken, keepsOwn);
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
    const converted = {
      ...{ input, output, kind, ...picked(opened, { format: 1, positionRule: 1, layout: 1 }) },
      ...(archived && {
        size: { bones: archived.boneNames.length, vertices: archived.mesh.positions.length / 3 },
      }),
      clips: saved.clips,
      warnings: distinctWarnings(warnings),
      characterWarnings: this.characterWarnings,
    };
    return { bytes, converted };
  }

  /** Every clip of the inputs, in one file. With no character, the first input that has a mesh is that. */
  async convertSet(inputs: SetInput[], output: string): Promise<Made> {
    const taken: Taken[] = [];
    const warnings: Warning[] = [];
    let first: Opened | undefined;
    let { character } = this;
    for (const {
      own: { name, ...own },
      ...each
    } of inputs) {
      const edits = mergedEdits(this.options, picked(own, EDITS));
      const options = { ...this.options, ...withoutUndefined(own), ...edits };
      const { opened, take } = await readSource(each, options, character);
      const isCharacter = !character && opened.character !== undefined;
      character ??= opened.character;
      first ??= opened;
      const clips = await namingFileLater(each.input, async () => {
        if (options.clip !== undefined || name !== undefined)
          return take([pickClip(opened, options.clip)]);
        if (holdsMotion(opened)) return take(movingClips(opened.clips));
        if (!isCharacter)
          warnings.push({ code: "no-clip", message: `${each.input} holds no animation.` });
        return [];
      });
      for (const one of clips) {
        const names = taken.map(({ clip }) => clip.name ?? "");
        const usual =
          clips.length === 1 ? nameInSet(one.clip, each.input, names) : (one.clip.name ?? "");
        taken.push({ ...one, clip: { ...one.clip, name: name ?? usual } });
      }
      const said = isCharacter ? opened.warnings : withoutTextureWarnings(opened.warnings);
      warnings.push(...said.map((warning) => namedWarning(each.input, warning)));
    }
    if (taken.length === 0)
      throw new MarrowError("no-clip", "none of the inputs holds an animation.");
    const { bytes, ...saved } = await this.#write(
      output,
      character,
      taken,
      character === this.character,
    );
    const converted: Converted = {
      ...{ input: inputs[0].input, output, format: first!.format, clips: saved.clips },
      kind: character ? "animated character" : "skeleton",
      warnings: distinctWarnings([...warnings, ...saved.warnings]),
      characterWarnings: this.characterWarnings,
    };
    return { bytes, converted };
  }

  /** The formats that do their own retargeting take a long capture as itself. */
  get #piecesOnto(): Character | undefined {
    return this.format === "vrma" ? undefined : this.character;
  }

  #clipsFor(opened: Opened, kind: OutputKind): Clip[] {
    const { clip, start, end, cleanup } = this.options;
    if (this.format === "vrm" && !this.character && opened.format !== "vrm")
      refuseUsage("a .vrm needs --character; an animation alone is a .vrma.");
    if (kind === "rig archive") {
      if ([start, end, cleanup].every((value) => value === undefined) && !hasEdits(this.options))
        return [];
      refuseUsage(
        "it has a mesh, so it gives a rig archive, which has no motion to cut or clean up. For a take, give --clip.",
      );
    }
    const isCopy = kind === "animated character" && !this.character;
    if (clip === undefined && !isCopy && !holdsMotion(opened)) {
      refuseUsage("it is a character with no animation. To animate it, give it as --character.");
    }
    const holdsMany = kind === "animated character" || kind === "skeleton";
    return clip === undefined && holdsMany ? opened.clips : [pickClip(opened, clip)];
  }

  async #write(
    path: string,
    character: Character | undefined,
    taken: Taken[],
    keepsOwn: boolean,
  ): Promise<Omit<Saved, "clips"> & Pick<Converted, "clips">> {
    const { names, oldClips } = this.options;
    if (names && names.length !== taken.length)
      refuseUsage(
        `--name is given once for each clip, in order, and there are ${taken.length}: ${taken.map(({ clip }) => clip.name).join(", ")}.`,
      );
    const clips = taken.map(({ clip, edits }, at) => ({
      clip: { ...clip, name: names?.[at] ?? clip.name },
      edits,
    }));
    const options = {
      ...picked(this.options, WRITING_OPTIONS),
      keepOwnClips: keepsOwn && oldClips !== "drop",
      replaceClips: oldClips === "replace",
      fileName: path,
      body: this.body,
    };
    // A long capture has been cleaned up already.
    if (taken.length > 0 && taken.every(({ facts }) => facts.report)) options.cleanup = undefined;
    const saved = await this.#save(path, () =>
      saveWithReport({ character, clips }, this.format, options),
    );
    return {
      ...saved,
      clips: saved.clips.map((each, at) => ({
        ...each,
        source: each.source && inFileAxes(each.source, clips[at].clip.body),
        ...taken[at].facts,
      })),
    };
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
