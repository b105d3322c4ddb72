import * as check from "../core/checks.js";
import type { Warning } from "../core/error.js";
import { addressOf, Handle } from "../core/handle.js";
import { known } from "../core/options.js";
import { type BoundClip, ClipLibrary } from "./clip-library.js";
import { Layer, type PlayOptions } from "./layer.js";
import { lastingView, play, type RawNodes, type RawPalette, stepNumbers } from "./native.js";

export interface LayerOptions<Bone = string> {
  /**
   * The bones that the layer moves, each with all below it: a list, or a weight for each name. A
   * lower bone's weight replaces a higher one's. Everything by default.
   */
  mask?: Bone[] | Record<string, number> | undefined;
  /** Add how each frame differs from the clip's first, instead of replacing the pose. */
  additive?: boolean | undefined;
  weight?: number | undefined;
}

/** How an engine's own clips and bones map onto the animator's nodes. */
export interface Adapter<C, Bone> {
  nodes: RawNodes;
  palette: RawPalette;
  bind: (clip: C) => BoundClip;
  /** Or -1. */
  nodeOf: (bone: Bone | string) => number;
}

/** One character's layers on the wasm animator: all that `Animator` and `Player` share. */
export abstract class LayerStack<C extends object, Bone> extends Handle {
  /** The lowest layer, which `play` uses. */
  readonly base: Layer<C>;
  /** The last update's turn, in radians about +Y. */
  turn = 0;
  /** Whether updates move the character by `travel` and `turn`. Clear it to apply them yourself. */
  movesRoot = true;

  readonly #library: ClipLibrary<C>;
  readonly #parents: Int32Array;
  readonly #nodeOf: Adapter<C, Bone>["nodeOf"];
  /** Rows of rotations, translations and scales, four floats a node. */
  protected readonly localPose = lastingView(() => play.api.poseView(addressOf(this)));

  protected constructor({ nodes, palette, bind, nodeOf }: Adapter<C, Bone>) {
    super(play.api, play.api.createAnimator(nodes, palette, 1));
    this.#library = new ClipLibrary(this, bind);
    this.#parents = nodes.parents;
    this.#nodeOf = nodeOf;
    this.base = this.addLayer();
  }

  /** Plays a clip on the base layer, and returns what of it could not be used. */
  play(clip: C, options?: PlayOptions): Warning[] {
    return this.base.play(clip, options);
  }

  /** A layer over all the earlier ones. */
  addLayer(options: LayerOptions<Bone | string> = {}): Layer<C> {
    const {
      mask,
      additive = false,
      weight = 1,
    } = known(options, { mask: 1, additive: 1, weight: 1 });
    check.within(weight, "weight", 0, 1);
    const weights = mask === undefined ? undefined : this.#maskWeights(mask);
    return Object.assign(new Layer(this.#library, weights, additive), { weight });
  }

  /** Stops a clip and frees the copy that was made when it was first played. */
  forget(clip: C): void {
    this.#library.forget(clip);
  }

  /** Advances every layer. The root motion is then in `stepNumbers`. */
  protected advance(seconds: number, movesPlacement: boolean): void {
    const address = addressOf(this);
    stepNumbers()[0] = check.finite(seconds, "seconds");
    play.api.update(address, movesPlacement);
    this.turn = stepNumbers()[3];
  }

  #maskWeights(mask: NonNullable<LayerOptions<Bone | string>["mask"]>): Float32Array {
    const entries: [Bone | string, number][] = Array.isArray(mask)
      ? Array.from(mask, (bone) => [bone, 1])
      : Object.entries(check.object(mask, "mask"));
    const given = new Map<number, number>();
    for (const [bone, weight] of entries) {
      const node = this.#nodeOf(bone);
      if (node < 0) check.refuse("each bone of a mask", "in the character", bone);
      given.set(node, check.within(weight, "a mask's weight", 0, 1));
    }
    const weights = new Float32Array(this.#parents.length);
    this.#parents.forEach(
      (parent, node) => (weights[node] = given.get(node) ?? weights[parent] ?? 0),
    );
    return weights;
  }
}
