import { CLEANUPS } from "marrow-motion";
import { skinFile } from "marrow-motion/node";

import { READING_FLAGS, READING_HELP, readingOptions } from "./reading.js";
import { SOURCE_FLAGS, SOURCE_HELP, sourceOptions, spanOf } from "./source-flags.js";
import {
  counted,
  FORCE_FLAG,
  FORCE_HELP,
  oneOf,
  parseFlags,
  say,
  UsageError,
  warn,
} from "./terminal.js";

export const help = `marrow skin MOTION --body DIR --out FILE.npz [options]

Poses a body model, and writes its vertices (frames, vertices, 3), faces, joints and fps,
in metres with +Y up. MOTION is any that convert reads.

  --body DIR                   holds SMPLX_NEUTRAL.npz or another model of its family, with
                               beta.npy and mean_hands.npy if wanted; or SOMA's skin_standard.npz
  --out FILE.npz               where to write
  --force                      ${FORCE_HELP}
  --start S, --end S           pose only this part, in seconds
  --rest-joints kimodo|model   where SMPL-X's joints rest (default: as the motion was made)
${READING_HELP}

--up-axis, --facing and --fps always count. The rest of these are for a motion that was made for
another skeleton, and so is retargeted:

  --cleanup LEVEL              none, feet, body (the default) or video
${SOURCE_HELP}`;

const FLAGS = {
  ...READING_FLAGS,
  ...SOURCE_FLAGS,
  ...FORCE_FLAG,
  body: { type: "string" },
  out: { type: "string" },
  start: { type: "string" },
  end: { type: "string" },
  cleanup: { type: "string" },
  "rest-joints": { type: "string" },
} as const;

export async function run(args: string[]): Promise<void> {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  const { body, out, clip, force } = flags;
  if (positionals.length !== 1 || !body || !out)
    throw new UsageError("skin needs one motion, --body and --out.");
  const { frames, vertexCount, model, family, warnings } = await skinFile(positionals[0], {
    ...{
      body,
      out,
      clip,
      force,
      ...readingOptions(flags),
      ...sourceOptions(flags),
      ...spanOf(flags),
    },
    cleanup: oneOf("cleanup", flags.cleanup, CLEANUPS),
    restJoints: oneOf("rest-joints", flags["rest-joints"], ["kimodo", "model"]),
  });
  warn(positionals[0], warnings);
  say(`${out}: ${counted(frames, "frame")} of ${vertexCount.toLocaleString("en")} vertices`);
  say(`  body: ${model} (${family})`);
}
