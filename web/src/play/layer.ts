import * as check from "../core/checks.js";
import { MarrowError, type Warning } from "../core/error.js";
import { addressOf } from "../core/handle.js";
import { known, type OptionNames } from "../core/options.js";
import type { ClipSource } from "../core/model.js";
import type { ClipLibrary } from "./clip-library.js";
import { play } from "./native.js";

const LOOPS = ["repeat", "once", "ping-pong"] as const;
const ROOT_MOTIONS = ["none", "travel", "travel-and-turn"] as const;
const SETTING = { weight: 0, time: 1, speed: 2, finished: 3 } as const;

export interface PlayOptions {
  /** Seconds over which to cross-fade from what is playing. */
  fade?: number | undefined;
  /** "repeat" by default. "once" holds its last frame. */
  loop?: (typeof LOOPS)[number] | undefined;
  /** 1 by default. Below zero plays backwards. */
  speed?: number | undefined;
  /** Seconds into the clip at which to start. By default its start, or its end when backwards. */
  time?: number | undefined;
  /** What to take out of the clip and give to the character, so that laps join up. */
  rootMotion?: (typeof ROOT_MOTIONS)[number] | undefined;
}

const PLAY_OPTIONS: OptionNames<PlayOptions> = {
  fade: 1,
  loop: 1,
  speed: 1,
  time: 1,
  rootMotion: 1,
};

function checkedFade(fade: number | undefined): number {
  return check.within(fade ?? 0, "fade", 0, Number.MAX_SAFE_INTEGER);
}

/** Plays one clip at a time, and cross-fades from one to the next. */
export class Layer<C extends object = ClipSource> {
  readonly #library: ClipLibrary<C>;
  readonly #index: number;
  readonly #additive: boolean;

  /** Layers come from an `Animator`, a `Player` or a `Crowd`. */
  constructor(library: ClipLibrary<C>, mask?: Float32Array, additive = false) {
    this.#library = library;
    this.#index = play.api.addLayer(addressOf(library.owner), mask, additive);
    this.#additive = additive;
  }

  /** Starts a clip, and returns what of it could not be used. */
  play(clip: C, options: PlayOptions = {}): Warning[] {
    const { fade, loop = "repeat", speed = 1, time, rootMotion } = known(options, PLAY_OPTIONS);
    const { id, duration, holdsDifferences, warnings } = this.#library.get(clip);
    if (holdsDifferences && !this.#additive) {
      throw new MarrowError("bad-argument", "an additive clip needs an additive layer.");
    }
    if (this.#additive && (rootMotion ?? "none") !== "none") {
      throw new MarrowError("bad-argument", "an additive layer cannot have root motion.");
    }
    play.api.playClip(this.#address, this.#index, id, {
      fade: checkedFade(fade),
      loop: check.choice(loop, "loop", LOOPS),
      rootMotion: check.choice(rootMotion ?? "none", "rootMotion", ROOT_MOTIONS),
      speed: check.finite(speed, "speed"),
      time: check.finite(time ?? (speed < 0 ? duration : 0), "time"),
    });
    return warnings;
  }

  stop(options: Pick<PlayOptions, "fade"> = {}): void {
    play.api.stopLayer(this.#address, this.#index, checkedFade(known(options, { fade: 1 }).fade));
  }

  /** Seconds into the clip. Setting it makes no root motion. */
  get time(): number {
    return this.#read(SETTING.time);
  }

  set time(seconds: number) {
    this.#write(SETTING.time, check.finite(seconds, "time"));
  }

  /** The current clip's. */
  get speed(): number {
    return this.#read(SETTING.speed);
  }

  set speed(speed: number) {
    this.#write(SETTING.speed, check.finite(speed, "speed"));
  }

  /** From 0 to 1: how much of this layer shows over what is below it. */
  get weight(): number {
    return this.#read(SETTING.weight);
  }

  set weight(weight: number) {
    this.#write(SETTING.weight, check.within(weight, "weight", 0, 1));
  }

  /** Nothing is playing, or a clip played "once" has reached its end. */
  get finished(): boolean {
    return this.#read(SETTING.finished) === 1;
  }

  get #address(): number {
    return addressOf(this.#library.owner);
  }

  #read(setting: number): number {
    return play.api.layerSetting(this.#address, this.#index, setting);
  }

  #write(setting: number, value: number): void {
    play.api.setLayerSetting(this.#address, this.#index, setting, value);
  }
}
