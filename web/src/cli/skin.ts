import { type BodyModel, type BodyMotion, init as initBodies } from "../body/index.js";
import { REST_JOINTS } from "../body/body-port.js";
import { MarrowError } from "../core/index.js";
import { MAX_WRITTEN_BYTES } from "../core/limits.js";
import { CLEANUPS } from "../core/retarget.js";
import { bodyModelAt, readBodyFolder } from "../node/body-folder.js";
import { identityOf, namingFile } from "../node/files.js";
import { readMotionFile } from "../node/motion-file.js";
import * as tools from "../tools/index.js";
import { largeNpz } from "./large-npz.js";
import { checkOutputs, FORCE_FLAG, FORCE_HELP, writeOutput } from "./outputs.js";
import { READING_FLAGS, READING_HELP, readingOptions } from "./reading.js";
import { rounded } from "./report.js";
import { SOURCE_FLAGS, SOURCE_HELP, sourceOptions } from "./source-flags.js";
import { counted, oneOf, parseFlags, say, UsageError, warn } from "./terminal.js";
import { framesOf, type Span, spanOf } from "./trim.js";

export const help = `marrow skin MOTION --body DIR --out FILE.npz [options]

Poses a body model, and writes its vertices (frames, vertices, 3), faces, joints and fps,
in metres with +Y up. MOTION is Kimodo's motion.npz, an AMASS file, a Studio take or a BVH file.

  --body DIR                   holds SMPLX_NEUTRAL.npz or another model of its family, with
                               beta.npy and mean_hands.npy if wanted; or SOMA's skin_standard.npz
  --out FILE.npz               where to write
  --force                      ${FORCE_HELP}
  --start S, --end S           pose only this part, in seconds
  --rest-joints kimodo|model   where SMPL-X's joints rest (default: as the motion was made)
${READING_HELP}

--up-axis, --facing and --fps always count. The rest of these are for a motion that was made for
another skeleton, and so is retargeted:

  --cleanup none|feet|video    feet (the default) keeps planted feet planted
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

// More than the headers and zip records of these few members take.
const RECORD_BYTES = 4096;

function encodeVertices(body: BodyModel, motion: BodyMotion, span: Span): [Uint8Array, number] {
  const [start, end] = framesOf(motion, span);
  const frames = end - start;
  const bytesPerFrame = (body.vertexCount + body.parents.length) * 3 * 4;
  const fixedBytes = body.faces.byteLength + RECORD_BYTES;
  const most = Math.floor((MAX_WRITTEN_BYTES - fixedBytes - RECORD_BYTES) / bytesPerFrame);
  if (frames > most) {
    const seconds = Math.floor(most * motion.frameTime);
    const message = `one file holds ${most} frames of this body, which is ${seconds} s, and this has ${frames}. Choose a part with --start and --end, in seconds.`;
    throw new MarrowError("too-long", message);
  }
  const joints = new Float32Array(frames * body.parents.length * 3);
  const shape = [frames, body.vertexCount, 3];
  const archive = largeNpz("vertices", shape, fixedBytes + joints.byteLength, (out) => {
    body.poseFrames(motion, { start, end, out, jointsOut: joints });
    return {
      faces: { data: Int32Array.from(body.faces), shape: [body.faces.length / 3, 3] },
      joints: { data: joints, shape: [frames, body.parents.length, 3] },
      fps: { data: Float64Array.of(rounded(1 / motion.frameTime)), shape: [] },
    };
  });
  return [archive, frames];
}

export async function run(args: string[]): Promise<void> {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  const { body: folder, out } = flags;
  if (positionals.length !== 1 || !folder || !out) {
    throw new UsageError("skin needs one motion, --body and --out.");
  }
  if (!/\.npz$/i.test(out)) throw new UsageError("--out must end in .npz.");
  const [input] = positionals;
  const cleanup = oneOf("cleanup", flags.cleanup, CLEANUPS);
  const restJoints = oneOf("rest-joints", flags["rest-joints"], REST_JOINTS);
  const [reading, span] = [readingOptions(flags), spanOf(flags)];

  await Promise.all([tools.init(), initBodies()]);
  const options = { ...sourceOptions(flags), cleanup };
  const motion = readMotionFile(input, { ...reading, upAxis: options.upAxis });
  const model = bodyModelAt(folder, motion);
  if ([input, model].some((path) => identityOf(path) === identityOf(out))) {
    throw new UsageError(`the output ${out} would replace an input.`);
  }
  checkOutputs([{ path: out, kind: "skin" }], flags.force);
  const body = readBodyFolder(model);
  body.setShape({ restJoints });
  const bound = namingFile(input, () => body.bind(motion, options));
  const [archive, frames] = namingFile(input, () => encodeVertices(body, bound, span));
  await writeOutput(out, archive);
  warn(input, [...motion.warnings, ...bound.warnings]);
  say(`${out}: ${counted(frames, "frame")} of ${body.vertexCount.toLocaleString("en")} vertices`);
  say(`  body: ${model} (${body.family})`);
}
