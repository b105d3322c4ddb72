import { MarrowError, trimClip } from "marrow-motion";
import { save } from "marrow-motion/io";

import { type Format, type Part, type Report, type Setup, stemOf } from "../model.js";
import { targetOf } from "./characters.js";
import { convert } from "./convert.js";
import { sourceOf } from "./motions.js";

async function bytesOf(
  report: Report,
  setup: Setup,
  format: Format,
  part: Part | undefined,
): Promise<Uint8Array> {
  const { result, keypoints } = await convert(report, setup);
  if (keypoints?.fit) return (await import("marrow-motion/ik")).writeFit(keypoints.fit);
  const { clip: whole } = await sourceOf(setup.motion, setup.corrections);
  const clip = part
    ? trimClip(whole, { start: part[0] * whole.frameTime, end: part[1] * whole.frameTime })
    : whole;
  report(`Writing ${stemOf(setup.motion)}.${format}`, 0.5);
  try {
    return await save({ character: result && (await targetOf(setup)), clips: [clip] }, format, {
      cleanup: setup.cleanup,
    });
  } catch (cause) {
    if (!(cause instanceof MarrowError && cause.code === "too-long")) throw cause;
    const advice = "Zoom the timeline to a part, and export only the frames that it shows.";
    throw new MarrowError(cause.code, `${cause.message} ${advice}`, { cause });
  }
}

export async function encode(
  report: Report,
  setup: Setup,
  format: Format,
  part: Part | undefined,
): Promise<Blob> {
  return new Blob([(await bytesOf(report, setup, format, part)) as BlobPart]);
}
