import { type Object3D, Quaternion, Vector3 } from "three";

import { addressOf } from "../core/handle.js";
import { known } from "../core/options.js";
import type { PreparedClip } from "../play/armature.js";
import type { Point } from "../play/ik.js";
import { LayerStack } from "../play/layer-stack.js";
import type { LayerOptions as StackLayerOptions } from "../play/options.js";
import { type BoundToNodes, NodeAdapter } from "./adapter.js";
import { anchorOf, DirectBones } from "./direct-bones.js";
import type { Playable } from "./fit-clip.js";
import { animatableNodes } from "./hierarchy.js";
import { NodeWriter } from "./node-writer.js";
import { PropertyWriter } from "./properties.js";

export type LayerOptions = StackLayerOptions<string | Object3D>;

export interface PlayerOptions {
  /**
   * Give the skeletons their matrices straight from wasm, so that three.js need not walk the bones.
   * A bone's `matrixWorld` still follows, but its position, quaternion and scale do not.
   */
  direct?: boolean | undefined;
}

/**
 * Plays clips on the nodes from `root` down. What no clip drives returns to how it stood when the
 * player was made.
 */
export class Player extends LayerStack<Playable, Object3D> {
  /** The last update's root motion, in the space of the root's parent. */
  readonly travel = new Vector3();

  readonly #nodes: NodeWriter;
  readonly #properties: PropertyWriter;
  readonly #direct: DirectBones | undefined;
  /** The bones hang from this, which the app may move as it does the root. */
  readonly #anchor: Object3D;
  readonly #anchorIndex: number;
  readonly #nodeCount: number;
  readonly #untilt: Quaternion;
  readonly #rotation = new Quaternion();
  readonly #turned = new Float64Array(4);
  readonly #step = new Float64Array(3);

  constructor(
    readonly root: Object3D,
    options: PlayerOptions = {},
  ) {
    const nodes = animatableNodes(root);
    const adapter = new NodeAdapter(nodes, nodes, "player");
    const anchor = anchorOf(nodes);
    const { direct: isDirect } = known(options, { direct: 1 });
    const direct = isDirect ? new DirectBones(nodes, adapter.index, anchor) : undefined;
    super(adapter, direct?.palette ?? { nodes: [], bindInverses: [] });

    this.#nodes = new NodeWriter(
      nodes,
      [...nodes.keys()].filter((i) => !direct?.nodes.has(nodes[i])),
    );
    this.#properties = new PropertyWriter(nodes);
    this.#direct = direct;
    this.#anchor = anchor;
    this.#anchorIndex = nodes.indexOf(anchor);
    this.#nodeCount = nodes.length;
    this.#untilt = new Quaternion().fromArray(adapter.nodes.restRotations!).normalize().invert();
    const { rest, rowLength } = this.views();
    root.quaternion.toArray(rest, 0);
    root.position.toArray(rest, rowLength * 4);
    root.scale.toArray(rest, rowLength * 8);
    adapter.atRest = (run) => this.#atRest(run);
    direct?.attach(
      () => this.views(),
      () => this.engine.api.takeMatrices(addressOf(this), this.#anchorIndex),
    );
  }

  /** Advances every layer, solves IK, writes what is driven, and then sends the events. */
  update(seconds: number): void {
    const hasEvents = this.advance(seconds, false);
    this.#takeRootMotion();
    if (this.hasIk) this.#standInWorld();
    const views = this.views();
    this.#nodes.write(views, this.#nodeCount);
    this.#properties.write(views);
    this.#direct?.invalidate();
    if (hasEvents) this.host.afterUpdate();
  }

  protected override onFirstUse({ facts }: PreparedClip<Playable>): void {
    this.#properties.add((facts as BoundToNodes).properties, this.newViews());
  }

  protected override onDispose(): void {
    this.#direct?.restore();
    this.#nodes.restore(this.views());
    this.#nodes.release();
    this.#properties.restore();
  }

  protected override readTarget(target: Point | Object3D, out: Float64Array): void {
    if (!("isObject3D" in target)) return super.readTarget(target, out);
    target.updateWorldMatrix(true, false);
    for (let i = 0; i < 3; i++) out[i] = target.matrixWorld.elements[12 + i];
  }

  /** Bones with no skin show where they rest only by how they stand. */
  #atRest<T>(run: () => T): T {
    const { position, quaternion, scale } = this.root;
    const place = [position.clone(), quaternion.clone(), scale.clone()] as const;
    this.#nodes.restore(this.views());
    try {
      return run();
    } finally {
      this.#nodes.write(this.views(), this.#nodeCount);
      position.copy(place[0]);
      if (!quaternion.equals(place[1])) quaternion.copy(place[1]);
      scale.copy(place[2]);
    }
  }

  #takeRootMotion(): void {
    const { root, travel } = this;
    const { stride } = this.engine.exchange();
    const size = Math.abs(root.scale.y);
    travel.x = stride[0] * size;
    travel.y = 0;
    travel.z = stride[1] * size;
    if (stride[0] === 0 && stride[1] === 0 && stride[2] === 0) return;
    travel.applyQuaternion(this.#rotation.multiplyQuaternions(root.quaternion, this.#untilt));
    if (!this.movesRoot) return;
    root.position.add(travel);
    if (stride[2] === 0) return;
    const { x, y, z, w } = root.quaternion;
    const length = Math.sqrt(x * x + y * y + z * z + w * w);
    const sin = Math.sin(stride[2] / 2) / length;
    const cos = Math.cos(stride[2] / 2) / length;
    const turned = this.#turned;
    turned[0] = cos * x + sin * z;
    turned[1] = cos * y + sin * w;
    turned[2] = cos * z - sin * x;
    turned[3] = cos * w - sin * y;
    this.#nodes.turn(0, turned);
  }

  #standInWorld(): void {
    const { root, travel } = this;
    const step = this.#step;
    this.#nodes.write(this.views(), this.#anchorIndex);
    this.#anchor.updateWorldMatrix(true, false);
    const above = root.parent?.matrixWorld.elements;
    step[0] = above ? above[0] * travel.x + above[8] * travel.z : travel.x;
    step[2] = above ? above[2] * travel.x + above[10] * travel.z : travel.z;
    for (let i = 0; i < 3; i++) this.views().floor[i] = root.matrixWorld.elements[12 + i];
    this.findRise(step);
    root.position.y += above ? step[1] / (above[5] || 1) : step[1];

    const { floor, placement } = this.views();
    const { elements } = this.#anchor.matrixWorld;
    for (let i = 0; i < 16; i++) placement[i] = elements[i];
    placement[13] += step[1];
    floor[1] += step[1];
    this.solveIk(this.#anchorIndex);
  }
}
