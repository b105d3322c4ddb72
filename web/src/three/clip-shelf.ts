import type { AnimationClip, Object3D } from "three";

import { addressOf, type Handle } from "../core/handle.js";
import type { Clip } from "../core/types.js";
import { type Binding, bindJoints, bindTracks, isAnimationClip } from "./bind-clip.js";
import { indexOfEach } from "./hierarchy.js";
import { play } from "./native.js";
import type { NodeNames } from "./node-names.js";

type Shelved = Pick<Binding, "duration" | "holdsDifferences" | "warnings"> & { id: number };

/** The clips that a player or a crowd has copied into wasm, each on first use. */
export class ClipShelf {
  readonly #shelved = new WeakMap<object, Shelved>();

  /** Clips bind to any of `names`, and drive those that are among `posed`. */
  constructor(
    readonly owner: Handle,
    private readonly names: NodeNames,
    private readonly posed: Object3D[],
  ) {}

  take(clip: Clip | AnimationClip): Shelved {
    const known = this.#shelved.get(clip);
    if (known) return known;
    const binding = isAnimationClip(clip)
      ? bindTracks(clip, this.names)
      : bindJoints(clip, this.names);
    const { duration, holdsDifferences, warnings } = binding;
    const source = binding.source(indexOfEach(this.posed));
    const id = play.api.addClip(addressOf(this.owner), source, duration, holdsDifferences);
    const shelved = { id, duration, holdsDifferences, warnings };
    this.#shelved.set(clip, shelved);
    return shelved;
  }

  forget(clip: Clip | AnimationClip): void {
    const address = addressOf(this.owner);
    const known = this.#shelved.get(clip);
    if (known) play.api.removeClip(address, known.id);
    this.#shelved.delete(clip);
  }
}
