// A layer whose pose is rewritten from outside. Only `LivePose` loads this.
import { addressOf } from "../core/handle.js";
import { CHANNEL } from "../core/raw-types.js";
import { PreparedClip } from "./armature.js";
import type { Host } from "./host.js";
import { Layer } from "./layer.js";
import type { PoseViews } from "./native.js";
import type { LayerOptions } from "./options.js";

/** A node's rotation or translation. */
export interface PoseTrack {
  node: number;
  channel: number;
}

/** It plays a clip of single keys, and writes straight into that clip's prepared copy. */
export class PoseLayer<C extends object> {
  readonly layer: Layer<C>;
  readonly #host: Host<C, unknown>;
  readonly #clip = { name: "live pose" } as C;
  readonly #prepared: PreparedClip<C>;
  /** For each track given: its place among those that are played, or -1. */
  readonly #places: Int32Array;
  readonly #slots: Int32Array;
  #views: PoseViews | undefined;

  constructor(host: Host<C, unknown>, given: PoseTrack[], options: LayerOptions<unknown>) {
    const { armature, adapter } = host;
    // Node 0 is the character itself, which is the app's to place.
    const played = given.filter(({ node }) => node > 0);
    const tracks = played.map((track) => ({
      ...{ ...track, name: "", stepped: false, times: Float32Array.of(0) },
      values: new Float32Array(track.channel === CHANNEL.rotation ? [0, 0, 0, 1] : [0, 0, 0]),
    }));
    this.layer = new Layer(host, 0, options);
    const bound = {
      source: { tracks },
      duration: 0,
      holdsDifferences: false,
      markers: [],
      warnings: [],
    };
    this.#host = host;
    this.#prepared = new PreparedClip(armature, this.#clip, bound, adapter.signature(this.#clip));
    this.#prepared.users++;
    armature.clips.set(this.#clip, this.#prepared);
    this.layer.play(this.#clip);
    const { driven, rowLength } = this.#newViews();
    driven.fill(0);
    this.#places = Int32Array.from(given, (track) => played.indexOf(track));
    this.#slots = Int32Array.from(given, ({ node, channel }) => channel * rowLength + node);
  }

  /** Four values and a weight for each track. It allocates nothing. */
  write(values: Float32Array, weights: Float32Array): void {
    addressOf(this.#host.owner);
    const { pose, driven } = this.#views?.pose.length ? this.#views : this.#newViews();
    for (let i = 0; i < weights.length; i++) {
      const place = this.#places[i];
      if (place < 0) continue;
      for (let k = 0; k < 4; k++) pose[place * 4 + k] = values[i * 4 + k];
      driven[this.#slots[i]] = weights[i];
    }
  }

  dispose(): void {
    // A player that has been disposed of has no layers.
    if (this.#host.layers.size > 0) {
      this.layer.remove();
      this.#host.forget(this.#clip);
    }
    this.#prepared.release();
  }

  #newViews(): PoseViews {
    return (this.#views = this.#host.adapter.engine.api.poseViews(addressOf(this.#prepared)));
  }
}
