import { toRawCharacter } from "../core/checked.js";
import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import { addressOf, Handle } from "../core/handle.js";
import type { Character, ClipSource, Pose } from "../core/model.js";
import { lastingView } from "../core/runtime.js";
import { SkinPort } from "../core/skin-port.js";
import { adapterFor, type Animated } from "./adapter.js";
import { LayerStack } from "./layer-stack.js";
import { play } from "./native.js";

class MorphedSkin extends Handle {
  readonly port: SkinPort;
  readonly weights = lastingView(() => play.api.morphWeightsView(addressOf(this)));

  constructor(character: Character) {
    const raw = toRawCharacter(character);
    super(play.api, play.api.createMorphedSkin(raw));
    this.port = new SkinPort(play.api, raw.mesh);
  }
}

/** The first `width` floats of each of `count` slots of four. `subarray` would allocate. */
function copySlots(
  from: Float32Array,
  slot: number,
  count: number,
  width: number,
  to: Float32Array,
): void {
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < width; k++) to[i * width + k] = from[(slot + i) * 4 + k];
  }
}

function copied(view: Float32Array, out: Float32Array | undefined): Float32Array {
  const result = check.output(out, view.length, view);
  result.set(view);
  return result;
}

/**
 * Plays clips on a character, for any renderer. It blends layers, takes out root motion, and gives
 * the pose, the bones' matrices or the skinned vertices. Matrices and vertices are in metres.
 */
export class Animator extends LayerStack<ClipSource, string> {
  readonly boneNames: readonly string[];
  /** The last update's root motion, as xyz seen from where the character stood. */
  readonly travel = new Float64Array(3);

  readonly #subject: Animated;
  readonly #morphCount: number;
  #skin: MorphedSkin | undefined;
  #hasMatrices = false;
  readonly #step = new Float64Array(3);
  // Past the character's own node.
  readonly #worlds = lastingView(() => this.views().worlds.subarray(16));

  constructor(character: Animated) {
    const adapter = adapterFor(character);
    super(adapter, adapter.palette);
    this.boneNames = adapter.nodes.jointNames.slice(1);
    this.#subject = character;
    this.#morphCount = adapter.nodes.restWeights?.length ?? 0;
  }

  /** Advances every layer, solves IK, and then sends the events. */
  update(seconds: number): void {
    const hasEvents = this.advance(seconds, Boolean(this.movesRoot));
    const { stride } = this.engine.exchange();
    this.travel[0] = stride[0];
    this.travel[2] = stride[1];
    this.#hasMatrices = false;
    if (this.hasIk) this.#standInWorld();
    if (hasEvents) this.host.afterUpdate();
  }

  /** Where the character stands, with the root motion that it has made: a column-major 4×4. */
  getPlacement(out?: Float64Array): Float64Array {
    addressOf(this);
    const result = check.output(out, 16);
    result.set(this.views().placement);
    return result;
  }

  setPlacement(matrix: ArrayLike<number>): void {
    addressOf(this);
    check.numbers(matrix, "matrix", 16);
    for (let i = 0; i < 16; i++) check.finite(matrix[i], "each number of matrix");
    this.views().placement.set(matrix);
    this.#hasMatrices = false;
  }

  /** Each bone's local transform, in the character's own units, and each morph's weight. */
  pose(out?: Pose): Pose {
    addressOf(this);
    const { pose: slots, rowLength: row } = this.views();
    const bones = this.boneNames.length;
    const pose = out === undefined ? ({} as Pose) : check.object(out, "out");
    pose.rotations = check.output(pose.rotations, bones * 4, slots, "out.rotations");
    pose.translations = check.output(pose.translations, bones * 3, slots, "out.translations");
    pose.scales = check.output(pose.scales, bones * 3, slots, "out.scales");
    pose.morphWeights = check.output(
      pose.morphWeights,
      this.#morphCount,
      slots,
      "out.morphWeights",
    );
    copySlots(slots, 1, bones, 4, pose.rotations);
    copySlots(slots, row + 1, bones, 3, pose.translations);
    copySlots(slots, 2 * row + 1, bones, 3, pose.scales);
    this.#copyWeights(pose.morphWeights);
    return pose;
  }

  /** Each bone's world matrix, column-major 4×4: what `Renderer.pose` and `Rig.skin` take. */
  worldMatrices(out?: Float32Array): Float32Array {
    this.#updateMatrices();
    return copied(this.#worlds(), out);
  }

  /** Each world matrix times its bone's bind inverse: the palette for skinning on a GPU. */
  skinningMatrices(out?: Float32Array): Float32Array {
    this.#updateMatrices();
    return copied(this.views().palette, out);
  }

  /** Every vertex, morphed and skinned. The mesh is copied and prepared on the first call. */
  vertices(out?: Float32Array, normalsOut?: Float32Array): Float32Array {
    this.#updateMatrices();
    if (!("mesh" in this.#subject))
      throw new MarrowError("bad-argument", "this character has no mesh.");
    const skin = (this.#skin ??= new MorphedSkin(this.#subject));
    if (this.#morphCount > 0) this.#copyWeights(skin.weights());
    // Asked for first, because making these views may grow memory and empty the palette's.
    skin.port.matrices(addressOf(skin));
    return skin.port.skin(addressOf(skin), this.views().palette, out, normalsOut);
  }

  protected override onDispose(): void {
    this.#skin?.dispose();
  }

  #standInWorld(): void {
    const { placement, floor } = this.views();
    const { travel } = this;
    for (let i = 0; i < 3; i++) {
      floor[i] = placement[12 + i];
      this.#step[i] = placement[i] * travel[0] + placement[8 + i] * travel[2];
    }
    this.findRise(this.#step);
    this.views().floor[1] = this.views().placement[13] += this.#step[1];
    this.solveIk(-1);
  }

  #updateMatrices(): void {
    const address = addressOf(this);
    if (!this.#hasMatrices) play.api.takeMatrices(address, -1);
    this.#hasMatrices = true;
  }

  #copyWeights(to: Float32Array): void {
    const { pose, rowLength } = this.views();
    copySlots(pose, 3 * rowLength, this.#morphCount, 1, to);
  }
}
