import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  DynamicDrawUsage,
  type Material,
  Mesh,
  MeshStandardMaterial,
  Sphere,
} from "three";

// Types only, so that this entry does not bring body.wasm with it.
import type { BodyModel } from "../body/body-model.js";
import type { BodyMotion } from "../body/types.js";
import * as check from "../core/checks.js";
import { known } from "../core/options.js";
import type { Motion } from "../tools/motion.js";

const BODY_CLAY = 0xd9c7b4;
// No flesh lies further than this from every joint's box.
const FLESH_METRES = 0.4;

export interface BodyMeshOptions {
  material?: Material | undefined;
  /** True by default. Otherwise the last frame holds. */
  loop?: boolean | undefined;
}

/** A mesh that plays a motion on a body model. The body stays the caller's, and may be shared. */
export class BodyMesh extends Mesh<BufferGeometry, Material> {
  /** Seconds. `update` moves it on. */
  time = 0;
  loop: boolean;
  /** joints × 3 of the frame that is showing, in the mesh's own space. */
  readonly joints: Float32Array;
  readonly motion: BodyMotion;
  readonly #body: BodyModel;
  readonly #positions: BufferAttribute;
  readonly #normals: BufferAttribute;
  readonly #box = new Box3();
  readonly #sphere = new Sphere();
  #frame = -1;

  constructor(body: BodyModel, motion: BodyMotion | Motion, options: BodyMeshOptions = {}) {
    const { material, loop = true } = known(options, { material: 1, loop: 1 });
    if (typeof body?.pose !== "function") check.refuse("body", "a BodyModel", body);
    const given = check.object(motion, "motion");
    super(
      new BufferGeometry(),
      material ?? new MeshStandardMaterial({ color: BODY_CLAY, roughness: 0.66 }),
    );
    const attribute = (): BufferAttribute =>
      new BufferAttribute(new Float32Array(body.vertexCount * 3), 3).setUsage(DynamicDrawUsage);
    this.#body = body;
    this.#positions = attribute();
    this.#normals = attribute();
    this.motion = "clip" in given ? body.bind(given) : given;
    check.positive(this.motion.frameTime, "motion.frameTime");
    this.loop = loop;
    this.joints = new Float32Array(body.parents.length * 3);
    this.geometry.setIndex(new BufferAttribute(body.faces, 1));
    this.geometry.setAttribute("position", this.#positions).setAttribute("normal", this.#normals);
    this.showFrame(0);
  }

  /** Seconds. */
  get duration(): number {
    return this.motion.frameCount * this.motion.frameTime;
  }

  /** The frame that is showing. */
  get frame(): number {
    return this.#frame;
  }

  /** Moves `time` on, and shows the nearest frame. That costs nothing if it is showing already. */
  update(deltaSeconds: number): void {
    const { frameCount, frameTime } = this.motion;
    const { duration } = this;
    const time = check.finite(this.time, "time") + check.finite(deltaSeconds, "deltaSeconds");
    this.time = this.loop
      ? time - Math.floor(time / duration) * duration
      : Math.min(Math.max(time, 0), duration);
    const nearest = Math.max(0, Math.round(this.time / frameTime));
    const frame = this.loop ? nearest % frameCount : Math.min(nearest, frameCount - 1);
    if (frame !== this.#frame) this.#pose(frame);
  }

  /** Poses a frame afresh, as is needed after the body's `setShape`, and moves `time` to it. */
  showFrame(frame: number): void {
    this.#pose(frame);
    this.time = frame * this.motion.frameTime;
  }

  /** Another mesh on the same body, motion and material, with vertices of its own. */
  override clone(recursive?: boolean): this {
    const twin = new BodyMesh(this.#body, this.motion, {
      loop: this.loop,
      material: this.material,
    });
    const { geometry } = twin;
    twin.copy(this, recursive).geometry = geometry;
    twin.update(this.time);
    return twin as this;
  }

  #pose(frame: number): void {
    const [positions, normals] = [this.#positions.array, this.#normals.array] as Float32Array[];
    this.#body.pose(this.motion, frame, positions, this.joints, normals);
    this.#frame = frame;
    this.#positions.needsUpdate = true;
    this.#normals.needsUpdate = true;
    // Culling needs a sphere on every frame; three.js measures the exact box only when asked.
    this.geometry.boundingBox = null;
    this.geometry.boundingSphere = this.#box
      .setFromArray(this.joints)
      .expandByScalar(FLESH_METRES)
      .getBoundingSphere(this.#sphere);
  }
}
