import * as fs from "node:fs";
import { join } from "node:path";

import { addressOf } from "../../core/handle.js";
import type { Box, BoxContact } from "../../core/types.js";
import { encodePng, type Image } from "../../render/images.js";
import { render } from "../../render/native.js";
import { BODY_PARTS } from "../../render/parts.js";
import { lookThrough, type Picture, type RenderCamera } from "../../render/renderer.js";
import { writing } from "../files.js";
import type { Actor, PreparedMotion } from "./actor.js";

/** What to do for each frame of one motion through one camera. */
export interface FrameJob {
  prepared: PreparedMotion;
  camera: RenderCamera;
  /** The motion's folder, for messages. */
  folder: string;
  /** Those with a folder are written there, and those for a video are sent back. */
  pictures: { picture: Picture; folder: string | undefined; forVideo: boolean }[];
  verticesFile: string | undefined;
  contactBox: Box | undefined;
  withVisibility: boolean;
  withBoxes: boolean;
}

export interface FrameResult {
  frame: number;
  joints: Float64Array;
  pixels: Partial<Record<Picture, Uint8Array>>;
  contact: Pick<BoxContact, "minSignedDistance" | "insideCount"> | undefined;
  visibility: Uint8Array | undefined;
  /** Left, top, right and bottom of the body, then of each part. */
  boxes: Int32Array | undefined;
}

function writeAt(path: string, bytes: Uint8Array, position: number): void {
  const file = fs.openSync(path, "r+");
  try {
    for (let done = 0; done < bytes.length;) {
      done += fs.writeSync(file, bytes, done, bytes.length - done, position + done);
    }
  } finally {
    fs.closeSync(file);
  }
}

export class FrameMaker {
  readonly #reused = new Map<Picture, Uint8Array | Float32Array>();

  constructor(
    private readonly actor: Actor,
    private readonly job: FrameJob,
  ) {}

  make(frame: number): FrameResult {
    const { actor, job } = this;
    const joints = actor.show(job.prepared, frame);
    const pixels: FrameResult["pixels"] = {};
    const address = lookThrough(actor.renderer, job.camera);
    // The mask goes last, because it can reuse any other drawing but none can reuse it.
    const visibility = job.withVisibility ? this.#visibility(joints) : undefined;
    const boxes = job.withBoxes ? render.api.partBoxes(address, BODY_PARTS.length) : undefined;
    for (const { picture, folder, forVideo } of job.pictures) {
      const image = this.#draw(picture, !forVideo);
      if (forVideo) pixels[picture] = image.data as Uint8Array;
      if (folder === undefined) continue;
      const [name, png] = [`${String(frame).padStart(6, "0")}.png`, encodePng(image)];
      writing(job.folder, () => fs.writeFileSync(join(folder, name), png));
    }
    const { verticesFile, contactBox } = job;
    if (verticesFile !== undefined) {
      const bytes = new Uint8Array(render.api.surfaceVertices(address).buffer);
      writing(job.folder, () => writeAt(verticesFile, bytes, frame * bytes.length));
    }
    const contact = contactBox && render.api.surfaceContact(address, contactBox);
    return { frame, joints, pixels, contact, visibility, boxes };
  }

  #draw(picture: Picture, keepsPixels: boolean): Image<Uint8Array | Float32Array> {
    const image = this.actor.renderer.draw(this.job.camera, picture, this.#reused.get(picture));
    if (keepsPixels) this.#reused.set(picture, image.data);
    return image;
  }

  #visibility(positions: Float64Array): Uint8Array {
    const { renderer, figure } = this.actor;
    const leg = figure.legLength * this.job.prepared.metresPerUnit;
    return render.api.jointVisibility(
      addressOf(renderer),
      positions,
      figure.joints.map(({ ownParts }) => ownParts),
      figure.joints.map(({ reach }) => reach * leg),
    );
  }
}
