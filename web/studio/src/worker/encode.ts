import { MarrowError } from "marrow-motion";
import { save } from "marrow-motion/io";

import { failureOf, type ListedClip, type Order, type Report } from "../model.js";
import { targetOf } from "./characters.js";
import { convert } from "./convert.js";
import { sourceOf } from "./motions.js";

async function saved(report: Report, order: Order, listed: ListedClip[]): Promise<Uint8Array> {
  const clips = [];
  for (const [at, each] of listed.entries()) {
    report(`Reading ${each.name}`, (0.5 * at) / listed.length);
    clips.push({ clip: (await sourceOf(each)).clip, edits: each.edits, cleanup: each.cleanup });
  }
  report(`Writing ${order.fileName}`, 0.5);
  return save({ character: await targetOf(order), clips }, order.format, order.options);
}

/** Finds the clip that a set fails on, by saving each alone. */
async function blame(report: Report, order: Order): Promise<void> {
  for (const clip of order.clips) {
    await saved(report, order, [clip]).catch((cause: unknown) => {
      const { code, message } = failureOf(cause);
      throw Object.assign(new Error(`The clip "${clip.name}": ${message}`, { cause }), { code });
    });
  }
}

async function bytesOf(report: Report, order: Order): Promise<Uint8Array> {
  const [clip] = order.clips;
  if (clip.motion.kind === "keypoints") {
    const { fit, fps } = (await convert(report, { ...order, clip })).keypoints!;
    return (await import("marrow-motion/ik")).writeFit(fit!, { fps });
  }
  try {
    return await saved(report, order, order.clips);
  } catch (cause) {
    if (order.clips.length > 1) await blame(report, order);
    if (!(cause instanceof MarrowError && cause.code === "too-long")) throw cause;
    throw new MarrowError(cause.code, `${cause.message} Trim the clip.`, { cause });
  }
}

export async function encode(report: Report, order: Order): Promise<Blob> {
  return new Blob([(await bytesOf(report, order)) as BlobPart]);
}
