import { clipOf } from "../core/checked.js";
import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import type { ClipSource } from "../core/model.js";
import { known, suggestion } from "../core/options.js";
import type { Actions } from "./actions.js";
import { Blend } from "./blend.js";
import {
  type BlendOptions,
  checkedSeconds,
  LOOPS,
  type PlayOptions,
  rawTransition,
  ROOT_MOTIONS,
  type TransitionOptions,
} from "./options.js";

/** A clip or a blend. Clips may be given by name. */
export interface StateData<C> extends Pick<BlendOptions, "loop" | "speed" | "rootMotion" | "at"> {
  clip?: C | string | undefined;
  blend?: readonly (C | string)[] | undefined;
  /** The parameters that steer the blend: its speed and direction or, with `at`, its x and y. */
  by?: string | readonly [string, string] | undefined;
}

export interface TransitionData extends TransitionOptions {
  /** "*" is any state but `to`. */
  from: string | readonly string[];
  to: string;
  /** Each parameter must equal its value, or lie within its bounds. */
  when?: Record<string, boolean | number | { above?: number; below?: number }> | undefined;
  /** Not before this many passes through the clip, such as 0.9. With no `when` it is 1 by default. */
  exitTime?: number | undefined;
}

export interface MachineData<C> {
  /** Each one's first value. A trigger is true for the one update after it is set. */
  parameters?: Record<string, number | boolean | "trigger"> | undefined;
  states: Record<string, StateData<C>>;
  /** The first of `states` by default. */
  initial?: string | undefined;
  /** The first that holds is taken. */
  transitions?: readonly TransitionData[] | undefined;
}

interface State<C> {
  name: string;
  source: C | Blend<C>;
  options: PlayOptions;
  /** A blend's members, and the parameter of each. */
  steering: { member: "speed" | "direction" | "x" | "y"; parameter: number }[];
  exits: Exit<C>[];
}

interface Exit<C> {
  to: State<C>;
  conditions: { parameter: number; equals?: number; above: number; below: number }[];
  exitTime: number;
  options: TransitionOptions;
}

function indexIn(names: string[], name: unknown, what: string): number {
  const index = names.indexOf(name as string);
  if (index >= 0) return index;
  const hint = names.length > 0 ? suggestion(String(name), names) : "";
  throw new MarrowError("bad-argument", `there is no ${what} ${check.describe(name)}.${hint}`);
}

function listOf<T>(values: readonly T[], name: string): T[] {
  return Array.isArray(values) ? Array.from<T>(values) : check.refuse(name, "an array", values);
}

/** Chooses what a layer plays, by states and the transitions between them. */
export class StateMachine<C extends object> {
  readonly #actions: Actions<C>;
  readonly #names: string[];
  readonly #values: Float64Array;
  readonly #triggers: number[];
  readonly #runner = { step: (): void => this.#step() };
  #state: State<C>;

  /** State machines come from a layer's `stateMachine`. */
  constructor(actions: Actions<C>, data: MachineData<C>, clips: readonly C[]) {
    const names = { parameters: 1, states: 1, initial: 1, transitions: 1 } as const;
    const {
      parameters = {},
      states,
      initial,
      transitions = [],
    } = known(data, names, "the machine");
    const firsts = Object.values(check.object(parameters, "parameters"));
    this.#actions = actions;
    this.#names = Object.keys(parameters);
    this.#values = new Float64Array(firsts.length);
    this.#triggers = [...firsts.keys()].filter((i) => firsts[i] === "trigger");
    firsts.forEach((value, i) => value === "trigger" || this.set(this.#names[i], value));

    const stateNames = Object.keys(check.object(states, "states"));
    const all = stateNames.map((name) =>
      this.#readState(name, states[name], listOf(clips, "clips")),
    );
    const named = (name: unknown): State<C> => all[indexIn(stateNames, name, "state")];
    for (const transition of listOf(transitions, "transitions")) {
      const exit = this.#readExit(transition, named);
      const { from } = transition;
      const sources =
        from === "*" ? all.filter((state) => state !== exit.to) : [from].flat().map(named);
      for (const state of sources) state.exits.push(exit);
    }
    this.#state = named(initial ?? stateNames[0]);
    this.#enter(this.#state, {});
    actions.driver?.stop();
    actions.driver = this;
    actions.host.machines.push(this.#runner);
  }

  get state(): string {
    return this.#state.name;
  }

  get(parameter: string): number {
    return this.#values[indexIn(this.#names, parameter, "parameter")];
  }

  /** With no value, it is set to true, as a trigger is. */
  set(parameter: string, value: number | boolean = true): void {
    this.#values[indexIn(this.#names, parameter, "parameter")] =
      typeof value === "boolean" ? Number(value) : check.finite(value, parameter);
  }

  /** Lets go of the layer, which plays on. */
  stop(): void {
    const { machines } = this.#actions.host;
    const index = machines.indexOf(this.#runner);
    if (index >= 0) machines.splice(index, 1);
    if (this.#actions.driver === this) this.#actions.driver = undefined;
  }

  #readState(name: string, data: StateData<C>, clips: C[]): State<C> {
    const what = `the state ${check.describe(name)}`;
    const keys = { clip: 1, blend: 1, by: 1, at: 1, loop: 1, speed: 1, rootMotion: 1 } as const;
    const { clip, blend, by = [], at, ...options } = known(data, keys, what);
    if ((clip === undefined) === (blend === undefined))
      throw new MarrowError("bad-argument", `${what} needs either a clip or a blend.`);
    check.choice(options.loop ?? "repeat", "loop", LOOPS);
    check.choice(options.rootMotion ?? "none", "rootMotion", ROOT_MOTIONS);
    check.finite(options.speed ?? 1, "speed");
    const clipNames = clips.map((each) => String(clipOf(each as ClipSource).name));
    // Prepared now, so that a bad clip is refused here, and none is in the middle of a game.
    const found = (given: C | string): C =>
      this.#actions.host.clips.get(
        typeof given === "string" ? clips[indexIn(clipNames, given, "clip")] : given,
      ).clip;
    const members = at === undefined ? (["speed", "direction"] as const) : (["x", "y"] as const);
    return {
      name,
      source: blend ? new Blend(listOf(blend, "blend").map(found), at) : found(clip!),
      options,
      steering: (blend ? [by].flat().slice(0, 2) : []).map((parameter, i) => ({
        member: members[i],
        parameter: indexIn(this.#names, parameter, "parameter"),
      })),
      exits: [],
    };
  }

  #readExit(data: TransitionData, named: (name: unknown) => State<C>): Exit<C> {
    const keys = { from: 1, to: 1, when: 1, exitTime: 1, fade: 1, inertial: 1 } as const;
    const { to, when, exitTime = when ? 0 : 1 } = known(data, keys, "a transition");
    const conditions = Object.entries(check.object(when ?? {}, "when")).map(([name, test]) => {
      const parameter = indexIn(this.#names, name, "parameter");
      const bound = (value: number | undefined, none: number): number =>
        value === undefined ? none : check.finite(value, `a bound of ${name}`);
      if (typeof test !== "object") {
        const equals = typeof test === "boolean" ? Number(test) : check.finite(test, name);
        return { parameter, equals, above: -Infinity, below: Infinity };
      }
      const { above, below } = known(test, { above: 1, below: 1 }, `the condition on ${name}`);
      return { parameter, above: bound(above, -Infinity), below: bound(below, Infinity) };
    });
    return {
      to: named(to),
      conditions,
      exitTime: checkedSeconds(exitTime, "exitTime"),
      options: rawTransition(data),
    };
  }

  #holds({ conditions, exitTime }: Exit<C>): boolean {
    for (let i = 0; i < conditions.length; i++) {
      const { parameter, equals, above, below } = conditions[i];
      const value = this.#values[parameter];
      if (value <= above || value >= below || (equals !== undefined && value !== equals))
        return false;
    }
    return (
      exitTime === 0 ||
      (this.#actions.read() && exitTime <= 1) ||
      this.#actions.engine.exchange().progress[0] >= exitTime
    );
  }

  #steer({ source, steering }: State<C>): void {
    for (let i = 0; i < steering.length; i++) {
      (source as Blend<C>)[steering[i].member] = this.#values[steering[i].parameter];
    }
  }

  #enter(state: State<C>, transition: TransitionOptions): void {
    this.#steer(state);
    this.#actions.start(state.source, { ...state.options, ...transition, restart: true });
    this.#state = state;
  }

  #step(): void {
    const from = this.#state;
    // It waits while a clip is played once over it.
    const count = this.#actions.current?.once ? 0 : from.exits.length;
    let taken = 0;
    while (taken < count && !this.#holds(from.exits[taken])) taken++;
    for (let i = 0; i < this.#triggers.length; i++) this.#values[this.#triggers[i]] = 0;
    if (taken === count) return this.#steer(from);
    const { to, options } = from.exits[taken];
    this.#enter(to, options);
    const { host, facade } = this.#actions;
    host.emit({ type: "state", layer: facade, from: from.name, to: to.name });
  }
}
