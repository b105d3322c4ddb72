import * as fs from "node:fs";
import { join } from "node:path";

import { addressOf } from "../../core/handle.js";
import type { Box, BoxContact } from "../../core/types.js";
import { encodePng, type Image } from "../../render/images.js";
import { render } from "../../render/native.js";
import { PROP_PART } from "../../render/parts.js";
import { lookThrough, type Picture, type RenderCamera } from "../../render/renderer.js";
import type { StageOptions } from "../../render/stage.js";
import { writing } from "../files.js";
import { cameraAt, type CameraTrack } from "./camera-track.js";
import type { Cast, Performance } from "./cast.js";
import { type CocoMask, cocoMask } from "./coco.js";
import { frameName } from "./staging.js";

/** What to do for each frame of one render through one camera. */
export interface FrameJob {
  performances: Performance[];
  frames: number;
  stage: StageOptions;
  track: CameraTrack;
  /** The motion's folder, for messages. */
  folder: string;
  /** Those with a folder are written there, and those for a video are sent back. */
  pictures: { picture: Picture; folder: string | undefined; forVideo: boolean }[];
  /** One for each character, or none. */
  verticesFiles: string[];
  contactBox: Box | undefined;
  withVisibility: boolean;
  withBoxes: boolean;
  withMasks: boolean;
}

/** One character in one frame. */
export interface CharacterFrame {
  joints: Float64Array;
  contact: Pick<BoxContact, "minSignedDistance" | "insideCount"> | undefined;
  visibility: Uint8Array | undefined;
  /** Left, top, right and bottom of the body, then of each part. */
  boxes: Int32Array | undefined;
  mask: CocoMask | undefined;
}

export interface FrameResult {
  frame: number;
  pixels: Partial<Record<Picture, Uint8Array>>;
  characters: CharacterFrame[];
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

/** Middlebury's format. */
function encodeFlow({ width, height, data }: Image<Uint8Array | Float32Array>): Uint8Array {
  const size = new Uint8Array(Int32Array.of(width, height).buffer);
  return Buffer.concat([Buffer.from("PIEH"), size, new Uint8Array(data.buffer)]);
}

export class FrameMaker {
  readonly #reused = new Map<Picture, Uint8Array | Float32Array>();

  constructor(
    private readonly cast: Cast,
    private readonly job: FrameJob,
  ) {}

  make(frame: number): FrameResult {
    const { cast, job } = this;
    const pictures = job.pictures.filter(
      ({ picture }) => picture !== "flow" || frame + 1 < job.frames,
    );
    if (pictures.some(({ picture }) => picture === "flow")) {
      cast.show(frame + 1);
      cast.renderer.markNext(cameraAt(job.track, frame + 1));
    }
    const camera = cameraAt(job.track, frame);
    // The mask goes last, because it can reuse any other drawing but none can reuse it.
    const characters = cast
      .show(frame)
      .map((joints, index) => this.#measure(frame, camera, index, joints));
    const pixels: FrameResult["pixels"] = {};
    for (const { picture, folder, forVideo } of pictures) {
      const image = cast.renderer.draw(camera, picture, this.#reused.get(picture));
      if (forVideo) pixels[picture] = image.data as Uint8Array;
      else this.#reused.set(picture, image.data);
      if (folder === undefined) continue;
      const [name, bytes] =
        picture === "flow"
          ? [frameName(frame, "flo"), encodeFlow(image)]
          : [frameName(frame), encodePng(image)];
      writing(job.folder, () => fs.writeFileSync(join(folder, name), bytes));
    }
    return { frame, pixels, characters };
  }

  #measure(
    frame: number,
    camera: RenderCamera,
    index: number,
    joints: Float64Array,
  ): CharacterFrame {
    const { cast, job } = this;
    const { renderer, figure } = cast.actors[index];
    const [own, all] = [addressOf(renderer), lookThrough(cast.renderer, camera)];
    if (job.verticesFiles.length > 0) {
      const bytes = new Uint8Array(render.api.surfaceVertices(own).buffer);
      writing(job.folder, () => writeAt(job.verticesFiles[index], bytes, frame * bytes.length));
    }
    return {
      joints,
      contact: job.contactBox && render.api.surfaceContact(own, job.contactBox),
      visibility: job.withVisibility
        ? render.api.jointVisibility(all, index, joints, figure.joints)
        : undefined,
      boxes: job.withBoxes ? render.api.partBoxes(all, index, PROP_PART.label) : undefined,
      mask: job.withMasks
        ? cocoMask(render.api.maskRuns(all, index, PROP_PART.label), camera.height)
        : undefined,
    };
  }
}
