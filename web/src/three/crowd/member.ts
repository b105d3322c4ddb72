import type { Object3D } from "three";

import * as check from "../../core/checks.js";
import type { Host } from "../../play/host.js";
import { Layer } from "../../play/layer.js";
import type { LayerOptions } from "../../play/options.js";
import type { Playable } from "../fit-clip.js";

let reset: (member: Member, removed: boolean) => void;

/** Clears what a member plays, as it leaves or joins its crowd. */
export function resetMember(member: Member, removed: boolean): void {
  reset(member, removed);
}

/** One of a crowd. It is its own base layer. */
export class Member extends Layer<Playable> {
  readonly #host: Host<Playable, Object3D>;
  #added: Layer<Playable>[] | undefined;
  #removed = false;

  static {
    reset = (member, removed) => {
      for (const layer of member.#added?.splice(0) ?? []) layer.remove();
      member.stop();
      Object.assign(member, { weight: 1, paused: false }).#removed = removed;
    };
  }

  /** Members come from a `Crowd`. `index` is their place in its `members`, and a ray's `instanceId`. */
  constructor(
    host: Host<Playable, Object3D>,
    readonly index: number,
  ) {
    super(host, index);
    this.#host = host;
  }

  /** It is neither played nor drawn, and its place waits for the crowd's next `add`. */
  get removed(): boolean {
    return this.#removed;
  }

  /** A layer over all its earlier ones. */
  addLayer(options: LayerOptions<Object3D | string> = {}): Layer<Playable> {
    const layer = new Layer(this.#host, this.index, check.object(options, "options"));
    (this.#added ??= []).push(layer);
    return layer;
  }
}
