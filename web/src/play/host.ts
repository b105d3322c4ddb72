import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import { addressOf, type Handle } from "../core/handle.js";
import { suggestion } from "../core/options.js";
import type { Armature, PreparedClip, RoleSource } from "./armature.js";
import { type ClipBinder, ClipLibrary } from "./clip-library.js";
import type { Engine } from "./engine.js";
import type { RawEvent, RawNodes } from "./native.js";
import type { LayerOptions } from "./options.js";

/** How an engine's own clips and bones map onto an armature's nodes. */
export interface Adapter<C, Bone> extends ClipBinder<C> {
  engine: Engine;
  nodes: RawNodes;
  /** What else a copy must have in common with another, to share its prepared clips. */
  identity: string;
  /** Or -1. */
  nodeOf(bone: Bone | string): number;
  roleSource(): RoleSource;
  /** The caller's units in one of the armature's. */
  unit?(): number;
}

/** What each type of event tells, besides its `type` and `layer`. */
interface EventFacts<C> {
  /** A clip has reached its end. */
  finished: { clip: C };
  /** A clip has started another pass. */
  loop: { clip: C };
  marker: { clip: C; name: string };
  /** A foot has come down. */
  footstep: { clip: C; foot: "left" | "right" };
  /** A state machine has changed its state. */
  state: { from: string; to: string };
}
export type EventType = keyof EventFacts<unknown>;
export type PlayEvent<C, L, T extends EventType> = EventFacts<C>[T] & { type: T; layer: L };

const EVENT_TYPES: EventType[] = ["finished", "loop", "marker", "footstep", "state"];

/** A layer, as its host sees it. */
export interface HostedLayer {
  /** What the caller knows it as. */
  readonly facade: unknown;
  onReturned(action: number): void;
  onForgotten(clip: PreparedClip<unknown>): void;
  onEnded(): void;
}

/** What the layers of one character or crowd have in common: clips, roles and listeners. */
export class Host<C extends object, Bone = never> {
  readonly clips: ClipLibrary<C>;
  readonly layers = new Map<number, HostedLayer>();
  /** State machines, which run before each update. */
  readonly machines: { step(): void }[] = [];
  updates = 0;
  #lastId = 0;
  readonly #listeners = new Map<EventType, Set<(event: never) => void>>();

  constructor(
    readonly owner: Handle,
    readonly armature: Armature,
    readonly adapter: Adapter<C, Bone>,
    onFirstUse: (clip: PreparedClip<C>) => void = () => {},
  ) {
    this.clips = new ClipLibrary(armature, adapter, onFirstUse);
  }

  /** For a layer or an action. */
  nextId(): number {
    return ++this.#lastId;
  }

  /** Each role's node, or why there are none. */
  roles(): Map<string, number> | MarrowError {
    addressOf(this.owner);
    return this.armature.roles(() => this.adapter.roleSource());
  }

  needRoles(): void {
    const roles = this.roles();
    if (roles instanceof MarrowError) throw roles;
  }

  /** A weight for each node. */
  maskOf(mask: NonNullable<LayerOptions<Bone | string>["mask"]>): Float32Array {
    const entries: [Bone | string, number][] = Array.isArray(mask)
      ? Array.from(mask, (bone) => [bone, 1])
      : Object.entries(check.object(mask, "mask"));
    const given = new Map(
      entries.map(([bone, weight]) => [
        this.#nodeOf(bone),
        check.within(weight, "a mask's weight", 0, 1),
      ]),
    );
    const { parents } = this.adapter.nodes;
    const weights = new Float32Array(parents.length);
    parents.forEach((parent, node) => (weights[node] = given.get(node) ?? weights[parent] ?? 0));
    return weights;
  }

  forget(clip: C): void {
    const address = addressOf(this.owner);
    const prepared = this.clips.take(clip);
    if (!prepared) return;
    this.adapter.engine.api.forget(address, addressOf(prepared));
    for (const layer of this.layers.values()) layer.onForgotten(prepared);
    prepared.release();
  }

  on(type: EventType, listener: (event: never) => void): () => void {
    check.choice(type, "the event", EVENT_TYPES);
    if (typeof listener !== "function") check.refuse("listener", "a function", listener);
    if (type === "footstep") this.needRoles();
    this.#listeners.set(type, new Set(this.#listeners.get(type)).add(listener));
    this.#listen();
    return () => this.off(type, listener);
  }

  off(type: EventType, listener: (event: never) => void): void {
    const listeners = this.#listeners.get(type);
    if (!listeners?.delete(listener) || listeners.size > 0) return;
    this.#listeners.delete(type);
    this.#listen();
  }

  emit(event: { type: EventType; layer: unknown } & Record<string, unknown>): void {
    for (const listener of this.#listeners.get(event.type) ?? []) listener(event as never);
  }

  beforeUpdate(): void {
    // From the last, since a listener may stop one.
    for (let i = this.machines.length - 1; i >= 0; i--) this.machines[i]?.step();
    this.updates++;
  }

  /** Sends the events of an update. Layers hear first, so that listeners find them up to date. */
  afterUpdate(): void {
    const events = this.adapter.engine.api.takeEvents(addressOf(this.owner));
    for (const { type, layer, index } of events) {
      if (type === "returned") this.layers.get(layer)?.onReturned(index);
    }
    for (const event of events) this.#send(event);
  }

  dispose(): void {
    this.#listeners.clear();
    this.machines.length = 0;
    for (const layer of this.layers.values()) layer.onEnded();
    this.layers.clear();
    this.clips.clear();
    this.armature.release();
  }

  #listen(): void {
    const types = [...this.#listeners.keys()].filter((type) => type !== "state");
    this.adapter.engine.api.listen(addressOf(this.owner), types);
  }

  #send({ type, index, clip: id, layer }: RawEvent): void {
    const prepared = this.clips.withId(id);
    if (type === "returned" || !prepared) return;
    this.emit({
      type,
      layer: this.layers.get(layer)?.facade,
      clip: prepared.clip,
      ...(type === "marker" && { name: prepared.facts.markers[index].name }),
      ...(type === "footstep" && { foot: index === 0 ? "left" : "right" }),
    });
  }

  #nodeOf(bone: Bone | string): number {
    const named = this.adapter.nodeOf(bone);
    if (named >= 0) return named;
    const roles = this.roles();
    const node = roles instanceof Map ? (roles.get(bone as string) ?? -1) : -1;
    if (node >= 0) return node;
    const names = [...this.adapter.nodes.jointNames, ...(roles instanceof Map ? roles.keys() : [])];
    const hint = typeof bone === "string" ? suggestion(bone, names) : "";
    throw new MarrowError(
      "bad-argument",
      `a mask has ${check.describe(bone)}, which is no bone or role of the character.` +
        (hint.endsWith("?") && !hint.includes(` ${String(bone)}?`) ? hint : ""),
    );
  }
}
