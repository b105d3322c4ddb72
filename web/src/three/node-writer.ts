import type { Object3D } from "three";

import type { CharacterViews } from "../play/native.js";
import { makeEager, makeLazy } from "./lazy-euler.js";

const UNTURNED = 0;
const LAZY = 1;
const EAGER = 2;

type QuaternionFields = Record<"_x" | "_y" | "_z" | "_w", number>;

/** Writes the slots of a pose that are driven, or have just stopped being, to three.js's nodes. */
export class NodeWriter {
  /** For each node's quaternion, position and scale. */
  readonly #wasDriven: Uint8Array;
  /** For each node's Euler angles: how they follow, and whether they are behind. */
  readonly #eulers: Uint8Array;
  readonly #stale: Uint8Array;

  /** `written` are the indices of those of `nodes` that are this writer's, ascending. */
  constructor(
    private readonly nodes: Object3D[],
    private readonly written: number[],
  ) {
    this.#wasDriven = new Uint8Array(nodes.length * 3);
    this.#eulers = new Uint8Array(nodes.length);
    this.#stale = new Uint8Array(nodes.length);
  }

  /** The nodes up to the index `last`. */
  write({ pose, driven, rowLength }: CharacterViews, last: number): void {
    const { nodes, written } = this;
    const was = this.#wasDriven;
    for (let k = 0; k < written.length && written[k] <= last; k++) {
      const i = written[k];
      const turns = driven[i] > 0 ? 1 : 0;
      const moves = driven[rowLength + i] > 0 ? 1 : 0;
      const scales = driven[2 * rowLength + i] > 0 ? 1 : 0;
      if (turns | was[3 * i]) this.turn(i, pose);
      if (moves | was[3 * i + 1]) nodes[i].position.fromArray(pose, (rowLength + i) * 4);
      if (scales | was[3 * i + 2]) nodes[i].scale.fromArray(pose, (2 * rowLength + i) * 4);
      was[3 * i] = turns;
      was[3 * i + 1] = moves;
      was[3 * i + 2] = scales;
    }
  }

  /** Puts back what it has written. */
  restore(views: CharacterViews): void {
    this.write(
      { ...views, pose: views.rest, driven: new Float32Array(views.driven.length) },
      Infinity,
    );
  }

  /** Leaves the nodes as three.js made them. */
  release(): void {
    this.nodes.forEach((node, i) => this.#eulers[i] === LAZY && makeEager(node));
  }

  /** Gives a node the quaternion that is at its own index. */
  turn(i: number, pose: Float32Array | Float64Array): void {
    const node = this.nodes[i];
    if (this.#eulers[i] === UNTURNED)
      this.#eulers[i] = makeLazy(node, this.#stale, i) ? LAZY : EAGER;
    if (this.#eulers[i] === EAGER) return void node.quaternion.fromArray(pose, i * 4);
    const fields = node.quaternion as unknown as QuaternionFields;
    fields._x = pose[i * 4];
    fields._y = pose[i * 4 + 1];
    fields._z = pose[i * 4 + 2];
    fields._w = pose[i * 4 + 3];
    this.#stale[i] = 1;
  }
}
