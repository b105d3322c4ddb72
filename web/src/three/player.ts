import { type AnimationClip, type Object3D, Quaternion, Vector3 } from "three";

import * as check from "../core/checks.js";
import type { Warning } from "../core/error.js";
import { addressOf, Handle } from "../core/handle.js";
import { known } from "../core/options.js";
import type { Clip } from "../core/types.js";
import { ClipShelf } from "./clip-shelf.js";
import { animatableNodes, indexOfEach, rawHierarchy } from "./hierarchy.js";
import { Layer, type PlayOptions } from "./layer.js";
import { CHANNELS, lastingView, play, stepNumbers } from "./native.js";
import { NodeNames } from "./node-names.js";

export interface LayerOptions {
  /**
   * The bones that the layer moves, each with all below it: a list, or a weight for each name. A
   * lower bone's weight replaces a higher one's. Everything by default.
   */
  mask?: (string | Object3D)[] | Record<string, number> | undefined;
  /** Add how each frame differs from the clip's first, instead of replacing the pose. */
  additive?: boolean | undefined;
  weight?: number | undefined;
}

function maskWeights(mask: NonNullable<LayerOptions["mask"]>, names: NodeNames): Float32Array {
  const entries: [string | Object3D, number][] = Array.isArray(mask)
    ? Array.from(mask, (bone) => [bone, 1])
    : Object.entries(check.object(mask, "mask"));
  const index = indexOfEach(names.nodes);
  const given = new Map<Object3D | undefined, number>();
  for (const [bone, weight] of entries) {
    const node = typeof bone === "string" ? names.first(bone) : bone;
    if (!index.has(node)) check.refuse("each bone of a mask", "in the character", bone);
    given.set(node, check.within(weight, "a mask's weight", 0, 1));
  }
  const weights = new Float32Array(names.nodes.length);
  names.nodes.forEach((node, i) => {
    weights[i] = given.get(node) ?? weights[index.get(node.parent) ?? -1] ?? 0;
  });
  return weights;
}

/** Plays clips on the nodes from `root` down. How they stand when it is made is their rest pose. */
export class Player extends Handle {
  /** The lowest layer, which `play` uses. */
  readonly base: Layer;
  /** The last update's root motion, in the space of the root's parent. */
  readonly travel = new Vector3();
  /** The last update's turn, in radians about the +Y of the root's parent. */
  turn = 0;
  /** Whether updates give `travel` and `turn` to the root. Clear it to apply them yourself. */
  movesRoot = true;

  readonly #names: NodeNames;
  readonly #shelf: ClipShelf;
  readonly #unturn: Quaternion;
  readonly #restScale: number;
  readonly #rotation = new Quaternion();
  readonly #pose = lastingView(() => play.api.playerPose(addressOf(this)));
  readonly #changes = lastingView(() => play.api.playerChanges(addressOf(this)));

  constructor(readonly root: Object3D) {
    const nodes = animatableNodes(root);
    super(play.api, play.api.createPlayer(rawHierarchy(nodes)));
    this.#names = new NodeNames(nodes);
    this.#shelf = new ClipShelf(this, this.#names, nodes);
    this.#unturn = root.quaternion.clone().invert();
    this.#restScale = root.scale.y;
    this.base = this.addLayer();
  }

  /** Plays a clip on the base layer, and returns what of it could not be used. */
  play(clip: Clip | AnimationClip, options?: PlayOptions): Warning[] {
    return this.base.play(clip, options);
  }

  /** A layer over all the earlier ones. */
  addLayer(options: LayerOptions = {}): Layer {
    const {
      mask,
      additive = false,
      weight = 1,
    } = known(options, { mask: 1, additive: 1, weight: 1 });
    check.within(weight, "weight", 0, 1);
    const weights = mask === undefined ? undefined : maskWeights(mask, this.#names);
    const index = play.api.addLayer(addressOf(this), weights, additive);
    return Object.assign(new Layer(this.#shelf, index, additive), { weight });
  }

  /** Stops a clip and frees the copy that was made when it was first played. */
  forget(clip: Clip | AnimationClip): void {
    this.#shelf.forget(clip);
  }

  /** Advances every layer, and writes the local transforms that the clips drive. */
  update(seconds: number): void {
    const address = addressOf(this);
    stepNumbers()[0] = check.finite(seconds, "seconds");
    play.api.updatePlayer(address);
    this.#takeRootMotion();
    this.#writeNodes();
  }

  #writeNodes(): void {
    const { nodes } = this.#names;
    const pose = this.#pose();
    const changes = this.#changes();
    const row = changes.length / CHANNELS.length;
    for (let i = 0; i < nodes.length; i++) {
      if (changes[i]) nodes[i].quaternion.fromArray(pose, i * 4);
      if (changes[row + i]) nodes[i].position.fromArray(pose, (row + i) * 4);
      if (changes[2 * row + i]) nodes[i].scale.fromArray(pose, (2 * row + i) * 4);
    }
  }

  #takeRootMotion(): void {
    const { root, travel } = this;
    const step = stepNumbers();
    const growth = this.#restScale === 0 ? 1 : root.scale.y / this.#restScale;
    travel.x = step[1] * growth;
    travel.y = 0;
    travel.z = step[2] * growth;
    this.turn = step[3];
    if (step[1] === 0 && step[2] === 0 && step[3] === 0) return;
    travel.applyQuaternion(this.#rotation.multiplyQuaternions(root.quaternion, this.#unturn));
    if (!this.movesRoot) return;
    root.position.add(travel);
    if (step[3] === 0) return;
    this.#rotation.set(0, Math.sin(step[3] / 2), 0, Math.cos(step[3] / 2));
    root.quaternion.copy(this.#rotation.multiply(root.quaternion).normalize());
  }
}
