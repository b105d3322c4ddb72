import { toRawCharacter } from "../core/checked.js";
import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import { addressOf, Handle } from "../core/handle.js";
import type { Character, ClipSource, Pose } from "../core/model.js";
import { SkinPort } from "../core/skin-port.js";
import { adapterFor, type Animated } from "./adapter.js";
import { LayerStack } from "./layer-stack.js";
import { lastingView, play, stepNumbers } from "./native.js";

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
  readonly #placement = lastingView(() => play.api.placementsView(addressOf(this)));
  readonly #palette = lastingView(() => play.api.paletteView(addressOf(this)));
  // Past the character's own node.
  readonly #worlds = lastingView(() => play.api.worldsView(addressOf(this)).subarray(16));

  constructor(character: Animated) {
    const adapter = adapterFor(character);
    super(adapter);
    this.boneNames = adapter.nodes.jointNames.slice(1);
    this.#subject = character;
    this.#morphCount = adapter.nodes.restWeights?.length ?? 0;
  }

  /** Advances every layer. */
  update(seconds: number): void {
    this.advance(seconds, Boolean(this.movesRoot));
    this.travel[0] = stepNumbers()[1];
    this.travel[2] = stepNumbers()[2];
    this.#hasMatrices = false;
  }

  /** Where the character stands, with the root motion that it has made: a column-major 4×4. */
  getPlacement(out?: Float64Array): Float64Array {
    addressOf(this);
    const result = check.output(out, 16);
    result.set(this.#placement());
    return result;
  }

  setPlacement(matrix: ArrayLike<number>): void {
    addressOf(this);
    check.numbers(matrix, "matrix", 16);
    for (let i = 0; i < 16; i++) check.finite(matrix[i], "each number of matrix");
    this.#placement().set(matrix);
    this.#hasMatrices = false;
  }

  /** Each bone's local transform, in the character's own units, and each morph's weight. */
  pose(out?: Pose): Pose {
    addressOf(this);
    const [slots, bones] = [this.localPose(), this.boneNames.length];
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
    const row = slots.length / 12;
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
    return copied(this.#palette(), out);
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
    return skin.port.skin(addressOf(skin), this.#palette(), out, normalsOut);
  }

  override dispose(): void {
    super.dispose();
    this.#skin?.dispose();
  }

  #updateMatrices(): void {
    const address = addressOf(this);
    if (!this.#hasMatrices) play.api.takePose(address);
    this.#hasMatrices = true;
  }

  #copyWeights(to: Float32Array): void {
    const slots = this.localPose();
    copySlots(slots, slots.length / 6 + 1 + this.boneNames.length, this.#morphCount, 1, to);
  }
}
