// The clips that a conversion takes from one input.
import { parse } from "node:path";

import { checkedClip } from "../core/checked.js";
import type { Character, Clip } from "../core/model.js";
import { init as initCore } from "../core/native.js";
import { picked } from "../core/options.js";
import { framesOf, trimClip } from "../core/trim.js";
import { withoutGlitches } from "../io/open.js";
import { pickClip } from "../io/pick-clip.js";
import { EDITS, type Edits, type Opened } from "../io/types.js";
import { init, tools } from "../tools/native.js";
import type { ConvertedClip, ConvertOptions } from "./convert-options.js";
import { namingFileLater } from "./files.js";
import { isLongBvh, LongBvh } from "./long-bvh.js";
import { convertInPieces, PIECE_SAMPLES } from "./long-capture.js";
import { boneMapOf, FILE_OPTIONS, openBytes } from "./open-file.js";

export interface Input {
  input: string;
  read: () => Uint8Array;
}

/** A clip, with the edits that are still to be made, and what is already known of it. */
export interface Taken {
  clip: Clip;
  edits: Edits;
  facts: Partial<ConvertedClip> & Pick<ConvertedClip, "input">;
}

export interface Source {
  opened: Opened;
  /** Trims some of `opened.clips`. */
  take: (clips: Clip[]) => Promise<Taken[]>;
}

async function glitchesOf(clip: Clip, { report }: ConvertOptions): Promise<number[] | undefined> {
  if (report === undefined) return;
  await init();
  return Array.from(tools.api.findGlitches(checkedClip(clip)));
}

/** Only the part that is wanted is read. A long part is put on `character` piece by piece. */
async function readLong(
  file: LongBvh,
  input: string,
  options: ConvertOptions,
  character: Character | undefined,
): Promise<Source> {
  const { name } = parse(input);
  const { parents, frameTime, positionRule } = file.sample;
  pickClip({ clips: [{ ...file.sample, name }] }, options.clip);
  const span = framesOf({ frameCount: file.frameCount, frameTime }, options);
  const edits = picked(options, EDITS);
  if ((span[1] - span[0]) * parents.length <= 2 * PIECE_SAMPLES) {
    const read: Opened = {
      format: "bvh",
      clips: [{ ...file.read(...span), name }],
      warnings: file.warnings,
      positionRule,
    };
    const opened = options.repair ? withoutGlitches(read) : read;
    const [clip] = opened.clips;
    const facts = { input, glitchFrames: await glitchesOf(clip, options) };
    return { opened, take: () => Promise.resolve([{ clip, edits, facts }]) };
  }
  const { rate, mirror, ...later } = edits;
  const { cleanup, onProgress } = options;
  const { findings, glitchFrames, warnings, ...pieced } = await convertInPieces(file, span, {
    rate,
    mirror,
    character,
    cleanup,
    onProgress,
  });
  const clip = { ...pieced.clip, name };
  return {
    opened: {
      format: "bvh",
      clips: [clip],
      warnings: [...file.warnings, ...warnings],
      positionRule,
    },
    take: () =>
      Promise.resolve([{ clip, edits: later, facts: { input, glitchFrames, ...findings } }]),
  };
}

export async function readSource(
  { input, read }: Input,
  options: ConvertOptions,
  character: Character | undefined,
): Promise<Source> {
  const reading = picked(options, FILE_OPTIONS);
  const long = await namingFileLater(input, async () => {
    await initCore();
    const file =
      isLongBvh(input) && LongBvh.open(input, { ...reading, boneMap: boneMapOf(reading.boneMap) });
    return file && readLong(file, input, options, character);
  });
  if (long) return long;
  const { start, end } = options;
  const opened = await openBytes(input, read(), reading);
  const take = async (clips: Clip[]): Promise<Taken[]> => {
    const taken: Taken[] = [];
    for (const whole of clips) {
      const clip = (start ?? end) === undefined ? whole : trimClip(whole, { start, end });
      taken.push({
        clip,
        edits: picked(options, EDITS),
        facts: {
          input,
          glitchFrames: await glitchesOf(clip, options),
          mendedFrames: opened.mendedFrames?.[opened.clips.indexOf(whole)],
        },
      });
    }
    return taken;
  };
  return { opened, take };
}
