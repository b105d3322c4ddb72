import { toRows } from "../../core/camera.js";
import type { Box } from "../../core/types.js";
import { BODY_PARTS, PROP_PART } from "../../render/parts.js";
import type { CocoMask, CocoPerson } from "./coco.js";
import type { ReportedJoint } from "./figure.js";
import type { CharacterFrame, FrameJob } from "./frame.js";
import { Rows } from "./json-rows.js";

type JsonRecord = Record<string, unknown>;

const PARTS = [...BODY_PARTS, PROP_PART];
const BOX_NUMBERS = 4 * (1 + PARTS.length);

const rounded = (value: number, digits = 6): number =>
  Math.round(value * 10 ** digits) / 10 ** digits;

/** One character's numbers from one pass over the frames, and the JSON files that hold them. */
export class FrameRecords implements CocoPerson {
  /** How far a joint, as it was drawn, has been from where joints.json has it. */
  jointDrift = 0;
  readonly masks: (CocoMask | undefined)[] = [];
  readonly #frames: number;
  readonly #contacts: Float64Array;
  readonly #visibility: Uint8Array;
  readonly #boxes: Int16Array;

  /** `world` and `projected` hold three numbers for each joint of each frame. */
  constructor(
    job: FrameJob,
    private readonly fps: number,
    private readonly joints: ReportedJoint[],
    private readonly world: Float64Array,
    private readonly projected: ArrayLike<number>,
  ) {
    const frames = (this.#frames = job.frames);
    this.#contacts = new Float64Array(job.contactBox ? frames * 2 : 0);
    this.#visibility = new Uint8Array(job.withVisibility ? frames * joints.length : 0);
    this.#boxes = new Int16Array(job.withBoxes ? frames * BOX_NUMBERS : 0);
  }

  add(frame: number, { joints, contact, visibility, boxes, mask }: CharacterFrame): void {
    joints.forEach((value, i) => {
      const drift = Math.abs(value - this.world[frame * joints.length + i]);
      this.jointDrift = Math.max(this.jointDrift, drift);
    });
    if (contact) this.#contacts.set([contact.minSignedDistance, contact.insideCount], frame * 2);
    if (visibility) this.#visibility.set(visibility, frame * visibility.length);
    if (boxes) this.#boxes.set(boxes, frame * BOX_NUMBERS);
    if (mask) this.masks[frame] = mask;
  }

  keypoint(frame: number, name: string): number[] | undefined {
    const joint = this.joints.findIndex((each) => each.name === name);
    if (joint < 0) return;
    const at = frame * this.joints.length + joint;
    return [
      ...[0, 1].map((axis) => rounded(this.projected[at * 3 + axis], 2)),
      this.#visibility[at],
    ];
  }

  #byJoint(value: (at: number) => unknown): Rows {
    const count = this.joints.length;
    return new Rows(this.#frames, (frame) => this.joints.map((_, j) => value(frame * count + j)));
  }

  jointsRecord(): JsonRecord {
    const { world, projected } = this;
    return {
      convention:
        "world is in the metres and axes of camera.json. uv is each joint's pixel through that camera, from the top left corner, and depth its metres along the camera's axis.",
      fps: this.fps,
      frames: this.#frames,
      joints: this.joints.map(({ name, bone, cskel27 }) => ({ name, bone, cskel27 })),
      note: "These are the bones of the body in the pictures. Its proportions are its own, so they can be centimetres from the motion file's joints.",
      world: this.#byJoint((at) => [0, 1, 2].map((axis) => rounded(world[at * 3 + axis]))),
      uv: this.#byJoint((at) => [0, 1].map((axis) => rounded(projected[at * 3 + axis], 4))),
      depth: this.#byJoint((at) => rounded(projected[at * 3 + 2])),
    };
  }

  contactRecord(box: Box, vertexCount: number): JsonRecord {
    return {
      box,
      basis: "skinned-vertices",
      vertexCount,
      convention:
        "World metres. signedDistanceM is the nearest vertex's distance outside the box or, below zero, the deepest one's depth inside. minDistanceM and maxPenetrationM are its two sides.",
      frames: new Rows(this.#frames, (frame) => {
        const signed = rounded(this.#contacts[frame * 2]);
        return {
          signedDistanceM: signed,
          minDistanceM: Math.max(0, signed),
          maxPenetrationM: Math.max(0, -signed),
          verticesInside: this.#contacts[frame * 2 + 1],
        };
      }),
    };
  }

  visibilityRecord(): JsonRecord {
    return {
      convention:
        "For each frame and joint, as in COCO: 0 is outside the image, 1 is hidden, 2 is visible.",
      joints: this.joints.map(({ name }) => name),
      visibility: this.#byJoint((at) => this.#visibility[at]),
    };
  }

  boxesRecord(): JsonRecord {
    const boxesAt = (frame: number): (number[] | null)[] =>
      toRows(this.#boxes.subarray(frame * BOX_NUMBERS, (frame + 1) * BOX_NUMBERS), 4).map((box) =>
        box[2] > box[0] ? box : null,
      );
    return {
      convention:
        "For each frame, [left, top, right, bottom] around the mask's pixels, right and bottom excluded, or null where none shows. A part's label in parts/ is its place in partNames, from 1.",
      partNames: PARTS.map(({ name }) => name),
      body: new Rows(this.#frames, (frame) => boxesAt(frame)[0]),
      parts: new Rows(this.#frames, (frame) => boxesAt(frame).slice(1)),
    };
  }
}
