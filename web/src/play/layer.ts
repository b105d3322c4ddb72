import * as check from "../core/checks.js";
import { MarrowError, type Warning } from "../core/error.js";
import type { ClipSource } from "../core/model.js";
import { known } from "../core/options.js";
import { Actions } from "./actions.js";
import type { PreparedClip } from "./armature.js";
import { areAlike, Blend, Mix } from "./blend.js";
import type { Host } from "./host.js";
import {
  type BlendOptions,
  type LayerOptions,
  type MixOptions,
  NO_OPTIONS,
  ONCE_OPTIONS,
  type OnceOptions,
  PLAY_OPTIONS,
  type PlayOptions,
  TRANSITION_OPTIONS,
  type TransitionOptions,
} from "./options.js";
import { type MachineData, StateMachine } from "./state-machine.js";

/** Plays one clip, blend or mix at a time, and fades from one to the next. */
export class Layer<C extends object = ClipSource> {
  readonly #actions: Actions<C>;
  readonly #isBase: boolean;
  #weight = 1;
  #paused = false;

  /** Layers come from an `Animator`, a `Player` or a `Crowd`. One with no options is a base layer. */
  constructor(host: Host<C, unknown>, member: number, options?: LayerOptions<unknown>) {
    const given = known(options ?? (NO_OPTIONS as LayerOptions), {
      mask: 1,
      additive: 1,
      weight: 1,
    });
    const weight = check.within(given.weight ?? 1, "weight", 0, 1);
    this.#actions = new Actions(host, member, this, given);
    this.#isBase = options === undefined;
    if (weight !== 1) this.weight = weight;
  }

  /**
   * Starts a clip, or a blend or a mix that this layer made, and returns what of it could not be used.
   * What is already playing plays on.
   */
  play(clip: C | Blend<C> | Mix<C>, options: PlayOptions = NO_OPTIONS): Warning[] {
    const { warnings } = this.#actions.start(clip, known(options, PLAY_OPTIONS));
    this.#actions.driver?.stop();
    return warnings;
  }

  /**
   * Plays a clip to its end, and fades back to what was playing, whose root motion it keeps. It
   * resolves to true then, or to false when something else has taken its place.
   */
  playOnce(clip: C, options: OnceOptions = NO_OPTIONS): Promise<boolean> {
    return this.#actions.start(clip, known(options, ONCE_OPTIONS), true).once!.promise;
  }

  /** Starts a blend of clips, with their feet in step. By default it goes by their speeds, and travels. */
  blend(clips: readonly C[], options: BlendOptions = {}): Blend<C> {
    const { at, ...rest } = known(options, { ...PLAY_OPTIONS, at: 1 });
    return this.#startGroup(new Blend(clips, at), rest);
  }

  /** Starts clips side by side, each with its own weight. */
  mix(clips: readonly C[], options: MixOptions = {}): Mix<C> {
    const { weights, ...rest } = known(options, { ...PLAY_OPTIONS, weights: 1 });
    return this.#startGroup(new Mix(clips, weights), rest);
  }

  /** Hands the layer to a state machine, until `play` or `stop`. Its states may name any of `clips`. */
  stateMachine(data: MachineData<C>, clips: readonly C[] = []): StateMachine<C> {
    return new StateMachine(this.#actions, data, clips);
  }

  stop(options: TransitionOptions = NO_OPTIONS): void {
    this.#actions.stop(known(options, TRANSITION_OPTIONS));
  }

  /** Takes an added layer away at once. */
  remove(): void {
    if (this.#isBase) throw new MarrowError("bad-argument", "a base layer stays. Stop it instead.");
    this.#actions.remove();
  }

  /** What is playing. Of a blend or a mix, this and the members below are its heaviest clip's. */
  get clip(): C | undefined {
    return this.#heaviest()?.clip;
  }

  /** Seconds, or 0 when nothing is playing. */
  get duration(): number {
    return this.#heaviest()?.facts.duration ?? 0;
  }

  /** Seconds into the clip. Setting it makes no root motion, and passes no marker. */
  get time(): number {
    this.#actions.read();
    return this.#actions.engine.exchange().time[0];
  }

  set time(seconds: number) {
    const { address, member, id } = this.#actions;
    this.#actions.engine.exchange().time[0] = check.finite(seconds, "time");
    this.#actions.engine.api.seek(address, member, id);
  }

  /** How fast the current clip plays. */
  get speed(): number {
    this.#actions.read();
    return this.#actions.engine.exchange().speed[0];
  }

  set speed(speed: number) {
    this.#actions.setSpeed(speed);
  }

  /** From 0 to 1: how much of this layer shows over what is below it. */
  get weight(): number {
    return this.#weight;
  }

  set weight(weight: number) {
    this.#weight = check.within(weight, "weight", 0, 1);
    this.#send();
  }

  /** Holds the pose, and any fade. */
  get paused(): boolean {
    return this.#paused;
  }

  set paused(paused: boolean) {
    this.#paused = Boolean(paused);
    this.#send();
  }

  /** Nothing is playing, or a clip has reached its end. */
  get finished(): boolean {
    return this.#actions.read();
  }

  #startGroup<Group extends Blend<C> | Mix<C>>(group: Group, options: PlayOptions): Group {
    const playing = this.#actions.current?.source;
    const isPlaying =
      playing instanceof Blend && group instanceof Blend && areAlike(playing, group);
    const started = (isPlaying ? playing : group) as Group;
    this.play(started, options);
    return started;
  }

  #heaviest(): PreparedClip<C> | undefined {
    const { address, member, id, current } = this.#actions;
    return current?.clips[this.#actions.engine.api.heaviestClip(address, member, id)];
  }

  #send(): void {
    const { address, member, id } = this.#actions;
    const { value } = this.#actions.engine.exchange();
    value[0] = this.#weight;
    value[1] = Number(this.#paused);
    this.#actions.engine.api.setLayer(address, member, id);
  }
}
