import { type Object3D, Quaternion, Vector3 } from "three";

import { addressOf } from "../core/handle.js";
import { type LayerOptions as StackLayerOptions, LayerStack } from "../play/layer-stack.js";
import { lastingView, play, stepNumbers } from "../play/native.js";
import { bindPlayable, type Playable } from "./bind-clip.js";
import { animatableNodes } from "./hierarchy.js";
import { PROPERTIES } from "./keyframes.js";
import { NodeNames } from "./node-names.js";
import { skeletonOfNodes } from "./skeleton.js";

export type LayerOptions = StackLayerOptions<string | Object3D>;

/**
 * Plays clips on the nodes from `root` down. What no clip drives returns to how it stood when the
 * player was made.
 */
export class Player extends LayerStack<Playable, Object3D> {
  /** The last update's root motion, in the space of the root's parent. */
  readonly travel = new Vector3();

  readonly #nodes: Object3D[];
  readonly #unturn: Quaternion;
  readonly #restScale: number;
  readonly #rotation = new Quaternion();
  readonly #changes = lastingView(() => play.api.changesView(addressOf(this)));

  constructor(readonly root: Object3D) {
    const nodes = animatableNodes(root);
    const names = new NodeNames(nodes);
    super({
      nodes: skeletonOfNodes(nodes),
      palette: { nodes: [], bindInverses: [] },
      bind: (clip) => bindPlayable(clip, names, nodes),
      nodeOf: (bone) => nodes.indexOf((typeof bone === "string" ? names.first(bone) : bone)!),
    });
    this.#nodes = nodes;
    this.#unturn = root.quaternion.clone().invert();
    this.#restScale = root.scale.y;
  }

  /** Advances every layer, and writes the local transforms that the clips drive. */
  update(seconds: number): void {
    this.advance(seconds, false);
    this.#takeRootMotion();
    this.#writeNodes();
  }

  #writeNodes(): void {
    const nodes = this.#nodes;
    const pose = this.localPose();
    const changes = this.#changes();
    const row = changes.length / PROPERTIES.length;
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
    if (step[1] === 0 && step[2] === 0 && step[3] === 0) return;
    travel.applyQuaternion(this.#rotation.multiplyQuaternions(root.quaternion, this.#unturn));
    if (!this.movesRoot) return;
    root.position.add(travel);
    if (step[3] === 0) return;
    this.#rotation.set(0, Math.sin(step[3] / 2), 0, Math.cos(step[3] / 2));
    root.quaternion.copy(this.#rotation.multiply(root.quaternion).normalize());
  }
}
