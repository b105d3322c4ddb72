import type { BodyModel } from "../body/body-model.js";
import { init as initBodies } from "../body/native.js";
import type { BodyFamily, BodyMotion, BodyShape } from "../body/types.js";
import { MarrowError, type Warning } from "../core/error.js";
import { MAX_WRITTEN_BYTES } from "../core/limits.js";
import { known, picked } from "../core/options.js";
import type { Cleanup } from "../core/retarget.js";
import { framesOf, type Span } from "../core/trim.js";
import { pickClip } from "../io/pick-clip.js";
import { bodyModelAt, readBodyFolder } from "./body-folder.js";
import { checkedPath, identityOf, namingFile, refuseUsage } from "./files.js";
import { largeNpz } from "./large-npz.js";
import { FILE_OPTIONS, type FileOptions, openFile, withoutTextureWarnings } from "./open-file.js";
import { checkOutputs, writeOutput } from "./outputs.js";

/** These are the flags of `marrow skin`. */
export interface SkinOptions extends FileOptions, Span, Pick<BodyShape, "restJoints"> {
  /** A body model's folder or file. */
  body: string;
  out: string;
  clip?: string | number | undefined;
  cleanup?: Cleanup | undefined;
  force?: boolean | undefined;
}

export interface Skinned {
  frames: number;
  vertexCount: number;
  /** The model's file. */
  model: string;
  family: BodyFamily;
  warnings: Warning[];
}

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
      fps: { data: Float64Array.of(Number((1 / motion.frameTime).toPrecision(5))), shape: [] },
    };
  });
  return [archive, frames];
}

/** Does what `marrow skin` does. It needs no `init`. */
export async function skinFile(input: string, options: SkinOptions): Promise<Skinned> {
  const {
    out,
    clip: wanted,
    cleanup,
    restJoints,
    force,
  } = known(options, {
    ...FILE_OPTIONS,
    start: 1,
    end: 1,
    restJoints: 1,
    body: 1,
    out: 1,
    clip: 1,
    cleanup: 1,
    force: 1,
  });
  if (!/\.npz$/i.test(checkedPath(out, "out"))) refuseUsage("--out must end in .npz.");
  const [opened] = await Promise.all([
    openFile(input, picked(options, FILE_OPTIONS)),
    initBodies(),
  ]);
  const clip = namingFile(input, () => pickClip(opened, wanted));
  const model = bodyModelAt(options.body, clip.body);
  if ([input, model].some((path) => identityOf(path) === identityOf(out)))
    refuseUsage(`the output ${out} would replace an input.`);
  checkOutputs([{ path: out, kind: "skin" }], force);
  const body = readBodyFolder(model);
  try {
    body.setShape({ restJoints });
    const bound = namingFile(input, () => body.bind(clip, { cleanup }));
    const [archive, frames] = namingFile(input, () => encodeVertices(body, bound, options));
    await writeOutput(out, archive);
    const warnings = [...withoutTextureWarnings(opened.warnings), ...bound.warnings];
    return { frames, vertexCount: body.vertexCount, model, family: body.family, warnings };
  } finally {
    body.dispose();
  }
}
