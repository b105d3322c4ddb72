import * as check from "../core/checks.js";
import type { Warning } from "../core/error.js";
import { addressOf } from "../core/handle.js";
import type { Blend, Mix } from "./blend.js";
import type { Adapter } from "./host.js";
import { Goal, type HeightAt, type IkOptions, type Point, readPoint } from "./ik.js";
import { Layer } from "./layer.js";
import { LayerOwner } from "./layer-owner.js";
import type { CharacterViews, RawPalette } from "./native.js";
import {
  type BlendOptions,
  type LayerOptions,
  type MixOptions,
  NO_OPTIONS,
  type OnceOptions,
  type PlayOptions,
} from "./options.js";
import type { MachineData, StateMachine } from "./state-machine.js";

const HANDS = ["leftHand", "rightHand"] as const;
const POINT_GOALS = ["look", ...HANDS] as const;
const scratchPoint = /* @__PURE__ */ new Float64Array(3);

/** One character's layers and IK: all that `Animator` and `Player` share. */
export abstract class LayerStack<C extends object, Bone> extends LayerOwner<C, Bone> {
  /** The lowest layer, which `play` and its like use. */
  readonly base: Layer<C>;
  /** The last update's turn, in radians about +Y. */
  turn = 0;
  /** Whether updates move the character by `travel` and `turn`. Clear it to apply them yourself. */
  movesRoot = true;

  #views: CharacterViews | undefined;
  /** For the feet, and then for each of `POINT_GOALS`. */
  #goals: [Goal<HeightAt>, ...Goal<Point | Exclude<Bone, string>>[]] | undefined;
  #wasGrounded = false;

  protected constructor(adapter: Adapter<C, Bone>, palette: RawPalette) {
    super(adapter, (armature) => adapter.engine.api.createCharacter(armature, palette));
    this.base = new Layer(this.host, 0);
  }

  play(clip: C | Blend<C> | Mix<C>, options?: PlayOptions): Warning[] {
    return this.base.play(clip, options);
  }

  playOnce(clip: C, options?: OnceOptions): Promise<boolean> {
    return this.base.playOnce(clip, options);
  }

  blend(clips: readonly C[], options?: BlendOptions): Blend<C> {
    return this.base.blend(clips, options);
  }

  mix(clips: readonly C[], options?: MixOptions): Mix<C> {
    return this.base.mix(clips, options);
  }

  stateMachine(data: MachineData<C>, clips?: readonly C[]): StateMachine<C> {
    return this.base.stateMachine(data, clips);
  }

  /** A layer over all the earlier ones. */
  addLayer(options: LayerOptions<Bone | string> = {}): Layer<C> {
    return new Layer(this.host, 0, check.object(options, "options"));
  }

  /** Stands the feet on the ground, and keeps planted ones where they are. `null` ends it. */
  groundFeet(heightAt: HeightAt | null, options: IkOptions = NO_OPTIONS): void {
    if (heightAt !== null && typeof heightAt !== "function")
      check.refuse("heightAt", "a function of x and z, or null", heightAt);
    this.#needGoals()[0].set(heightAt, options);
  }

  /** Turns the spine, head and eyes towards a target, within a person's limits. `null` ends it. */
  lookAt(target: Point | Exclude<Bone, string> | null, options: IkOptions = NO_OPTIONS): void {
    this.#aim(0, target, options);
  }

  /** Brings a wrist to a target, or as near as the arm reaches. `null` ends it. */
  reach(
    hand: (typeof HANDS)[number],
    target: Point | Exclude<Bone, string> | null,
    options: IkOptions = NO_OPTIONS,
  ): void {
    this.#aim(1 + check.choice(hand, "hand", HANDS), target, options);
  }

  /** The character's numbers in wasm. They last until the next call that may allocate there. */
  protected views(): CharacterViews {
    return this.#views?.pose.length ? this.#views : this.newViews();
  }

  /** Also makes room for the weights that the armature has gained. */
  protected newViews(): CharacterViews {
    return (this.#views = this.engine.api.characterViews(addressOf(this)));
  }

  /** Advances and blends every layer. The root motion is then in the exchange. Says whether there are events. */
  protected advance(seconds: number, movesPlacement: boolean): boolean {
    this.beginUpdate(seconds);
    const hasEvents = this.engine.api.advanceCharacter(addressOf(this), movesPlacement);
    this.turn = this.engine.exchange().stride[2];
    return hasEvents;
  }

  protected get hasIk(): boolean {
    const goals = this.#goals;
    for (let i = 0; goals && i < goals.length; i++) if (goals[i].target) return true;
    return false;
  }

  /**
   * Sets `step[1]` to how far the ground rises under a character that has moved by `step` in the
   * world, to the `floor` of the views.
   */
  protected findRise(step: Float64Array): void {
    const ground = this.#goals?.[0];
    const { floor } = this.views();
    const moves = this.movesRoot && ground?.target && (step[0] !== 0 || step[2] !== 0);
    const heightAt = moves ? ground.target : undefined;
    const x = floor[0];
    const z = floor[2];
    const rise = heightAt
      ? (heightAt(x, z) ?? NaN) - (heightAt(x - step[0], z - step[2]) ?? NaN)
      : 0;
    step[1] = Number.isFinite(rise) ? rise : 0;
  }

  /** The views' `placement` is that of `anchor`, and their `floor` the character's origin. */
  protected solveIk(anchor: number): void {
    const goals = this.#goals!;
    const { seconds } = this.engine.exchange();
    const views = this.views();
    const isGrounded = goals[0].advance(seconds, views.floor);
    for (let i = 0; i < POINT_GOALS.length; i++) {
      const goal = goals[i + 1] as Goal<Point>;
      const out = views[POINT_GOALS[i]];
      if (goal.advance(seconds, out)) this.readTarget(goal.target!, out);
    }
    if (isGrounded) this.#probeGround(goals[0].target!, anchor);
    this.#wasGrounded = isGrounded;
    this.engine.api.solveIk(addressOf(this), anchor);
  }

  protected readTarget(target: Point | Exclude<Bone, string>, out: Float64Array): void {
    readPoint(target as Point, out);
  }

  #needGoals(): [Goal<HeightAt>, ...Goal<Point | Exclude<Bone, string>>[]] {
    this.host.needRoles();
    return (this.#goals ??= [new Goal(), new Goal(), new Goal(), new Goal()]);
  }

  #aim(index: number, target: Point | Exclude<Bone, string> | null, options: IkOptions): void {
    if (target !== null) {
      if (typeof target !== "object") check.refuse("target", "a point, or null", target);
      this.readTarget(target, scratchPoint);
    }
    (this.#needGoals()[index + 1] as Goal<typeof target>).set(target, options);
  }

  #probeGround(heightAt: HeightAt, anchor: number): void {
    this.engine.api.probeGround(addressOf(this), anchor, !this.#wasGrounded);
    // Asked for each time, because the app's function may grow wasm's memory.
    for (let at = 0; at < this.views().probes.length; at += 3) {
      const { probes } = this.views();
      const height = heightAt(probes[at], probes[at + 2]) ?? NaN;
      this.views().probes[at + 1] = Number.isFinite(height) ? height : NaN;
    }
  }
}
