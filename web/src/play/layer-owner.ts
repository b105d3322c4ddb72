import * as check from "../core/checks.js";
import { addressOf, Handle } from "../core/handle.js";
import { Armature, type PreparedClip } from "./armature.js";
import type { Engine } from "./engine.js";
import { type Adapter, type EventType, Host, type PlayEvent } from "./host.js";
import type { Layer } from "./layer.js";

/** Makes an owner in wasm on a shared armature, which it lets go of if that fails. */
function onArmature(
  { engine, nodes, identity }: Pick<Adapter<unknown, unknown>, "engine" | "nodes" | "identity">,
  create: (armature: number) => number,
): [Armature, number] {
  const armature = Armature.take(engine.api, nodes, identity);
  try {
    return [armature, create(addressOf(armature))];
  } catch (error) {
    armature.release();
    throw error;
  }
}

/** What has layers in wasm: a character or a crowd. */
export abstract class LayerOwner<C extends object, Bone> extends Handle {
  /** Holds every pose and fade. Updates still follow a seek, and IK's targets. */
  paused = false;
  protected readonly engine: Engine;
  protected readonly host: Host<C, Bone>;
  #isDisposed = false;

  protected constructor(adapter: Adapter<C, Bone>, create: (armature: number) => number) {
    const [armature, address] = onArmature(adapter, create);
    super(adapter.engine.api, address);
    this.engine = adapter.engine;
    this.host = new Host(this, armature, adapter, (clip) => this.onFirstUse?.(clip));
  }

  /** Calls `listener` during each update, for each such event. Returns what takes it off again. */
  on<T extends EventType>(
    type: T,
    listener: (event: PlayEvent<C, Layer<C>, T>) => void,
  ): () => void {
    return this.host.on(type, listener);
  }

  off<T extends EventType>(type: T, listener: (event: PlayEvent<C, Layer<C>, T>) => void): void {
    this.host.off(type, listener);
  }

  /** Stops a clip and lets go of its prepared copy, so that an edited clip is read again. */
  forget(clip: C): void {
    this.host.forget(clip);
  }

  override dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.onDispose();
    this.host.dispose();
    super.dispose();
  }

  /** Runs the state machines, and puts the seconds to advance by into the exchange. */
  protected beginUpdate(seconds: number): void {
    check.finite(seconds, "seconds");
    if (!this.paused) this.host.beforeUpdate();
    this.engine.exchange().seconds[0] = this.paused ? 0 : seconds;
  }

  protected onFirstUse?(clip: PreparedClip<C>): void;
  /** Called once, while the wasm's memory is still there. */
  protected abstract onDispose(): void;
}
