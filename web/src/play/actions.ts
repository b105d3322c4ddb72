import * as check from "../core/checks.js";
import { MarrowError, type Warning } from "../core/error.js";
import { addressOf } from "../core/handle.js";
import type { PreparedClip } from "./armature.js";
import { type ClipGroup, plans } from "./blend.js";
import type { Engine } from "./engine.js";
import type { Host, HostedLayer } from "./host.js";
import type { RawAction } from "./native.js";
import {
  type LayerOptions,
  LOOPS,
  type PlayOptions,
  rawTransition,
  ROOT_MOTIONS,
  type TransitionOptions,
} from "./options.js";

/** As the C++ `Sync`. */
const SYNCS = [undefined, true, false];

/** One start of a clip or a group. */
export interface Action<C> {
  id: number;
  source: C | ClipGroup<C>;
  clips: PreparedClip<C>[];
  loop: NonNullable<PlayOptions["loop"]>;
  rootMotion: NonNullable<PlayOptions["rootMotion"]>;
  warnings: Warning[];
  /** Of one that hands back when it ends. */
  once?: { promise: Promise<boolean>; settle(finished: boolean): void };
}

/** A layer in wasm, and what is known here of the actions on it. */
export class Actions<C extends object> implements HostedLayer {
  readonly id: number;
  readonly engine: Engine;
  current: Action<C> | undefined;
  /** What `current` will hand back to. */
  waiting: Action<C> | undefined;
  /** What is starting the actions, if not the app. */
  driver: { stop(): void } | undefined;
  readonly #additive: boolean;

  constructor(
    readonly host: Host<C, unknown>,
    readonly member: number,
    readonly facade: unknown,
    { mask, additive }: LayerOptions<unknown>,
  ) {
    this.id = host.nextId();
    this.engine = host.adapter.engine;
    this.#additive = Boolean(additive);
    const raw = { mask: mask === undefined ? mask : host.maskOf(mask), additive: this.#additive };
    this.engine.api.addLayer(addressOf(host.owner), member, this.id, raw);
    host.layers.set(this.id, this);
  }

  get address(): number {
    const address = addressOf(this.host.owner);
    if (this.host.layers.has(this.id)) return address;
    throw new MarrowError("disposed", "this layer was used after remove().");
  }

  /** Fills the exchange with the current action's numbers, and says whether it has finished. */
  read(): boolean {
    return this.engine.api.readLayer(this.address, this.member, this.id);
  }

  setSpeed(speed: number): void {
    this.engine.exchange().speed[0] = check.finite(speed, "speed");
    this.engine.api.setSpeed(this.address, this.member, this.id);
  }

  /** Starts something, unless it is already playing in that way. With `handsBack`, it plays once. */
  start(source: C | ClipGroup<C>, options: PlayOptions, handsBack = false): Action<C> {
    const { current } = this;
    const isSame =
      current?.source === source &&
      !options.restart &&
      options.time === undefined &&
      handsBack === (current.once !== undefined) &&
      (options.loop ?? current.loop) === current.loop &&
      (options.rootMotion ?? current.rootMotion) === current.rootMotion &&
      !this.read();
    if (!isSame) return this.#startAnew(source, options, handsBack);
    if (options.speed !== undefined) this.setSpeed(options.speed);
    return current;
  }

  stop(options: TransitionOptions): void {
    this.engine.api.stop(this.address, this.member, this.id, rawTransition(options));
    this.onEnded();
  }

  remove(): void {
    addressOf(this.host.owner);
    if (!this.host.layers.has(this.id)) return;
    this.engine.api.removeLayer(this.address, this.member, this.id);
    this.host.layers.delete(this.id);
    this.onEnded();
  }

  onReturned(action: number): void {
    if (this.current?.id !== action) return;
    this.current.once?.settle(true);
    [this.current, this.waiting] = [this.waiting, undefined];
  }

  onForgotten(clip: PreparedClip<unknown>): void {
    const has = (action: Action<C> | undefined): boolean =>
      action?.clips.some((each) => each === clip) ?? false;
    if (has(this.current)) this.onEnded();
    if (has(this.waiting)) this.waiting = undefined;
  }

  onEnded(): void {
    this.driver?.stop();
    this.current?.once?.settle(false);
    this.current = this.waiting = undefined;
  }

  #startAnew(source: C | ClipGroup<C>, given: PlayOptions, handsBack: boolean): Action<C> {
    const { host, current, address } = this;
    const plan = plans.get(source);
    const below = current?.once ? this.waiting : current;
    const clips = (plan ? (source as ClipGroup<C>).clips : [source as C]).map((clip) =>
      host.clips.get(clip),
    );
    const usual = handsBack ? below?.rootMotion : plan?.defaults.rootMotion;
    const action: Action<C> = {
      id: host.nextId(),
      source,
      clips,
      loop: given.loop ?? (handsBack && given.repetitions === undefined ? "once" : "repeat"),
      rootMotion: given.rootMotion ?? (this.#additive ? "none" : (usual ?? "none")),
      warnings:
        clips.length > 1 ? clips.flatMap(({ facts }) => facts.warnings) : clips[0].facts.warnings,
    };
    const raw = this.#rawAction(action, given, handsBack);
    // Gaits are told by their feet.
    const mayJoin =
      current && raw.fade > 0 && action.loop === "repeat" && SYNCS[raw.sync] !== false;
    if (plan?.points ?? mayJoin) host.roles();
    if (plan) this.#link(source as ClipGroup<C>, action);
    plan?.aim?.(plan.link!);
    const found = this.engine.api.play(address, this.member, this.id, raw);
    // Played again, it is as it was made.
    if (plan) Object.assign(plan, { found, defaults: { rootMotion: action.rootMotion } });

    current?.once?.settle(false);
    this.waiting = handsBack ? below : undefined;
    this.current = action;
    if (!handsBack) return action;
    let settle!: (finished: boolean) => void;
    action.once = { promise: new Promise((resolve) => (settle = resolve)), settle };
    return action;
  }

  #rawAction(action: Action<C>, options: PlayOptions, handsBack: boolean): RawAction {
    const { id, source, clips, loop, rootMotion } = action;
    const { speed = 1, time, repetitions, sync } = options;
    if (!this.#additive && clips.some(({ facts }) => facts.holdsDifferences)) {
      throw new MarrowError("bad-argument", "an additive clip needs an additive layer.");
    }
    if (this.#additive && rootMotion !== "none") {
      throw new MarrowError("bad-argument", "an additive layer cannot have root motion.");
    }
    const transition = rawTransition(options);
    const { weights, points } = plans.get(source) ?? {};
    const keepsOwnTime = time !== undefined || handsBack || weights !== undefined;
    return {
      ...transition,
      id,
      clips: clips.map(addressOf),
      weights,
      points,
      loop: check.choice(loop, "loop", LOOPS),
      repetitions:
        (repetitions ?? Infinity) === Infinity
          ? Infinity
          : check.integer(repetitions, "repetitions", 1),
      rootMotion: check.choice(rootMotion, "rootMotion", ROOT_MOTIONS),
      speed: check.finite(speed, "speed"),
      time: time === undefined ? time : check.finite(time, "time"),
      sync: SYNCS.indexOf(sync === undefined ? (keepsOwnTime ? false : sync) : Boolean(sync)),
      returnFade: handsBack ? transition.fade : undefined,
    };
  }

  #link(group: ClipGroup<C>, { id, warnings }: Action<C>): void {
    const { host } = this;
    const started = host.updates;
    group.warnings = warnings;
    plans.get(group)!.link = {
      engine: this.engine,
      steer: () => this.engine.api.steer(this.address, this.member, this.id, id),
      isFresh: () => host.updates === started,
      unit: () => host.adapter.unit?.() ?? 1,
    };
  }
}
