import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import { addressOf, Handle } from "../core/handle.js";
import { MAX_MAGNITUDE } from "../core/limits.js";
import type { Clip, RetargetTarget } from "../core/model.js";
import { known } from "../core/options.js";
import type { Retargeted } from "../core/retarget.js";
import type { Motion } from "../tools/motion.js";
import { bindClip, bindMotion, HANDS_AND_FACE, standingTarget } from "./binding.js";
import { BodyPort, REST_JOINTS } from "./body-port.js";
import { bodies } from "./native.js";
import type * as T from "./types.js";

const [SOMA_JOINTS, FINGER_JOINTS] = [77, 30];
const GENDERS = ["female", "male", "neutral"] as const;
const KIMODO_FPS = 30;

function coefficients(values: ArrayLike<number> | undefined, name: string): number[] | undefined {
  if (values === undefined) return undefined;
  check.rows(values, name, 1);
  return Array.from(values, (value, i) =>
    check.within(value, `${name}[${i}]`, -MAX_MAGNITUDE, MAX_MAGNITUDE),
  );
}

/** SMPL-X, SMPL-H, SMPL or SOMA, prepared for posing. Results are in metres, with +Y up. */
export class BodyModel extends Handle {
  readonly family: T.BodyFamily;
  readonly vertexCount: number;
  /** triangles × 3. */
  readonly faces: Uint32Array;
  readonly jointNames: string[];
  /** Each joint's parent, which comes before it, or -1. */
  readonly parents: Int32Array;
  /** For each vertex, the joint with the most weight. */
  readonly heaviestJoints: Uint32Array;
  readonly betaCount: number;
  readonly expressionCount: number;
  readonly #port: BodyPort;
  #bound = new WeakMap<Motion, T.BodyMotion>();

  /** `file` is the model's npz. It is read in pieces, and is not needed afterwards. */
  constructor(file: check.Bytes, options: { gender?: T.Gender | undefined } = {}) {
    const { gender } = known(options, { gender: 1 });
    if (gender !== undefined) check.choice(gender, "gender", GENDERS);
    super(bodies.api, bodies.api.createBody(check.bytes(file, "file")));
    const body = bodies.api.describeBody(addressOf(this));
    this.#port = new BodyPort(body, gender);
    this.family = body.family;
    this.vertexCount = body.heaviestJoints.length;
    this.faces = body.faces;
    this.jointNames = [...body.jointNames];
    this.parents = body.parents.slice();
    this.heaviestJoints = body.heaviestJoints;
    this.betaCount = body.betaCount;
    this.expressionCount = body.expressionCount;
  }

  /**
   * The hands of motions bound from now on that have none, which are otherwise flat. As in
   * `mean_hands.npy`, 30 × 3 axis-angle; for SOMA, 77 local 3×3 matrices.
   */
  setRelaxedHands(values: ArrayLike<number>): void {
    const address = addressOf(this);
    const length = this.#port.body.family === "soma" ? SOMA_JOINTS * 9 : FINGER_JOINTS * 3;
    bodies.api.relaxHands(address, check.numbers(values, "the relaxed hands", length));
    this.#bound = new WeakMap();
  }

  /** Changes what it names, and keeps the rest. A motion's own betas still win. */
  setShape(shape: T.BodyShape): void {
    addressOf(this);
    const { betas, expression, restJoints } = {
      ...this.#port.shape,
      ...known(shape, { betas: 1, expression: 1, restJoints: 1 }, "shape"),
    };
    if (restJoints !== undefined) check.choice(restJoints, "restJoints", REST_JOINTS);
    const checked = {
      betas: coefficients(betas, "betas"),
      expression: coefficients(expression, "expression"),
      restJoints,
    };
    if (checked.expression) this.#port.checkExpressions(checked.expression, 1);
    this.#port.shape = checked;
    this.#bound = new WeakMap();
  }

  /** The skeleton in its present shape, standing on the floor, for `retarget`. */
  target(): RetargetTarget {
    return standingTarget(this.#port, addressOf(this));
  }

  /** Its present shape, and where its pelvis then rests in the model's frame, from which `transl` counts. */
  restShape(): { betas: Float64Array; gender: T.Gender | undefined; pelvis: ArrayLike<number> } {
    const address = addressOf(this);
    this.#port.reshape(address, "model");
    const betas = Float64Array.from(this.#port.shape.betas ?? []).slice(0, this.betaCount);
    return { betas, gender: this.#port.gender, pelvis: bodies.api.restPelvis(address) };
  }

  /**
   * Puts a motion on this body: as it is if it was made for this family, and otherwise by
   * retargeting. It also takes the result of `retarget` onto `target()`.
   */
  bind(motion: Motion | Retargeted | Clip, options: T.BindOptions = {}): T.BodyMotion {
    return bindMotion(this.#port, addressOf(this), motion, options);
  }

  /**
   * A motion from frames × joints row-major 3×3 `rotations` and frames × 3 `rootPositions`. The
   * joints are all of the body's, or Kimodo's 22 (SMPL family) or 30 (SOMA).
   */
  bindRotations(
    rotations: ArrayLike<number>,
    rootPositions: ArrayLike<number>,
    options: T.RotationOptions = {},
  ): T.BodyMotion {
    const address = addressOf(this);
    const {
      global,
      keepHandsAndFace,
      fps = KIMODO_FPS,
    } = known(options, { ...HANDS_AND_FACE, global: 1, keepHandsAndFace: 1, fps: 1 });
    check.rows(rotations, "rotations", 9);
    check.integer(check.rows(rootPositions, "rootPositions", 3), "the number of rootPositions", 1);
    check.positive(fps, "fps");
    const clip = bodies.api.clipFromMatrices(address, rotations, !!global, rootPositions, fps);
    const { hands, jaw, eyes, expressions } = options;
    const bodyOnly = this.#port.body.family === "smplx" && !keepHandsAndFace;
    const binding = { hands, jaw, eyes, expressions, bodyOnly };
    return bindClip(this.#port, address, clip, { restJoints: "kimodo", warnings: [] }, binding);
  }

  /**
   * One frame's vertices. A motion that is not yet bound is bound on first use, and that is
   * remembered until `setShape`.
   */
  pose(
    motion: T.BodyMotion | Motion,
    frame: number,
    out?: Float32Array,
    jointsOut?: Float32Array,
    normalsOut?: Float32Array,
  ): Float32Array {
    const address = addressOf(this);
    const bound = this.#resolve(motion);
    check.integer(frame, "frame", 0, this.#port.checkMotion(bound) - 1);
    const { vertices, joints } = this.#port.views(address).frames[0];
    const { length } = vertices;
    if (jointsOut !== undefined) check.output(jointsOut, joints.length, undefined, "jointsOut");
    if (normalsOut !== undefined) check.output(normalsOut, length, undefined, "normalsOut");
    const result = check.output(out, length, vertices);
    this.#port.pose(address, bound, frame, 1, normalsOut !== undefined);
    const views = this.#port.views(address);
    result.set(views.frames[0].vertices);
    jointsOut?.set(views.frames[0].joints);
    normalsOut?.set(views.normals);
    return result;
  }

  /** frames × vertices × 3. Each frame costs less than it does alone. */
  poseFrames(motion: T.BodyMotion | Motion, options: T.FramesOptions = {}): Float32Array {
    const address = addressOf(this);
    const bound = this.#resolve(motion);
    const frames = this.#port.checkMotion(bound);
    const {
      start = 0,
      end = frames,
      out,
      jointsOut,
    } = known(options, { start: 1, end: 1, out: 1, jointsOut: 1 });
    check.integer(end, "end", check.integer(start, "start", 0, frames - 1) + 1, frames);
    const { vertices, joints } = this.#port.views(address).frames[0];
    const [length, jointLength] = [vertices.length, joints.length];
    if (jointsOut !== undefined) {
      check.output(jointsOut, (end - start) * jointLength, undefined, "jointsOut");
    }
    const result = check.output(out ?? allocate(end - start, length), (end - start) * length);
    for (let done = 0; done < end - start;) {
      const count = this.#port.pose(address, bound, start + done, end - start - done);
      for (const posed of this.#port.views(address).frames.slice(0, count)) {
        result.set(posed.vertices, done * length);
        jointsOut?.set(posed.joints, done * jointLength);
        done++;
      }
    }
    return result;
  }

  #resolve(motion: T.BodyMotion | Motion): T.BodyMotion {
    const given = check.object(motion, "motion");
    if (!("clip" in given)) return given;
    const bound = this.#bound.get(given) ?? this.bind(given);
    this.#bound.set(given, bound);
    return bound;
  }
}

function allocate(frames: number, length: number): Float32Array {
  try {
    return new Float32Array(frames * length);
  } catch (cause) {
    const message = `there is no room for the vertices of ${frames} frames. Pose them in parts, with start and end.`;
    throw new MarrowError("out-of-memory", message, { cause });
  }
}
